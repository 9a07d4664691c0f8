//! The errors of a polynomial whose coefficients are already chosen.

use rug::{Float, float::Round};

use crate::arithmetic::interval::Interval;
use crate::arithmetic::show::show;
use crate::arithmetic::size::Size;
use crate::arithmetic::{real, series};
use crate::error::{ErrorKind, Result, fail};
use crate::expression::Expression;
use crate::fit::extent::Extent;
use crate::fit::fitter::Fitter;
use crate::fit::minimax::{self, DEEP};
use crate::fit::piece::Piece;
use crate::model::basis::Basis;
use crate::model::problem::{Obstacle, Problem};
use crate::model::residual::Residual;
use crate::model::{MAX_WEIGHT_RANGE, Model, TOLERANCE_BITS};
use crate::options::Center;

/// A stated figure stands if it is within this factor of the one found afresh.
const AGREEMENT: f64 = 1.001;
/// How far a bound is refined when the usual one is just above the stated one.
const CLOSER_BITS: f64 = 16.0;
const CLOSER_TIGHTNESS: f64 = 1.0 + 1e-11;

/// A piece of which only the machine numbers are believed.
pub struct Given<'a> {
    /// Its choice of centre is ignored.
    pub fitter: &'a Fitter,
    pub extent: &'a Extent,
    pub piece: &'a Piece,
}

#[derive(Clone, Copy)]
struct Bound {
    error: f64,
    proved: bool,
}

