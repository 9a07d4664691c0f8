//! Products with a factor that may be tiny.

use crate::engine::{Lanes, Real};

/// x · 2^k, and k. Without FMA a product is formed in parts, and for a tiny x the low ones would be
/// subnormal: slow, and lost wherever subnormals are flushed to zero.
#[inline(always)]
pub(super) fn raised<V: Lanes>(x: V) -> (V, i32) {
    let k = V::Real::WIDTH as i32;
    if V::FUSED { (x, 0) } else { (x * x.power_of_two(k), k) }
}
