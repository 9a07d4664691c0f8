//! Rough magnitudes of any exponent. They steer searches, and no bound is made from one.

use std::ops::{Div, Mul, Shl, Shr};

use rug::Float;

/// A magnitude, held as its log2. `size << bits` is that many bits greater, and `>>` smaller.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub struct Size(f64);

impl Size {
    pub const ZERO: Self = Self(f64::NEG_INFINITY);
    pub const ONE: Self = Self(0.0);
    pub const INFINITE: Self = Self(f64::INFINITY);

    pub fn of(x: &Float) -> Self {
        let (fraction, exponent) = x.to_f64_exp();
        Self(libm::log2(fraction.abs()) + f64::from(exponent))
    }

    /// The greatest of some sizes, and zero if there are none.
    pub fn greatest(sizes: impl IntoIterator<Item = Self>) -> Self {
        sizes.into_iter().fold(Self::ZERO, Self::max)
    }

    /// The terms of a polynomial, where its variable has this size.
    pub fn terms(self, coefficients: &[Float]) -> impl Iterator<Item = Self> {
        coefficients.iter().enumerate().map(move |(j, c)| Self::of(c) * self.pow(j))
    }

    pub fn log2(self) -> f64 {
        self.0
    }

    pub fn bits_above(self, other: Self) -> f64 {
        self.0 - other.0
    }

    /// Whether this is neither zero nor infinite.
    pub fn is_regular(self) -> bool {
        self.0.is_finite()
    }

    pub fn max(self, other: Self) -> Self {
        Self(self.0.max(other.0))
    }

    pub fn min(self, other: Self) -> Self {
        Self(self.0.min(other.0))
    }

    pub fn pow(self, n: usize) -> Self {
        Self(if n == 0 { 0.0 } else { n as f64 * self.0 })
    }

    /// A power of two within a factor of two of this.
    pub fn to_float(self) -> Float {
        Float::with_val(53, 1) << self.0 as i32
    }
}

macro_rules! operator {
    ($name:ident, $method:ident, $operand:ty, $log2:expr) => {
        impl $name<$operand> for Size {
            type Output = Self;
            #[allow(clippy::suspicious_arithmetic_impl, reason = "logarithms add")]
            fn $method(self, other: $operand) -> Self {
                Self(self.0 + $log2(other))
            }
        }
    };
}

operator!(Mul, mul, Size, |factor: Size| factor.0);
operator!(Div, div, Size, |divisor: Size| -divisor.0);
operator!(Shl, shl, f64, |bits: f64| bits);
operator!(Shr, shr, f64, |bits: f64| -bits);
