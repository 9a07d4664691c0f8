//! The weighted error of a polynomial against a [`Model`].
//!
//! On each cell the function is subtracted in multiprecision. What is left has no more to cancel,
//! so the search and the proof run in f64.

use rug::Float;

use crate::arithmetic::interval::Interval;
use crate::arithmetic::polynomial::Polynomial;
use crate::arithmetic::series;
use crate::model::Model;
use crate::model::basis::Basis;
use crate::model::cell::Cell;

pub struct Residual<'a> {
    pub(super) cells: Vec<CellError<'a>>,
}

/// The error on one cell: `numerator` over the cell's divisor.
pub(super) struct CellError<'a> {
    pub cell: &'a Cell,
    /// The part of the cell that counts, in terms of t.
    pub ends: [f64; 2],
    pub numerator: Polynomial,
}

impl<'a> Residual<'a> {
    /// The error of Σ `coefficients[j]`·(x − center)ʲ.
    pub fn new(model: &'a Model, basis: &Basis, coefficients: &[Float], precision: u32) -> Self {
        let (center, coefficients) = (basis.center, &coefficients[basis.deflation..]);
        let polynomial: Vec<_> =
            coefficients.iter().map(|c| Interval::point(precision, c)).collect();
        let error = |cell: &'a Cell| {
            let mut local = polynomial.clone();
            let offset = Interval::new(precision, &cell.origin - center, &cell.origin - center);
            series::translate(&mut local, &offset);
            series::dilate(&mut local, &Interval::point(precision, &cell.radius));
            let difference =
                Polynomial::enclosing(&series::add(&local, &series::negate(&cell.function)));
            CellError::new(cell, cell.ends, difference)
        };
        Self { cells: model.cells.iter().map(error).collect() }
    }

    /// The error of what differs from the function by `difference`, on a part of one cell.
    pub fn between(cell: &'a Cell, ends: [f64; 2], difference: Polynomial) -> Self {
        Self { cells: vec![CellError::new(cell, ends, difference)] }
    }
}

impl<'a> CellError<'a> {
    fn new(cell: &'a Cell, ends: [f64; 2], difference: Polynomial) -> Self {
        let numerator = match &cell.multiplier {
            Some(weight) => difference.times(weight),
            None => difference,
        };
        Self { cell, ends, numerator }
    }

    /// The power of two by which the quotient of the two polynomials is scaled.
    pub fn exponent(&self) -> i32 {
        self.numerator.exponent.saturating_sub(self.cell.divisor.exponent)
    }
}
