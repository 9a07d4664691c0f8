//! Φ⁻¹(exp(l)), which never forms a probability that would underflow or round to one.

use super::extremes::negligible;
use super::log::{log2, minus_log2};
use crate::engine::{Kernel, Lanes, Place, Sum, Undefined};
use crate::tables::{self, Tables};

pub(crate) type QuantileFromLn = tables::QuantileFromLn<NearZero>;

/// A fine table at −log₂ q, for the upper tail q = 1 − exp(l). ln q = ln |l| + l/2 + l²/24, which for
/// |l| < 2⁻¹² leaves out under 2⁻⁵⁹.
pub(crate) struct NearZero;

impl<T: Tables> Kernel<T> for NearZero {
    type Rest = Far;
    type Stage<V: Lanes<Real = T>> = Place<V, T::QuantileNearOne>;

    #[inline(always)]
    fn covers<V: Lanes<Real = T>>(l: V) -> V::Mask {
        l.number(-1.0).lt(l) & l.le(l.number(0.0))
    }

    #[inline(always)]
    fn prepare<V: Lanes<Real = T>>(l: V) -> Self::Stage<V> {
        let Sum { head, tail } = minus_log2(-l);
        // A smaller l adds nothing, and its square would underflow.
        let (l, ln_2) = (l.at_most(-negligible(l)), l.splat(T::LN_2));
        let slope = l.mul_add(l.nearest(-1.0 / 24.0) / ln_2, l.number(-0.5) / ln_2);
        Place::of_sum(Sum { head, tail: slope.mul_add(l, tail) })
    }

    #[inline(always)]
    fn finish<V: Lanes<Real = T>>(l: V, place: &Self::Stage<V>) -> V {
        V::select(l.lt(l.number(0.0)), place.value().round(), l.number(f32::INFINITY))
    }
}

/// −√(2(s − d)) for s = −l. The asymptotic series of ln Φ, with w = ½·ln(4πs), inverts to
/// d = w + (1 − w)/(2s) − (w² − 3w + 7/2)/(4s²), which leaves out about w³/(6s³).
pub(crate) struct Far;

impl<T: Tables> Kernel<T> for Far {
    type Rest = Undefined;
    type Stage<V: Lanes<Real = T>> = (Place<V, T::Root>, V);

    #[inline(always)]
    fn covers<V: Lanes<Real = T>>(l: V) -> V::Mask {
        l.lt(l.number(0.0))
    }

    #[inline(always)]
    fn prepare<V: Lanes<Real = T>>(l: V) -> Self::Stage<V> {
        // From here on, d is far under the last bit of s.
        let s = (-l).at_most(l.power_of_two(T::FRACTION as i32 + 14));
        let (r, half_ln_2) = (l.number(1.0) / s, l.splat(T::LN_2) * l.number(0.5));
        let w = log2(s).round().mul_add(half_ln_2, l.splat(T::HALF_LN_4_PI));
        let first = w.mul_add(l.number(-0.5), l.number(0.5));
        let second = w.mul_add(l.number(-0.25), l.number(0.75)).mul_add(w, l.number(-0.875));
        let Sum { head, tail } = Sum::difference(-l, second.mul_add(r, first).mul_add(r, w));

        // head = 4^k · m, with 2 ≤ m < 8. The lowest bit of the exponent stays with m.
        let low_bits = l.pattern((2 << T::FRACTION) - 1);
        let half_exponent = head.shr_bits(T::FRACTION + 1);
        let root = half_exponent.add_bits(l.pattern(T::BIAS as u64 / 2)).shl_bits(T::FRACTION);
        let m = head.and_bits(low_bits).or_bits(l.number(2.0));
        (Place::of_sum(Sum { head: m, tail: tail / (root * root) }), root)
    }

    #[inline(always)]
    fn finish<V: Lanes<Real = T>>(l: V, (place, root): &Self::Stage<V>) -> V {
        V::select(l.number(f32::NEG_INFINITY).lt(l), -place.value().round() * *root, l)
    }
}
