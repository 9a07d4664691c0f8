//! The base-2 logarithm.

use crate::engine::{Lanes, Place, Sum};
use crate::tables::Tables;

/// A factor 2^NORMALISE makes even the least number a normal one.
const NORMALISE: i32 = 64;

/// log₂ x for a positive normal x, as an integer and a part in [0, 1] that is off by under ε/3.
#[inline(always)]
pub(super) fn log2<T: Tables, V: Lanes<Real = T>>(x: V) -> Sum<V> {
    let (exponent, fraction) = x.split_exponent();
    Sum { head: exponent, tail: Place::<V, T::Log2>::of(fraction).value().round() }
}

/// −log₂ p for 0 < p < 1/2, subnormal or not, with a tail below the head's last bit.
#[inline(always)]
pub(super) fn minus_log2<T: Tables, V: Lanes<Real = T>>(p: V) -> Sum<V> {
    let log = log2(p * p.power_of_two(NORMALISE));
    Sum::difference(p.number(NORMALISE as f32) - log.head, log.tail)
}
