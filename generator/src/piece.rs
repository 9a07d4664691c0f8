//! One piece from start to finish: model, fit, round, bound.

use rug::{Float, float::Round};

use crate::basis::Basis;
use crate::error::{Error, Result, fail};
use crate::expression::Expression;
use crate::form::Form;
use crate::interval::Interval;
use crate::model::Model;
use crate::number::show;
use crate::options::{Center, ConstantTerm};
use crate::partition::Extent;
use crate::problem::{Obstacle, Problem, Weight};
use crate::remez::{self, Minimax};
use crate::residual::Residual;
use crate::rounding::{Rounded, Rounding};
use crate::table::Piece;
use crate::{center, real};

/// By how many bits the model must be more accurate than the minimax error.
const MARGIN: f64 = 24.0;

/// All that the pieces of a table have in common, but for the monomials.
pub struct Fitter {
    pub function: Expression,
    pub weight: Weight,
    pub form: Form,
    pub center: Center,
}

impl Fitter {
    pub fn fit(&self, extent: &Extent, monomials: &[usize]) -> Result<Piece> {
        let float_type = self.form.float_type;
        let mut basis = Basis {
            center: 0.0,
            monomials: monomials.to_vec(),
            deflation: 0,
        };
        let is_free = self.center == Center::Auto && extent.grid_point.is_none() && basis.is_full();
        basis.center = match self.center {
            Center::Zero => 0.0,
            Center::Left => extent.lo,
            Center::Middle => extent.middle(float_type),
            Center::Auto if is_free => center::exact(extent, float_type),
            Center::Auto => extent.grid_point.unwrap_or(0.0),
        };
        if let Some(piece) = self.copy(extent, if is_free { 0.0 } else { basis.center }, monomials)
        {
            return Ok(piece);
        }
        let may_nudge =
            is_free && basis.center != 0.0 && self.form.constant_term == ConstantTerm::Plain;
        let root = match self.fit_to(&self.function, extent, basis.clone(), may_nudge) {
            Err(Obstacle::Zero(root)) => root,
            Err(Obstacle::Other(error)) => return Err(error),
            Ok(piece) => return Ok(piece),
        };
        // The relative error is finite only if p shares the zero, which takes a centre right on it.
        let (text, root) = (&self.function.text, float_type.nearest(&root));
        basis.deflation = self.order_of_zero(root)?;
        if basis.deflation > basis.degree() {
            // Only the zero polynomial vanishes that fast.
            let zero = self
                .form
                .nearest(&vec![real::exact(0.0); basis.degree() + 1]);
            return Ok(Piece::new(extent, basis.center, zero, 1.0));
        }
        if root != basis.center && !is_free {
            fail!(
                "{text} is zero at x = {}, so relative error needs the centre there, not at {}; use \
                 --center auto with a --degree, or --error absolute",
                show(root),
                show(basis.center)
            );
        }
        basis.center = root;
        basis.monomials.retain(|&j| j >= basis.deflation);
        let deflated = self.function.deflated(root, basis.deflation);
        self.fit_to(&deflated, extent, basis, false).map_err(|obstacle| match obstacle {
            Obstacle::Other(error) => error,
            Obstacle::Zero(other) => Error(format!(
                "{text} is zero at both x = {} and x = {}, and relative error allows one zero a \
                 piece; use a finer --partition or --error absolute",
                show(root),
                show(other.to_f64())
            )),
        })
    }

    /// The function itself, if it is a polynomial that can be stored exactly. That has no error by
    /// any measure, whatever its zeros.
    fn copy(&self, extent: &Extent, center: f64, monomials: &[usize]) -> Option<Piece> {
        let length = monomials.last()? + 1;
        let mut values = self.function.as_polynomial(center, length)?;
        values.resize(length, real::exact(0.0));
        let stored = self.form.nearest(&values);
        let is_allowed = (0..length).all(|j| values[j].is_zero() || monomials.contains(&j));
        (is_allowed && stored.is_finite() && stored.values() == values)
            .then(|| Piece::new(extent, center, stored, 0.0))
    }

