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

/// `value` for a negligible x.
#[inline(always)]
pub(super) fn if_negligible<V: Lanes>(x: V, value: f32) -> Option<V> {
    V::all(x.abs().lt(negligible(x))).then(|| x.number(value))
}

/// The limit of a function that goes from `low` to `high`, where it is flat. It does not branch on x's sign.
#[inline(always)]
pub(super) fn if_flat<V: Lanes>(x: V, [low, high]: [f32; 2]) -> Option<V> {
    let (middle, rise) = (x.number((low + high) / 2.0), x.number((high - low) / 2.0));
    V::all(x.number(FLAT).le(x.abs())).then(|| middle + rise.flip_sign(x))
}

/// The shortcut of such a function's kernel `K`, which covers all magnitudes up to `usual`. One test
/// serves those.
#[inline(always)]
pub(super) fn sigmoid<K: Kernel<V::Real>, V: Lanes>(
    x: V,
    usual: V,
    [low, high]: [f32; 2],
) -> Option<V> {
    if !V::all(x.abs().le(usual)) {
        return if_flat(x, [low, high]);
    }
    // Without FMA, the kernel is slow enough to be worth this test too.
    if !V::FUSED
        && low + high != 0.0
        && let Some(middle) = if_negligible(x, (low + high) / 2.0)
    {
        return Some(middle);
    }
    Some(K::finish(x, &K::prepare(x)))
}
