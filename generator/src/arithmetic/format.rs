//! Machine numbers. An f32 is held in an f64, which holds it exactly.

use rug::{Float, float::Round};

use crate::options::FloatType;

impl FloatType {
    /// Significant bits, the hidden one included.
    pub(crate) fn bits(self) -> u32 {
        match self {
            Self::F64 => f64::MANTISSA_DIGITS,
            Self::F32 => f32::MANTISSA_DIGITS,
        }
    }

    /// The size of the bit pattern.
    pub(crate) fn width(self) -> u32 {
        match self {
            Self::F64 => 64,
            Self::F32 => 32,
        }
    }

    pub(crate) fn epsilon(self) -> f64 {
        libm::scalbn(2.0, -(self.bits() as i32))
    }

    pub(crate) fn encode(self, x: f64) -> u64 {
        match self {
            Self::F64 => x.to_bits(),
            Self::F32 => (x as f32).to_bits().into(),
        }
    }

    pub(crate) fn decode(self, pattern: u64) -> f64 {
        match self {
            Self::F64 => f64::from_bits(pattern),
            Self::F32 => f32::from_bits(pattern as u32).into(),
        }
    }

    /// Whether `x` is a finite number of this type.
    pub(crate) fn holds(self, x: f64) -> bool {
        x.is_finite() && self.decode(self.encode(x)) == x
    }

    /// Never returns −0.
    pub(crate) fn round(self, x: &Float, direction: Round) -> f64 {
        0.0 + match self {
            Self::F64 => x.to_f64_round(direction),
            Self::F32 => x.to_f32_round(direction).into(),
        }
    }

    pub(crate) fn nearest(self, x: &Float) -> f64 {
        self.round(x, Round::Nearest)
    }

    /// log2 of the spacing of this type's numbers around `x`.
    pub(crate) fn ulp(self, x: &Float) -> i32 {
        let least_normal = match self {
            Self::F64 => f64::MIN_EXP,
            Self::F32 => f32::MIN_EXP,
        };
        x.get_exp().unwrap_or(least_normal).max(least_normal) - self.bits() as i32
    }

    /// The nearest number of this type that has only `bits` significant bits.
    pub(crate) fn shorten(self, x: &Float, bits: u32) -> f64 {
        let spacing = self.ulp(x).max(x.get_exp().unwrap_or(0) - bits as i32);
        self.nearest(&((x.clone() >> spacing).round_even() << spacing))
    }

    /// The shortest decimal that Rust and C read back as `x`.
    pub(crate) fn literal(self, x: f64) -> String {
        match self {
            Self::F64 => format!("{x:?}"),
            Self::F32 => format!("{:?}", x as f32),
        }
    }
}
