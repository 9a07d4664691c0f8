//! The base-2 logarithm.

use crate::engine::{Lanes, Place, Sum};
use crate::tables::Tables;

/// log₂ x for a positive normal x, as an integer and a part in [0, 1] that is off by under ε/3.
#[inline(always)]
pub(crate) fn log2<T: Tables, V: Lanes<Real = T>>(x: V) -> Sum<V> {
    let (exponent, fraction) = x.split_exponent();
    Sum { head: exponent, tail: Place::<V, T::Log2>::of(fraction).value().round() }
}
