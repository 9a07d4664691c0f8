//! Recognises an expression that is a polynomial.

use rug::Float;

use crate::arithmetic::interval::Interval;
use crate::arithmetic::real;
use crate::expression::{Expression, Operation};

impl Expression {
    /// The coefficients about `center`, if this is a polynomial with at most `length` of them and
    /// all are short binary numbers.
    pub fn as_polynomial(&self, center: f64, length: usize) -> Option<Vec<Float>> {
        let is_call = |step: &Operation| {
            matches!(step, Operation::Call(..) | Operation::Erfcinv(..) | Operation::Abs(_))
        };
        if self.operations.iter().any(is_call) {
            return None;
        }
        // A series ends early only if its coefficients are zero about every point.
        let center = real::exact(center);
        let jet = self.expand(&center, &Interval::point(53, &center), length + 1, 255);
        let is_exact =
            jet.terms > length && jet.at.len() <= length && jet.at.iter().all(Interval::is_point);
        is_exact.then(|| jet.at.into_iter().map(|c| c.lo).collect())
    }
}
