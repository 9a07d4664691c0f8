//! The exponential of a product that is never rounded.
//!
//! With n the nearest integer to ab·16/ln 2, exp(ab) = 2^⌊n/16⌋ · 2^((n mod 16)/16) · exp(r), where
//! r = ab − n·ln 2/16. The middle factor is tabulated as a short number, and the logarithm of what
//! that leaves out joins r.

use super::wide::{Factored, product_minus_near};
use crate::lanes::Lanes;
use crate::real::Real;
use crate::tables::Tables;

/// A result that may be subnormal is computed 2^LIFT too large, and lowered in its last operation.
pub(crate) const LIFT: i32 = 64;

/// 2^k · exp(ab) after the reduction of its argument.
#[derive(Clone, Copy)]
pub(crate) struct Exp<V> {
    scale: V,
    reduced: V,
}

impl<V: Lanes> Exp<V> {
    /// 2^`k` · exp(`a` · `b`), which must be a normal number.
    #[inline(always)]
    pub(crate) fn of_product(a: V, b: V, k: i32) -> Self {
        let entries = V::Real::EXP_POWERS.len();
        let rounder = a.splat(V::Real::rounder(0)) + a.number((k * entries as i32) as f32);
        let steps = (a * b).mul_add(a.splat(V::Real::EXP_STEPS_PER_UNIT), rounder);
        let n = steps - rounder;
        let entry = steps.and_bits(a.pattern(entries as u64 - 1));
        let exponent = steps.shr_bits(entries.ilog2()).shl_bits(V::Real::FRACTION);

        // The step's head is short enough for its product with n to be exact.
        let reduced = product_minus_near(a, b, n * a.splat(V::Real::EXP_STEP_HEAD));
        let correction = n.mul_add(
            a.splat(-V::Real::EXP_STEP_TAIL),
            entry.lookup(V::Real::EXP_CORRECTIONS),
        );
        Self {
            scale: entry.lookup(V::Real::EXP_POWERS).add_bits(exponent),
            reduced: reduced + correction,
        }
    }

    /// The scale is short, and the excess is within ±0.023.
    #[inline(always)]
    pub(crate) fn value(self) -> Factored<V> {
        let r = self.reduced;
        Factored {
            scale: self.scale,
            excess: V::Real::EXP.at(r).mul_add(r * r, r),
        }
    }
}
