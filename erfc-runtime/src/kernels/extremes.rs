//! Arguments so large or so small that they need no arithmetic, or would make it slow.

use crate::engine::{Kernel, Lanes, Real};

/// Below this magnitude, an argument is far under the last bit of any number near one. A product of
/// four such is still a normal number.
#[inline(always)]
pub(super) fn negligible<V: Lanes>(x: V) -> V {
    x.power_of_two(-(V::Real::FRACTION as i32) - 7)
}

/// Here erf, erfc and the normal distribution have long been constant. Few data lie on both sides of it.
pub(super) const FLAT: f32 = 64.0;

/// The shortcut of a kernel `K` that covers all magnitudes up to `usual`, and whose function goes from
/// `low` to `high`. One test serves the usual arguments, and huge ones do not branch on their sign.
#[inline(always)]
pub(super) fn sigmoid<K: Kernel<V::Real>, V: Lanes>(
    x: V,
    usual: V,
    [low, high]: [f32; 2],
) -> Option<V> {
    let (middle, rise) = (x.number((low + high) / 2.0), x.number((high - low) / 2.0));
    if V::all(x.abs().le(usual)) {
        // Without FMA, the kernel is slow enough to be worth this test too.
        let is_middle = !V::FUSED && low + high != 0.0 && V::all(x.abs().lt(negligible(x)));
        return Some(if is_middle { middle } else { K::finish(x, &K::prepare(x)) });
    }
    V::all(x.number(FLAT).le(x.abs())).then(|| middle + rise.xor_bits(x.and_bits(x.number(-0.0))))
}
