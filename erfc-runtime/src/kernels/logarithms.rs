//! ln erfc(x) and ln Φ(x), which never form the probability where it would underflow or round to one.

use core::marker::PhantomData;

use super::tail::{self, Bell, Tail};
use crate::kernel::{Kernel, Undefined};
use crate::lanes::Lanes;
use crate::math::exp::{Exp, LIFT, lowered};
use crate::math::log::log2;
use crate::math::rows::Place;
use crate::math::wide::{Factored, product_plus_small};
use crate::real::Real;
use crate::tables::{self, Tables};

/// ln erfc(x) = x · G(x), with G from a fine table that is 2^LIFT too large.
pub(crate) struct LnErfc;

impl Kernel for LnErfc {
    type Rest = LnTail<tables::Erfc>;
    type Stage<V: Lanes> = (V, Place<V, tables::LnErfc>);

    #[inline(always)]
    fn covers<V: Lanes>(x: V) -> V::Mask {
        x.le(x.number(tail::START))
    }

    /// The result rounds to ln 2 at the table's start, so lower arguments stop there.
    #[inline(always)]
    fn prepare<V: Lanes>(x: V) -> Self::Stage<V> {
        (x.at_least(x.splat(V::Real::LN_ERFC.lo)), Place::of(x))
    }

    /// Adding zero makes ln 1 positive zero.
    #[inline(always)]
    fn finish<V: Lanes>(_: V, (x, place): &Self::Stage<V>) -> V {
        place.value().round_times(*x).mul_add(x.power_of_two(-LIFT), x.number(0.0))
    }
}

/// ln Φ(x), straight from a fine table.
pub(crate) struct NormalLnCdf;

impl Kernel for NormalLnCdf {
    type Rest = NearOne;
    type Stage<V: Lanes> = Place<V, tables::LnNormal>;

    #[inline(always)]
    fn covers<V: Lanes>(x: V) -> V::Mask {
        x.abs().le(x.number(tail::START))
    }

    #[inline(always)]
    fn prepare<V: Lanes>(x: V) -> Self::Stage<V> {
        Place::of(x)
    }

    #[inline(always)]
    fn finish<V: Lanes>(_: V, place: &Self::Stage<V>) -> V {
        place.value().round()
    }
}

/// ln(1 − Q) = −Q · (1 + Q/2) for the upper tail Q < 10⁻⁹, leaving out under 2⁻⁶¹ of it.
pub(crate) struct NearOne;

impl Kernel for NearOne {
    type Rest = LnTail<tables::Normal>;
    type Stage<V: Lanes> = (V, V, Exp<V>);

    #[inline(always)]
    fn covers<V: Lanes>(x: V) -> V::Mask {
        x.number(0.0).lt(x)
    }

    #[inline(always)]
    fn prepare<V: Lanes>(x: V) -> Self::Stage<V> {
        Tail::<tables::Normal>::prepare(x)
    }

    #[inline(always)]
    fn finish<V: Lanes>(x: V, stage: &Self::Stage<V>) -> V {
        let q = Tail::<tables::Normal>::lifted(stage);
        // Q/2 is negligible below 2^−LIFT; stopping there avoids a slow underflow.
        let half = q.round().at_least(x.number(1.0)) * x.power_of_two(-LIFT - 1);
        let series = Factored { scale: x.number(1.0), excess: half };
        -lowered(series.times(q).round())
    }
}

/// The logarithm of `B`'s tail at |x|: −σx² plus the logarithm of the rest, which is far smaller.
pub(crate) struct LnTail<B>(PhantomData<B>);

impl<B: Bell> Kernel for LnTail<B> {
    type Rest = Undefined;
    type Stage<V: Lanes> = (V, V);

    #[inline(always)]
    fn covers<V: Lanes>(x: V) -> V::Mask {
        x.is_number()
    }

    /// σa² overflows at this limit, but a sixteenth of it does not.
    #[inline(always)]
    fn prepare<V: Lanes>(x: V) -> (V, V) {
        let a = x.abs().at_most(x.power_of_two(V::Real::BIAS / 2 + 2));
        (a, tail::scaled::<B, V>(a, tail::quotient::<B, V>(a)).round())
    }

    #[inline(always)]
    fn finish<V: Lanes>(x: V, &(a, scaled): &(V, V)) -> V {
        let rest = log2(scaled).round() * (x.splat(V::Real::LN_2) / x.number(16.0));
        product_plus_small(a, a * x.number(-B::SIGMA / 16.0), rest) * x.number(16.0)
    }
}