impl Given<'_> {
    /// The piece with every figure found afresh, and compared with the best over `monomials`.
    /// Where no best is found, `minimax_error` and `nearest_error` are 0.
    pub fn assess(&self, monomials: &[usize]) -> Result<Piece> {
        let stated = self.piece;
        let best = self.best(monomials);
        let (minimax, nearest) =
            best.as_ref().map_or((0.0, 0.0), |best| (best.minimax_error, best.nearest_error));
        let is_same = |best: &Piece| {
            let mut values = best.stored().values();
            values.resize(stated.coefficients.len(), real::exact(0.0));
            best.center == stated.center && values == stated.stored().values()
        };
        // A fit that arrives at the same polynomial has just proved its bound.
        let mut bound = match best.filter(is_same) {
            Some(Piece { error, proved, .. }) => Bound { error, proved },
            None => self.bound(minimax, false)?,
        };
        if stated.error < bound.error && agree(stated.error, bound.error) {
            let closer = self.bound(minimax, true).ok();
            bound = closer.filter(|closer| closer.error <= stated.error).unwrap_or(bound);
        }
        let holds = bound.error <= stated.error && agree(stated.error, bound.error);
        let error = if holds { stated.error } else { bound.error };
        let confirmed = |stated, found| if agree(stated, found) { stated } else { found };
        Ok(Piece {
            minimax_error: confirmed(stated.minimax_error, minimax),
            nearest_error: confirmed(stated.nearest_error, nearest),
            proved: bound.proved,
            ..Piece::new(self.extent, stated.center, stated.stored(), error)
        })
    }

    /// A fit of the same shape.
    fn best(&self, monomials: &[usize]) -> Option<Piece> {
        let fit = |center, monomials: &[usize]| {
            Fitter { center, ..self.fitter.clone() }.fit(self.extent, monomials)
        };
        let all = Vec::from_iter(0..self.piece.coefficients.len());
        let has_stated_figures = |best: &Piece| {
            agree(self.piece.minimax_error, best.minimax_error)
                && agree(self.piece.nearest_error, best.nearest_error)
        };
        let center = Center::At(self.piece.center);
        match fit(center, monomials) {
            // Relative error may need the centre elsewhere, and all the powers span the same there.
            Err(error) if error.kind() == ErrorKind::Singular => {
                let free = Extent { grid_point: None, ..*self.extent };
                Fitter { center: Center::Auto, ..self.fitter.clone() }.fit(&free, &all).ok()
            }
            // The table may have been fitted with powers whose coefficients came out as zero.
            best if monomials != all && !best.as_ref().is_ok_and(has_stated_figures) => {
                fit(center, &all).ok().filter(has_stated_figures).or(best.ok())
            }
            best => best.ok(),
        }
    }

    /// Divides each zero that relative error meets out of both the function and the polynomial.
    fn bound(&self, minimax: f64, is_closer: bool) -> Result<Bound> {
        let mut fitter = self.fitter.clone();
        let (mut center, mut values) = (self.piece.center, self.piece.stored().values());
        loop {
            let root =
                match self.bound_against(&fitter.function, center, &values, minimax, is_closer) {
                    Ok(bound) => return Ok(bound),
                    Err(Obstacle::Other(error)) => return Err(error),
                    Err(Obstacle::Zero(root)) => fitter.form.float_type.nearest(&root),
                };
            let order = fitter.order_of_zero(root)?;
            (center, values) = (root, translated(&values, center, root));
            if !values.iter().take(order).all(Float::is_zero) {
                fail!(
                    Singular,
                    "{} has a zero at x = {} that the polynomial does not share{}, so the relative \
                     error has no bound there; use --error absolute",
                    fitter.function.text,
                    show(root),
                    if values[0].is_zero() { " in full" } else { "" }
                );
            }
            values = values
                .get(order..)
                .filter(|rest| !rest.is_empty())
                .map_or_else(|| vec![real::exact(0.0)], <[Float]>::to_vec);
            fitter.function = fitter.function.deflated(root, order);
        }
    }

    /// Bounds Σ `values[j]`·(x − `center`)ʲ on finer models, until one resolves its error.
    fn bound_against(
        &self,
        function: &Expression,
        center: f64,
        values: &[Float],
        minimax: f64,
        is_closer: bool,
    ) -> Result<Bound, Obstacle> {
        let [lo, hi] = self.extent.reach;
        let problem = Problem { function, weight: &self.fitter.weight, lo, hi };
        let basis = Basis { center, monomials: Vec::from_iter(0..values.len()), deflation: 0 };
        let size = minimax::size(problem);
        let floor = if minimax > 0.0 { Size::of(&real::exact(minimax)) } else { size >> DEEP };
        let floor = floor.min(size >> DEEP);
        let margin = TOLERANCE_BITS + if is_closer { CLOSER_BITS } else { 0.0 };
        // Terms that cancel lose at most the bits by which the greatest outweighs the least value.
        let reach =
            Size::of(&(real::exact(lo) - center).abs().max(&(real::exact(hi) - center).abs()));
        let terms =
            Size::greatest(values.iter().enumerate().map(|(j, c)| Size::of(c) * reach.pow(j)));
        let mut guess = size >> 6.0;
        loop {
            let tolerance = guess >> margin;
            let model = Model::new(problem, basis.degree(), size, tolerance)?;
            let least = model.cells.iter().map(|cell| cell.function[0].max_size());
            let least = least.filter(|size| size.is_regular()).reduce(Size::min);
            let cancelled = terms.bits_above(least.unwrap_or(size)).clamp(0.0, MAX_WEIGHT_RANGE);
            let precision = real::precision(size.bits_above(tolerance) + cancelled + 64.0);
            let residual = Residual::new(&model, &basis, values, precision);
            let reached = residual.sampled_maximum();
            let found = Size::of(&reached);
            if found < guess >> 3.0 && guess > floor {
                guess = minimax::next_guess(found, tolerance, size).max(floor);
                continue;
            }
            let bound = match is_closer {
                true => residual.bound_within(&reached, CLOSER_TIGHTNESS),
                false => residual.bound(&reached),
            };
            let error = bound.to_f64_round(Round::Up);
            if !error.is_finite() {
                fail!(
                    OutOfReach,
                    "the error on [{}, {}] overflows f64; list the coefficients from the constant \
                     term up, and see that the centre is right",
                    show(self.extent.lo),
                    show(self.extent.hi)
                );
            }
            return Ok(Bound { error, proved: model.proved });
        }
    }
}

fn agree(a: f64, b: f64) -> bool {
    a <= b * AGREEMENT && b <= a * AGREEMENT
}

/// The same polynomial about another centre, exactly. Sums and products of binary numbers are
/// exact at some precision.
pub fn translated(values: &[Float], from: f64, to: f64) -> Vec<Float> {
    let mut precision = 255;
    loop {
        let enclose = |x: &Float| Interval::point(precision, x);
        let mut moved = Vec::from_iter(values.iter().map(enclose));
        series::translate(&mut moved, &(enclose(&real::exact(to)) - &enclose(&real::exact(from))));
        if moved.iter().all(Interval::is_point) {
            return moved.into_iter().map(|c| c.lo).collect();
        }
        precision *= 4;
    }
}
