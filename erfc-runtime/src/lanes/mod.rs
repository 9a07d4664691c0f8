//! The operations that kernels are written in, for one float and for a vector of them.
//!
//! Each is one IEEE 754 or bitwise operation per lane, so lanes cannot affect one another, and
//! instruction sets that agree on [`Lanes::FUSED`] give the same bits.

mod isa;
mod scalar;
mod vector;
#[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
mod x86;

use core::ops::{Add, BitAnd, Div, Mul, Neg, Sub};

pub(crate) use isa::{Isa, baseline};
pub(crate) use scalar::Scalar;
pub(crate) use vector::Vector;

use crate::real::Real;

/// One or more floats. A lane that serves as an index holds it in the low 16 bits of its pattern.
pub(crate) trait Lanes:
    Copy
    + Add<Output = Self>
    + Sub<Output = Self>
    + Mul<Output = Self>
    + Div<Output = Self>
    + Neg<Output = Self>
{
    type Real: Real;
    type Mask: Copy + BitAnd<Output = Self::Mask>;

    /// Whether [`mul_add`](Self::mul_add) rounds once.
    const FUSED: bool;

    /// `value` in every lane. `self` only vouches for the instruction set.
    fn splat(self, value: Self::Real) -> Self;
    fn mul_add(self, factor: Self, addend: Self) -> Self;
    fn abs(self) -> Self;
    fn copysign(self, sign: Self) -> Self;

    fn lt(self, other: Self) -> Self::Mask;
    fn le(self, other: Self) -> Self::Mask;
    fn select(mask: Self::Mask, yes: Self, no: Self) -> Self;

    fn and_bits(self, other: Self) -> Self;
    fn or_bits(self, other: Self) -> Self;
    /// Wrapping addition of the patterns.
    fn add_bits(self, other: Self) -> Self;
    fn shl_bits(self, count: u32) -> Self;
    fn shr_bits(self, count: u32) -> Self;

    /// Each lane's entry of `column`. An index past the end gives an unspecified entry.
    fn lookup(&self, column: &[Self::Real]) -> Self;

    /// For each lane, the four numbers from `first + index * stride` on, as four columns.
    ///
    /// # Safety
    ///
    /// Those four numbers must be readable for every lane.
    unsafe fn four_columns(&self, first: *const Self::Real, stride: usize) -> [Self; 4];

    /// A number that both types hold exactly.
    #[inline(always)]
    fn number(self, value: f32) -> Self {
        self.splat(value.into())
    }

    #[inline(always)]
    fn power_of_two(self, exponent: i32) -> Self {
        self.splat(Self::Real::power_of_two(exponent))
    }

    #[inline(always)]
    fn pattern(self, bits: u64) -> Self {
        self.splat(Self::Real::from_pattern(bits))
    }

    /// The lesser of the two, or `limit` if either is NaN.
    #[inline(always)]
    fn at_most(self, limit: Self) -> Self {
        Self::select(self.lt(limit), self, limit)
    }

    /// The greater of the two, or `limit` if either is NaN.
    #[inline(always)]
    fn at_least(self, limit: Self) -> Self {
        Self::select(limit.lt(self), self, limit)
    }

    /// Which lanes are not NaN.
    #[inline(always)]
    fn is_number(self) -> Self::Mask {
        self.le(self)
    }

    /// Clears all but the leading `bits` bits of the fraction.
    #[inline(always)]
    fn truncate(self, bits: u32) -> Self {
        self.and_bits(self.pattern(u64::MAX << (Self::Real::FRACTION - bits)))
    }
}

#[inline(always)]
fn index<T: Real>(lane: T) -> usize {
    usize::from(lane.pattern() as u16)
}

#[inline(always)]
fn entry<T: Real>(column: &[T], lane: T) -> T {
    column[index(lane).min(column.len() - 1)]
}
