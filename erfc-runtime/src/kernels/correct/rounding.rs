//! The rounding test (Ziv): if both ends of an enclosure round alike, so does all that lies between.
//!
//! `cargo xtask prove` finds this test in the traced code, and shows that the ends do enclose the truth.

use crate::engine::{Lanes, Real, Sum, lowered};

/// The enclosure `value` ± `rate` · `size`.
pub(super) struct Enclosure<V> {
    pub(super) value: Sum<V>,
    pub(super) rate: V,
    pub(super) size: V,
}

impl<V: Lanes> Enclosure<V> {
    /// `then` of the rounded value, or NaN if that is in doubt. `then` must be exact.
    #[inline(always)]
    pub(super) fn rounded(self, then: impl Fn(V) -> V) -> V {
        let Self { value: Sum { head, tail }, rate, size } = self;
        let (low, high) = (head + size.mul_add(-rate, tail), head + size.mul_add(rate, tail));
        V::select_likely(high.le(low), then(low), head.number(f32::NAN))
    }

    /// The same for a value that is 2^`lift` too large, and that may be subnormal once it is lowered.
    ///
    /// The least normal number is added to such a value. The sum is rounded just as the subnormal
    /// would be, and the subtraction after that is exact (Sterbenz).
    #[inline(always)]
    pub(super) fn lowered(self, lift: i32, is_normal: V::Mask, then: impl Fn(V) -> V) -> V {
        let Self { value, rate, size } = self;
        let least = size.power_of_two(lift + 1 - V::Real::BIAS);
        let offset = V::select(is_normal, size.number(0.0), least);
        // Exact: the offset is zero, or in no lower a binade than the head.
        let Sum { head, tail } = Sum::difference(offset, -value.head);
        // The tail is now rounded beside the offset's last bit, so the margin needs a floor.
        let size = offset.mul_add(size.power_of_two(-8), size);
        Self { value: Sum { head, tail: tail + value.tail }, rate, size }.rounded(
            #[inline(always)]
            |y| then(lowered(y - offset, lift)),
        )
    }
}
