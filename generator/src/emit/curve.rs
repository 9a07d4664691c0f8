//! The error of a table at points, straight from the expression.

use rayon::prelude::*;

use crate::arithmetic::interval::Interval;
use crate::arithmetic::real;
use crate::error::Result;
use crate::expression::parser;
use crate::fit::piece::Piece;
use crate::model::problem::Weight;
use crate::table::Table;

impl Table {
    /// For each piece, (x, signed error) at `samples` points that crowd towards its ends. A point
    /// where the error has no value, such as a zero of f under relative error, is left out.
    ///
    /// ```
    /// # let table = erfc_generator::Spec::from_toml(include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/examples/exp.toml")))?.fit()?;
    /// let curves = table.error_curves(50)?;
    /// assert!(curves[0].iter().all(|&(_, error)| error.abs() <= table.pieces[0].error));
    /// # Ok::<(), erfc_generator::Error>(())
    /// ```
    pub fn error_curves(&self, samples: usize) -> Result<Vec<Vec<(f64, f64)>>> {
        self.validate()?;
        let Some(expression) = &self.expression else {
            return Ok(Vec::new());
        };
        let function = parser::function(expression)?;
        let weight = Weight::new(self.measure, self.weight.as_deref())?;
        let curve = |piece: &Piece| {
            let stored = piece.function(1023);
            let error_at = |x: f64| {
                let value = Interval::point(1023, &stored(x));
                let weighted = |f: &Interval| {
                    let difference = value.clone() - f;
                    match &weight {
                        Weight::One => difference,
                        Weight::Reciprocal => &difference / f,
                        Weight::Given(weight) => &difference * &weight.value(&real::exact(x), 20.0),
                    }
                };
                let is_sharp = |f: &Interval| {
                    f.is_point() || weighted(f).width_size().log2() < libm::log2(piece.error) - 20.0
                };
                let error = weighted(&function.value_until(&real::exact(x), is_sharp));
                Some((x, error.middle().to_f64())).filter(|(_, error)| error.is_finite())
            };
            let points =
                real::chebyshev_points([piece.lo, piece.hi], samples.max(2) - 1).take(samples);
            points.map(|x| x.clamp(piece.lo, piece.hi)).filter_map(error_at).collect()
        };
        Ok(self.pieces.par_iter().map(curve).collect())
    }
}