    fn order_of_zero(&self, root: f64) -> Result<usize> {
        let (text, x, origin) = (&self.function.text, show(root), real::exact(root));
        let order_below = |terms| {
            let jet = self
                .function
                .expand(&origin, &Interval::point(53, &origin), terms, 1023);
            jet.at.iter().position(|c| !c.may_be_zero())
        };
        match order_below(4).or_else(|| order_below(32)) {
            Some(0) => fail!(
                "{text} is zero near x = {x} but at no {} number, so the relative error has no \
                 bound there; use --error absolute, or shift x to put the zero at 0",
                self.form.float_type
            ),
            Some(order) => Ok(order),
            None => fail!(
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
        may_nudge: bool,
    ) -> Result<Piece, Obstacle> {
        let [lo, hi] = extent.reach;
        let problem = Problem {
            function,
            weight: &self.weight,
            lo,
            hi,
        };
        let (model, mut ideal, precision) = solve(problem, &basis)?;
        drop_needless_terms(&model, &basis, &mut ideal, precision);
        if may_nudge {
            basis.center = center::nudge(basis.center, &mut ideal, extent, self.form.float_type);
        }
        let nearest = self.form.nearest(&ideal.coefficients);
        let rounding = Rounding {
            problem,
            model: &model,
            basis: &basis,
            ideal: &ideal,
            form: self.form,
            precision,
        };
        let rounded = nearest.is_finite().then(|| rounding.improve(nearest));
        let Some(Rounded {
            stored,
            bound,
            nearest_error,
        }) = rounded.filter(|r| r.nearest_error < f64::MAX / 2.0)
        else {
            fail!(
                "the fit on [{}, {}] overflows {}; scale x or the function, or lower the degree",
                show(extent.lo),
                show(extent.hi),
                self.form.float_type
            );
        };
        Ok(Piece {
            minimax_error: ideal.error.to_f64(),
            nearest_error: nearest_error.to_f64(),
            proved: model.proved,
            ..Piece::new(extent, basis.center, stored, bound.to_f64_round(Round::Up))
        })
    }
}

/// The minimax polynomial, on a model fine enough for it, and the precision that this took.
///
/// How fine that is depends on the answer, so it starts from a guess and goes round again if need be.
fn solve(problem: Problem, basis: &Basis) -> Result<(Model, Minimax, u32), Obstacle> {
    let degree = basis.degree() - basis.deflation;
    let Forecast {
        size,
        mut error,
        floor,
    } = Forecast::new(problem, degree);
    let offset = (problem.lo.midpoint(problem.hi) - basis.center).abs()
        / (problem.hi / 2.0 - problem.lo / 2.0);
    let ill_conditioning = degree as f64 * (1.5 + libm::log2(1.0 + offset));
    loop {
        let tolerance = error - MARGIN - 2.0;
        let model = Model::new(problem, degree, size, tolerance)?;
        let bits = size - tolerance + ill_conditioning + model.weight_range().min(4096.0) + 12.0;
        let attempt = |bits| {
            let precision = real::precision(bits);
            remez::minimax(problem, &model, basis, precision).map(|ideal| (ideal, precision))
        };
        let (mut ideal, precision) = match attempt(bits).or_else(|_| attempt(2.0 * bits + 64.0)) {
            Ok(found) => found,
            Err(x) => fail!(
                "the exchange does not settle near x = {}; try another degree or other monomials, \
                 or a finer --partition",
                show(x)
            ),
        };
        let found = real::log2(&ideal.error);
        let is_resolved = found > tolerance + 2.0;
        if found >= tolerance + MARGIN || error <= floor {
            if !is_resolved {
                ideal.error = real::exact(0.0);
            }
            return Ok((model, ideal, precision));
        }
        error = floor.max(if is_resolved {
            found
        } else {
            2.0 * tolerance - size
        });
    }
}

/// Guesses, each as a log2.
struct Forecast {
    /// Of the weighted function.
    size: f64,
    /// Of the minimax error.
    error: f64,
    /// An error below this counts as none: the function is a polynomial, perhaps in disguise.
    floor: f64,
}

impl Forecast {
    fn new(problem: Problem, degree: usize) -> Self {
        let span = problem.span();
        let greatest = |expression: &Expression| {
            let values = [0.003, 0.21, 0.47, 0.77, 0.997]
                .map(|at| expression.value(&span.near(at, 1e-4), 4.0));
            let sizes = values
                .iter()
                .map(Interval::log2_min)
                .filter(|size| size.is_finite());
            sizes.reduce(f64::max).unwrap_or(0.0)
        };
        let jet = problem
            .function
            .expand(&span.near(0.5, 0.004), &span, degree + 3, 127);
        let (weight, size) = match problem.weight {
            Weight::Reciprocal => (-jet.at[0].log2_max(), 0.0),
            Weight::One => (0.0, greatest(problem.function)),
            Weight::Given(weight) => {
                let weight = greatest(weight);
                (weight, weight + greatest(problem.function))
            }
        };
        // A term c·zᵏ on a piece of width w is within 2c·(w/4)ᵏ of a polynomial of lower degree.
        let first_left_out = |series: &[Interval], magnitude: fn(&Interval) -> f64| {
            let terms = series.iter().enumerate().skip(degree + 1).take(2);
            let sizes = terms.map(|(k, c)| magnitude(c) + k as f64 * (span.log2_width() - 2.0));
            sizes.fold(f64::NEG_INFINITY, f64::max) + weight + 1.0
        };
        let local = first_left_out(&jet.at, Interval::log2_min);
        let worst = first_left_out(&jet.over, Interval::log2_max);
        let floor = if local.is_finite() {
            (local - 64.0).clamp(size - 1100.0, size - 200.0)
        } else {
            size - 200.0
        };
        let is_typical = jet.terms > 1 && local >= worst - 10.0;
        let error = if is_typical {
            local.max(floor)
        } else {
            local.max(size - 64.0)
        };
        Self {
            size,
            error: error.min(size - 6.0),
            floor,
        }
    }
}

/// Zeroes the terms that only hold the exchange's noise: those of the wrong parity for a symmetric
/// function, and those that a polynomial lacks.
fn drop_needless_terms(model: &Model, basis: &Basis, ideal: &mut Minimax, precision: u32) {
    let mut sizes = vec![f64::NEG_INFINITY; basis.monomials.len()];
    for sample in &ideal.reference {
        let z = real::log2(&Float::with_val(53, &sample.x - basis.center)).max(-1e6);
        for (size, &j) in sizes.iter_mut().zip(&basis.monomials) {
            *size = size.max(real::log2(&sample.weight) + (j - basis.deflation) as f64 * z);
        }
    }
    let small =
        (real::log2(&ideal.error) - 12.0).max(model.tolerance) + 1.3 * basis.degree() as f64;
    let allowed =
        ideal.error.clone() * (1.0 + 1e-6) + real::power_of_two(model.tolerance as i32 + 4);
    for parity in 0..2 {
        let is_needless = |(&j, size): (&usize, &f64)| {
            j % 2 == parity && size + real::log2(&ideal.coefficients[j]) < small
        };
        let needless: Vec<_> = basis
            .monomials
            .iter()
            .zip(&sizes)
            .filter(|&term| is_needless(term))
            .collect();
        let mut fewer = ideal.coefficients.clone();
        needless
            .iter()
            .for_each(|&(&j, _)| fewer[j] = Float::new(precision));
        if !needless.is_empty()
            && Residual::new(model, basis, &fewer, precision).sampled_maximum() <= allowed
        {
            ideal.coefficients = fewer;
        }
    }
}
