//! One stretch of a model, on which the function is a polynomial with a small remainder.

use rug::{Float, float::Round};

use crate::arithmetic::interval::Interval;
use crate::arithmetic::polynomial::Polynomial;
use crate::arithmetic::real;
use crate::arithmetic::series::Series;
use crate::arithmetic::size::Size;
use crate::model::taylor::Site;
use crate::options::FloatType;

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
    pub fn weight_and_distance(&self, center: f64) -> (Size, Size) {
        let distance = Float::with_val(53, &self.x - center);
        (Size::of(&self.weight), Size::of(&distance))
    }
}

impl Cell {
    /// From enclosures of the function and of a given weight, in the site's t. For relative error
    /// there is a cell only if the constant term outweighs the rest, so that f keeps well away from
    /// zero. If it does not, this returns the divisor that fell short.
    pub(super) fn new(
        site: &Site,
        function: Series,
        weight: Option<&[Interval]>,
        is_relative: bool,
    ) -> Result<Self, Polynomial> {
        let mut divisor = Polynomial::one();
        if is_relative {
            divisor = Polynomial::enclosing(&function);
            if divisor.coefficients[0] < 0.0 {
                divisor.negate();
            }
            if divisor.norm() + divisor.error >= 1.75 * divisor.coefficients[0] {
                return Err(divisor);
            }
        }
        let (span, origin, radius) = (site.span, site.origin.clone(), site.radius.clone());
        let t = &(Interval::new(53, &span.lo - &origin, &span.hi - &origin))
            / &Interval::point(53, &radius);
        let ends = [t.lo.to_f64_round(Round::Down), t.hi.to_f64_round(Round::Up)];
        let multiplier = weight.map(Polynomial::enclosing);
        Ok(Self { span: span.clone(), origin, radius, ends, function, multiplier, divisor })
    }

    /// The first and the last machine number of the span.
    pub fn numbers(&self, float_type: FloatType) -> [f64; 2] {
        [float_type.round(&self.span.lo, Round::Up), float_type.round(&self.span.hi, Round::Down)]
    }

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
