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

/// The most lanes that any vector has.
pub(crate) const MAX_LANES: usize = 16;

/// Starts on a cache line, so that no vector in it straddles two.
#[repr(align(64))]
pub(crate) struct Aligned<T>(pub(crate) T);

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

    const LEN: usize;
    /// Whether [`mul_add`](Self::mul_add) rounds once.
    const FUSED: bool;

    /// `value` in every lane. `self` only vouches for the instruction set.
    fn splat(self, value: Self::Real) -> Self;
    fn mul_add(self, factor: Self, addend: Self) -> Self;
    fn abs(self) -> Self;
    fn copysign(self, sign: Self) -> Self;

    /// The lesser of the two, or `limit` if they are equal or either is NaN.
    fn at_most(self, limit: Self) -> Self;
    /// The greater of the two, or `limit` if they are equal or either is NaN.
    fn at_least(self, limit: Self) -> Self;

    fn lt(self, other: Self) -> Self::Mask;
    fn le(self, other: Self) -> Self::Mask;
    fn all(mask: Self::Mask) -> bool;
    fn select(mask: Self::Mask, yes: Self, no: Self) -> Self;

    fn and_bits(self, other: Self) -> Self;
    fn or_bits(self, other: Self) -> Self;
    /// Wrapping addition of the patterns.
    fn add_bits(self, other: Self) -> Self;
    fn shl_bits(self, count: u32) -> Self;
    fn shr_bits(self, count: u32) -> Self;

    /// Lowers each index that is above `last` to it, and clears the other bits.
    fn limit_index(self, last: u16) -> Self;

    /// The index in one lane.
    fn index(&self, lane: usize) -> usize;

    /// Whether a list of `count` numbers fits in the registers that [`permute`](Self::permute) reads.
    fn can_permute(count: usize) -> bool;

    /// `entry(index)` in each lane, for a list that fits. Unspecified for an index from `count` on.
    fn permute(self, count: usize, entry: impl Fn(usize) -> Self::Real) -> Self;

    /// `entry(lane)` in each lane.
    fn gather(self, entry: impl Fn(usize) -> Self::Real) -> Self;

    /// The four columns of a row for each lane.
    fn transpose<'a>(self, row: impl Fn(usize) -> &'a [Self::Real; 4]) -> [Self; 4];

    /// The same for rows of eight.
    #[inline(always)]
    fn transpose_eight<'a>(self, row: impl Fn(usize) -> &'a [Self::Real; 8]) -> [[Self; 4]; 2] {
        halves(self, row)
    }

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

    /// The product plus a negligible 2^−63 or 2^−511. With FMA that costs nothing, and keeps a
    /// vanishing product from underflowing, which takes many times longer.
    #[inline(always)]
    fn mul_no_underflow(self, factor: Self) -> Self {
        if Self::FUSED {
            self.mul_add(factor, self.power_of_two(-Self::Real::BIAS / 2))
        } else {
            self * factor
        }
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

/// Transposes rows of eight as two halves.
#[inline(always)]
fn halves<'a, V: Lanes>(like: V, row: impl Fn(usize) -> &'a [V::Real; 8]) -> [[V; 4]; 2] {
    let rows = each_lane::<V, _>(row);
    [
        like.transpose(
            #[inline(always)]
            |lane| &rows[lane].as_chunks().0[0],
        ),
        like.transpose(
            #[inline(always)]
            |lane| &rows[lane].as_chunks().0[1],
        ),
    ]
}

/// `item(lane)`, found once for each lane.
#[inline(always)]
pub(crate) fn each_lane<V: Lanes, T: Copy>(item: impl Fn(usize) -> T) -> [T; MAX_LANES] {
    let mut items = [item(0); MAX_LANES];
    for (lane, place) in items[..V::LEN].iter_mut().enumerate().skip(1) {
        *place = item(lane);
    }
    items
}

/// Starts to load the cache line at `address`, which need not be valid.
#[inline(always)]
pub(crate) fn prefetch<T>(address: *const T) {
    #[cfg(all(target_arch = "x86_64", target_feature = "sse"))]
    // SAFETY: a prefetch never faults, and the target has the instruction.
    unsafe {
        use core::arch::x86_64::{_MM_HINT_T1, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T1>(address.cast());
    }
    let _ = address;
}
