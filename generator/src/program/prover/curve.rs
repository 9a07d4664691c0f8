//! Bounds on a polynomial over parts of its cell.

use std::sync::Arc;

use crate::arithmetic::polynomial::Polynomial;
use crate::program::prover::magnitude::Magnitude;

/// A polynomial, perhaps over a power of another, ready to be bounded on parts of [−1, 1].
pub struct Curve {
    pub polynomial: Polynomial,
    /// On a segment of length s, the polynomial strays from its chord by at most s² times this.
    bend: f64,
    divisor: Option<(Arc<Curve>, u32)>,
}

impl Curve {
    pub fn new(polynomial: Polynomial) -> Self {
        Self { bend: polynomial.curvature() / 8.0, polynomial, divisor: None }
    }

    pub fn over(self, divisor: Arc<Self>, power: u32) -> Self {
        Self { divisor: Some((divisor, power)), ..self }
    }

    pub fn denominator(&self) -> Option<Polynomial> {
        let (divisor, power) = self.divisor.as_ref()?;
        Some(
            (1..*power)
                .fold(divisor.polynomial.clone(), |product, _| product.times(&divisor.polynomial)),
        )
    }

    /// A bound on the polynomial, times that power of a bound on the divisor.
    fn with_divisor(&self, own: Magnitude, bound: impl Fn(&Self) -> Magnitude) -> Magnitude {
        self.divisor.as_ref().map_or(own, |(divisor, power)| own * bound(divisor).powi(*power))
    }

    /// The values at the ends, and how far the function may be from the chord between them.
    fn chord(&self, [from, to]: [f64; 2]) -> ([f64; 2], f64) {
        let leeway = self.polynomial.error + (to - from) * (to - from) * self.bend;
        ([self.polynomial.at(from), self.polynomial.at(to)], leeway * (1.0 + 8.0 * f64::EPSILON))
    }

    /// Bounds the magnitude between two values of t.
    pub fn most(&self, ends: [f64; 2]) -> Magnitude {
        let ([first, last], leeway) = self.chord(ends);
        let own = Magnitude::above(first.abs().max(last.abs()) + leeway)
            .shifted(self.polynomial.exponent);
        self.with_divisor(own, |divisor| divisor.most_reciprocal(ends))
    }

    /// The same from many chords, for a curve that ripples.
    pub fn most_closely(&self, [from, to]: [f64; 2]) -> Magnitude {
        const CHORDS: u8 = 32;
        let cut = |k: u8| match k {
            CHORDS => to,
            _ => (from + (to - from) * f64::from(k) / f64::from(CHORDS)).min(to),
        };
        (0..CHORDS).map(|k| self.most([cut(k), cut(k + 1)])).fold(Magnitude::ZERO, Ord::max)
    }

    /// Bounds the reciprocal of the magnitude.
    pub fn most_reciprocal(&self, ends: [f64; 2]) -> Magnitude {
        let ([first, last], leeway) = self.chord(ends);
        let least = if (first < 0.0) == (last < 0.0) { first.abs().min(last.abs()) } else { 0.0 };
        let own = Magnitude::over(least - leeway).shifted(-self.polynomial.exponent);
        self.with_divisor(own, |divisor| divisor.most(ends))
    }
}
