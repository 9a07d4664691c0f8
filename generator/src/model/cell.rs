//! One stretch of a model, on which the function is a polynomial with a small remainder.

use rug::Float;

use crate::arithmetic::interval::Interval;
use crate::arithmetic::polynomial::Polynomial;
use crate::arithmetic::real;
use crate::arithmetic::series::Series;

/// A part of the piece, on which x = `origin` + `radius`·t for a t within [−1, 1].
pub struct Cell {
    pub span: Interval,
    pub origin: Float,
    pub radius: Float,
    /// The ends of the span in terms of t, rounded outwards.
    pub ends: [f64; 2],
    /// At each t, f lies in this polynomial. The remainder is part of the constant term.
    pub function: Series,
    /// The weight is `multiplier`, if any, over `divisor`, which is positive.
    pub multiplier: Option<Polynomial>,
    pub divisor: Polynomial,
}

/// The function and the weight at one place.
#[derive(Clone)]
pub struct Sample {
    pub x: Float,
    pub value: Float,
    pub weight: Float,
}

impl Sample {
    /// The distance from `center` is kept finite, so that its zeroth power is 1.
    pub fn log2_weight_and_distance(&self, center: f64) -> (f64, f64) {
        let distance = Float::with_val(53, &self.x - center);
        (real::log2(&self.weight), real::log2(&distance).max(-1e6))
    }
}

impl Cell {
    fn weight(&self, t: f64) -> Float {
        let (above, exponent) =
            self.multiplier.as_ref().map_or((1.0, 0), |w| (w.at(t), w.exponent));
        real::exact(above / self.divisor.at(t)) << exponent >> self.divisor.exponent
    }

    pub fn sample(&self, t: f64, precision: u32) -> Sample {
        let weight = Float::with_val(precision, self.weight(t).abs());
        let t = Float::with_val(precision, t);
        let higher = real::horner(self.function[1..].iter().map(|c| &c.lo), &t);
        let value = higher * &t + self.function[0].middle();
        Sample { x: t * &self.radius + &self.origin, value, weight }
    }
}
