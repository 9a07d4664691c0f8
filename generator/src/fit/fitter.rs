//! One piece from start to finish: model, fit, round, bound.

use rug::float::Round;

use crate::error::{Error, ErrorKind, Result, fail};
use crate::expression::Expression;
use crate::fit::form::Form;
use crate::model::Model;
use crate::model::basis::Basis;

use crate::arithmetic::show::show;
use crate::fit::extent::Extent;
use crate::model::problem::{Obstacle, Problem, WEIGHT, Weight};
use crate::options::Center;

use crate::arithmetic::real;
use crate::fit::center;
use crate::fit::minimax;
use crate::fit::piece::Piece;
use crate::fit::retreat::retreat;
use crate::fit::rounding::{Chosen, Rounding};

/// All that the pieces of a table have in common, but for the monomials.
#[derive(Clone)]
pub struct Fitter {
    pub function: Expression,
    pub weight: Weight,
    pub form: Form,
    pub center: Center,
}

impl Fitter {
    pub fn fit(&self, extent: &Extent, monomials: &[usize]) -> Result<Piece> {
        let float_type = self.form.float_type;
        let mut basis = Basis { center: 0.0, monomials: monomials.to_vec(), deflation: 0 };
        let has_every_power = basis.is_full();
        let is_free = self.center == Center::Auto && extent.grid_point.is_none() && has_every_power;
        basis.center = match self.center {
            Center::Zero => 0.0,
            Center::At(x) => float_type.nearest(&real::exact(x)),
            Center::Left => extent.lo,
            Center::Middle => extent.middle(float_type),
            Center::Auto if is_free => center::exact(extent, float_type),
            Center::Auto => extent.grid_point.unwrap_or(0.0),
        };
        if let Some(piece) = self.copy(extent, if is_free { 0.0 } else { basis.center }, monomials)
        {
            let proved = match &self.weight {
                Weight::Given(weight) => Model::check_bounded(weight, extent.reach)
                    .map_err(|error| error.within(WEIGHT))?,
                _ => true,
            };
            return Ok(Piece { proved, ..piece });
        }

        let root = match self.fit_to(&self.function, extent, basis.clone(), is_free) {
            Err(Obstacle::Zero(root)) => root,
            Err(Obstacle::Other(error)) => return Err(error),
            Ok(piece) => return Ok(piece),
        };
        // The relative error is finite only if p shares the zero, which takes a centre right on it.
        let (text, root) = (&self.function.text, float_type.nearest(&root));
        basis.deflation = self.order_of_zero(root)?;
        if basis.deflation > basis.degree() {
            // Only the zero polynomial vanishes that fast. Its error is 1 wherever f has a value.
            let proved = Model::check_bounded(&self.function, extent.reach)?;
            let zero = self.form.nearest(&vec![real::exact(0.0); basis.degree() + 1]);
            return Ok(Piece { proved, ..Piece::new(extent, basis.center, zero, 1.0) });
        }
        if root != basis.center && !is_free {
            let changes = [
                (self.center != Center::Auto, "--center auto"),
                (!has_every_power, "a --degree in place of --monomials"),
                (extent.grid_point.is_some(), "a --partition other than a grid"),
            ];
            let needed =
                changes.iter().filter_map(|&(is_needed, change)| is_needed.then_some(change));
            let way_out = Vec::from_iter(needed).join(" with ");
            fail!(
                Singular,
                "{text} is zero at x = {}, so relative error needs the centre there, not at {}; \
                 use {way_out}, or --error absolute",
                show(root),
                show(basis.center)
            );
        }
        basis.center = root;
        basis.monomials.retain(|&j| j >= basis.deflation);
        let deflated = self.function.deflated(root, basis.deflation);
        self.fit_to(&deflated, extent, basis, false).map_err(|obstacle| match obstacle {
            Obstacle::Other(error) => error,
            Obstacle::Zero(other) => Error::new(ErrorKind::Singular, format!(
                "{text} is zero at both x = {} and x = {}, and relative error allows one zero a \
                 piece; use a finer --partition or --error absolute",
                show(root),
                show(other.to_f64())
            )),
        })
    }

    /// The function itself, if it is a polynomial that can be stored exactly. That has no error by
    /// any measure, whatever its zeros, so long as the weight is bounded.
    fn copy(&self, extent: &Extent, center: f64, monomials: &[usize]) -> Option<Piece> {
        let length = monomials.last()? + 1;
        let values = self.function.as_polynomial(center, length)?;
        let stored = self.form.nearest(&values);
        let is_allowed = (0..length).all(|j| values[j].is_zero() || monomials.contains(&j));
        (is_allowed && stored.is_finite() && stored.values() == values)
            .then(|| Piece::new(extent, center, stored, 0.0))
    }

    pub fn order_of_zero(&self, root: f64) -> Result<usize> {
        let (text, x) = (&self.function.text, show(root));
        match self.function.order_of_zero(root) {
            Some(0) => fail!(
                Singular,
                "{text} is zero near x = {x}, or all but zero, yet at no {} number, so the \
                 relative error has no useful bound there; use --error absolute, or shift x to \
                 put the zero at 0",
                self.form.float_type
            ),
            Some(order) => Ok(order),
            None => fail!(
                Singular,
                "{text} is zero at x = {x} in a way that no polynomial can follow, so the \
                 relative error has no useful bound; use --error absolute"
            ),
        }
    }

    fn fit_to(
        &self,
        function: &Expression,
        extent: &Extent,
        mut basis: Basis,
        is_center_free: bool,
    ) -> Result<Piece, Obstacle> {
        let [lo, hi] = extent.reach;
        let problem = Problem { function, weight: &self.weight, lo, hi };
        let (model, mut ideal) = minimax::solve(problem, &basis)?;
        if is_center_free {
            basis.center = center::refine(basis.center, &mut ideal, extent, self.form);
        }
        let rounding =
            Rounding { problem, model: &model, basis: &basis, ideal: &ideal, form: self.form };
        let Some(full) = rounding.choose() else {
            fail!(
                OutOfReach,
                "the fit on [{}, {}] overflows {}; scale x or the function, or lower the degree",
                show(extent.lo),
                show(extent.hi),
                self.form.float_type
            );
        };
        let Chosen { stored, bound, nearest_error } = retreat(&rounding, full);
        Ok(Piece {
            minimax_error: ideal.error.to_f64_round(Round::Up),
            nearest_error: nearest_error.to_f64_round(Round::Up),
            proved: model.proved,
            ..Piece::new(extent, basis.center, stored, bound.to_f64_round(Round::Up))
        })
    }
}
