//! The base-2 logarithm.

use super::rows::Place;
use super::wide::Sum;
use crate::lanes::Lanes;
use crate::real::Real;
use crate::tables;

/// e and m with x = 2^e · m and 1 ≤ m < 2, for a positive normal x.
#[inline(always)]
pub(crate) fn split_exponent<V: Lanes>(x: V) -> (V, V) {
    let rounder = x.splat(V::Real::rounder(0));
    let biased = x.shr_bits(V::Real::FRACTION).or_bits(rounder);
    let fraction = x.and_bits(x.pattern((1 << V::Real::FRACTION) - 1));
    (biased - (rounder + x.number(V::Real::BIAS as f32)), fraction.or_bits(x.number(1.0)))
}

/// log₂ x for a positive normal x, as an integer and a part in [0, 1] that is off by under ε/3.
#[inline(always)]
pub(crate) fn log2<V: Lanes>(x: V) -> Sum<V> {
    let (exponent, fraction) = split_exponent(x);
    Sum { head: exponent, tail: Place::<V, tables::Log2>::of(fraction).value().round() }
}
