//! How a polynomial is laid out in machine numbers.

use rug::Float;

use crate::arithmetic::real;
use crate::model::basis::Quotient;
use crate::options::{ConstantTerm, FloatType};

/// `scale`·(1 + Σ cⱼzʲ) if there is a scale, and otherwise `low` + Σ (cⱼ + `lows[j]`)·zʲ; over any
/// denominator.
#[derive(Clone, Default, PartialEq)]
pub struct Stored {
    pub coefficients: Vec<f64>,
    pub low: Option<f64>,
    pub scale: Option<f64>,
    pub lows: Option<Vec<f64>>,
    pub denominator: Option<Box<Stored>>,
}

impl Stored {
    pub fn plain(coefficients: Vec<f64>) -> Self {
        Self { coefficients, ..Self::default() }
    }

    pub fn is_finite(&self) -> bool {
        let extras = self.low.iter().chain(&self.scale).chain(self.lows.iter().flatten());
        self.coefficients.iter().chain(extras).all(|c| c.is_finite())
            && self.denominator.as_deref().is_none_or(Self::is_finite)
    }

    /// The coefficients of what this stands for, exactly.
    pub fn quotient(&self) -> Quotient {
        [self.values(), self.denominator.as_deref().map(Self::values).unwrap_or_default()]
    }

    /// Those of the numerator.
    pub fn values(&self) -> Vec<Float> {
        let scale = self.scale.unwrap_or(1.0);
        let mut values: Vec<_> =
            (self.coefficients.iter()).map(|&c| Float::with_val(127, c) * scale).collect();
        let first = self.scale.or(self.low);
        let extras = self.lows.as_deref().unwrap_or(first.as_slice());
        for (value, &extra) in values.iter_mut().zip(extras).filter(|(_, extra)| **extra != 0.0) {
            let gap = value.get_exp().map_or(0, |own| own.abs_diff(libm::frexp(extra).1));
            value.set_prec(127 + gap);
            *value += extra;
        }
        values
    }
}

#[derive(Clone, Copy)]
pub struct Form {
    pub float_type: FloatType,
    pub constant_term: ConstantTerm,
}

impl Form {
    /// Rounds each coefficient by itself.
    pub fn nearest(self, values: &[Float]) -> Stored {
        let scale = self.float_type.shorten(&values[0], self.float_type.bits() / 2);
        // With no constant term to factor out, q₀ = −1 cancels the 1.
        let scale = if scale == 0.0 { 1.0 } else { scale };
        self.nearest_with(values, (self.constant_term == ConstantTerm::Factored).then_some(scale))
    }

    /// Rounds each coefficient by itself, with the scale already chosen.
    pub fn nearest_with(self, values: &[Float], scale: Option<f64>) -> Stored {
        let float_type = self.float_type;
        let round = |j| float_type.nearest(&unscaled(values, j, scale));
        let mut coefficients: Vec<_> = (0..values.len()).map(round).collect();
        let rest = values[0].clone() - coefficients[0];
        let low = match self.constant_term {
            ConstantTerm::Plain | ConstantTerm::Factored => None,
            ConstantTerm::Split => Some(float_type.nearest(&rest)),
            ConstantTerm::Packed => {
                let half = float_type.width() / 2;
                // Patterns are ordered as magnitudes are, so rounding one rounds the number.
                let high_half = |pattern: u64| pattern.saturating_add(1 << (half - 1)) >> half;
                let low = high_half(float_type.encode(float_type.nearest(&rest)));
                let top = &mut coefficients[values.len() - 1];
                let high = high_half(float_type.encode(top.abs()).saturating_sub(low));
                *top = float_type.decode(high << half | low).copysign(*top);
                Some(float_type.decode(low << half))
            }
        };
        Stored { low, scale, ..Stored::plain(coefficients) }
    }

    /// The step by which coefficient `j` can move from near `values[j]`, unless it must stay.
    pub fn step(self, values: &[Float], j: usize, scale: Option<f64>) -> Option<Float> {
        let finer = match self.constant_term {
            ConstantTerm::Split if j == 0 => self.float_type.bits() as i32,
            // Moving the constant term would change the bits that it lends to the top coefficient.
            ConstantTerm::Packed if j == 0 => return None,
            ConstantTerm::Packed if j + 1 == values.len() => -(self.float_type.width() as i32) / 2,
            _ => 0,
        };
        let ulp = self.float_type.ulp(&unscaled(values, j, scale));
        let least = self.float_type.ulp(&real::exact(0.0));
        Some(real::exact(scale.unwrap_or(1.0).abs()) << least.max(ulp - finer))
    }
}

/// The real number that is stored in place of coefficient `j`.
fn unscaled(values: &[Float], j: usize, scale: Option<f64>) -> Float {
    match scale {
        Some(scale) => values[j].clone() / scale - u32::from(j == 0),
        None => values[j].clone(),
    }
}
