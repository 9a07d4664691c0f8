//! What one polynomial has to approximate.

use rug::Float;

use crate::arithmetic::interval::Interval;
use crate::arithmetic::real;
use crate::error::Error;
use crate::expression::Expression;
use crate::expression::parser;
use crate::options::Measure;

/// The words that lead a message about a given weight.
pub const WEIGHT: &str = "the weight ";

/// The w in the error w·(p − f).
#[derive(Clone, Debug)]
pub enum Weight {
    One,
    /// 1/|f|, which makes the error relative.
    Reciprocal,
    Given(Expression),
}

impl Weight {
    pub fn new(measure: Measure, given: Option<&str>) -> Result<Self, Error> {
        Ok(match given {
            Some(text) => Self::Given(parser::function(text)?),
            None if measure == Measure::Relative => Self::Reciprocal,
            None => Self::One,
        })
    }
}

#[derive(Clone, Copy)]
pub struct Problem<'a> {
    pub function: &'a Expression,
    pub weight: &'a Weight,
    pub lo: f64,
    pub hi: f64,
}

impl Problem<'_> {
    pub fn span(&self) -> Interval {
        Interval { lo: real::exact(self.lo), hi: real::exact(self.hi) }
    }

    /// [`real::chebyshev_points`] between these fractions of the way from `lo` to `hi`.
    pub fn places(&self, ends: [f64; 2], gaps: usize, precision: u32) -> Vec<Float> {
        let width = Float::with_val(precision, self.hi) - self.lo;
        real::chebyshev_points(ends, gaps)
            .map(|fraction| width.clone() * fraction + self.lo)
            .collect()
    }

    pub fn is_relative(&self) -> bool {
        matches!(self.weight, Weight::Reciprocal)
    }
}

/// Why a problem has no answer as it stands.
pub enum Obstacle {
    /// The error is relative, and the function is zero here or very near.
    Zero(Float),
    Other(Error),
}

impl Obstacle {
    /// Puts words that say where it happened before any message.
    pub fn within(self, place: &str) -> Self {
        match self {
            Self::Other(error) => Self::Other(error.within(place)),
            zero => zero,
        }
    }
}

impl From<Error> for Obstacle {
    fn from(error: Error) -> Self {
        Self::Other(error)
    }
}
