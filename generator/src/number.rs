//! Machine numbers. An f32 is held in an f64, which holds it exactly.

use rug::{Float, float::Round};

use crate::error::{Result, fail};
use crate::expression::Expression;
use crate::interval::Interval;
use crate::options::FloatType;
use crate::real;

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

    /// A constant expression, correctly rounded to `bits` significant bits.
    pub(crate) fn evaluate(self, constant: &Expression, bits: u32) -> Result<f64> {
        let ends = |y: &Interval| [&y.lo, &y.hi].map(|end| self.shorten(end, bits));
        let value = constant.value_until(&real::exact(0.0), |y| ends(y)[0] == ends(y)[1]);
        let [lo, hi] = ends(&value);
        // What is this close to a tie at the highest precision is one, and either side will do.
        let is_tie = value.log2_width() < value.log2_min() - 1000.0;
        if !lo.is_finite() || (lo != hi && !is_tie) {
            fail!("{} has no finite {self} value; write another number", constant.text);
        }
        Ok(lo)
    }

    /// The shortest decimal that Rust and C read back as `x`.
    pub(crate) fn literal(self, x: f64) -> String {
        match self {
            Self::F64 => format!("{x:?}"),
            Self::F32 => format!("{:?}", x as f32),
        }
    }
}

/// A number for a message.
pub fn show(x: f64) -> String {
    format!("{:?}", x + 0.0).trim_end_matches(".0").to_owned()
}

/// log2 of an error to two places, rounded up so that a bound stays one.
pub fn show_log2(error: f64) -> String {
    format!("{:.2}", (libm::log2(error) * 100.0).ceil() / 100.0 + 0.0)
}

/// An error for a message.
pub fn show_error(error: f64) -> String {
    if error == 0.0 { "0".to_owned() } else { format!("2^{}", show_log2(error)) }
}
