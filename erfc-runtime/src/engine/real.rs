//! What the kernels need to know about `f32` and `f64`.

use core::ops::{Add, Div, Mul, Neg, Sub};

use fearless_simd::{Simd, SimdFloat, SimdFloatElement};

/// `f32` or `f64`. No other type can implement it. Bit patterns of either width travel as `u64`.
pub trait Real:
    SimdFloatElement
    + 'static
    + From<f32>
    + PartialOrd
    + Add<Output = Self>
    + Sub<Output = Self>
    + Mul<Output = Self>
    + Div<Output = Self>
    + Neg<Output = Self>
{
    /// The widest vector of `S`.
    #[doc(hidden)]
    type Wide<S: Simd>: SimdFloat<S, Element = Self, ByteVector = S::u8s>;

    /// Bits in the whole pattern.
    const WIDTH: u32 = 8 * size_of::<Self>() as u32;
    /// Bits in the significand, less the implicit one.
    const FRACTION: u32;
    /// The exponent field of 1.0, which is also the greatest exponent.
    const BIAS: i32 = (1 << (Self::WIDTH - Self::FRACTION - 2)) - 1;

    /// Takes the low `WIDTH` bits.
    fn from_pattern(bits: u64) -> Self;
    /// The bits, with zeros above them.
    fn pattern(self) -> u64;
    /// `value`, rounded to this type.
    fn nearest(value: f64) -> Self;
    /// `self * factor + addend`, rounded once.
    #[cfg(feature = "std")]
    #[doc(hidden)]
    fn fused(self, factor: Self, addend: Self) -> Self;

    /// 2^`exponent`, which must be a normal number.
    #[inline(always)]
    fn power_of_two(exponent: i32) -> Self {
        Self::from_pattern(((exponent + Self::BIAS) as u64) << Self::FRACTION)
    }

    /// Adding this rounds a small number to a multiple of 2^-`bits`, and leaves that multiple's
    /// count, in two's complement, in the low bits of the sum's pattern.
    #[inline(always)]
    fn rounder(bits: u32) -> Self {
        Self::from(1.5f32) * Self::power_of_two((Self::FRACTION - bits) as i32)
    }
}

macro_rules! real {
    ($float:ident, $wide:ident) => {
        impl Real for $float {
            type Wide<S: Simd> = S::$wide;
            const FRACTION: u32 = $float::MANTISSA_DIGITS - 1;

            #[inline(always)]
            fn from_pattern(bits: u64) -> Self {
                Self::from_bits(bits as _)
            }

            #[inline(always)]
            fn pattern(self) -> u64 {
                self.to_bits() as _
            }

            #[inline(always)]
            fn nearest(value: f64) -> Self {
                value as _
            }

            #[cfg(feature = "std")]
            #[inline(always)]
            fn fused(self, factor: Self, addend: Self) -> Self {
                self.mul_add(factor, addend)
            }
        }
    };
}

real!(f32, f32s);
real!(f64, f64s);
