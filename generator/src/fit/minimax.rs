//! The best polynomial with real coefficients, found at whatever accuracy that takes.

use rug::Float;

use crate::arithmetic::interval::Interval;
use crate::arithmetic::real;
use crate::arithmetic::show::show;
use crate::error::fail;
use crate::expression::Expression;
use crate::fit::remez::{self, Minimax};
use crate::model::Model;
use crate::model::basis::Basis;
use crate::model::problem::{Obstacle, Problem, Weight};
use crate::model::residual::Residual;

/// By how many bits the model must be more accurate than the minimax error.
const MARGIN: f64 = 23.0;
/// An error this many bits below the function counts as none, unless Taylor terms say otherwise.
const DEEP: f64 = 200.0;
/// No error is resolved more than this many bits below the function. An f64 could not state it.
const DEEPEST: f64 = 1100.0;

/// The minimax polynomial, and a model that is fine enough for it.
///
/// How fine that is depends on the answer, so this starts from a guess and goes round again if need
/// be.
pub fn solve(problem: Problem, basis: &Basis) -> Result<(Model, Minimax), Obstacle> {
    let degree = basis.degree() - basis.deflation;
    let forecast = Forecast::new(problem, degree);
    let (size, mut error) = (forecast.size, forecast.error());
    let half_width = problem.hi / 2.0 - problem.lo / 2.0;
    let offset = (problem.lo.midpoint(problem.hi) - basis.center).abs() / half_width;
    let ill_conditioning = degree as f64 * (1.5 + libm::log2(1.0 + offset));
    loop {
        let tolerance = error - MARGIN - 3.0;
        let model = Model::new(problem, degree, size, tolerance)?;
        let bits = size - tolerance + ill_conditioning + model.weight_range().min(4096.0) + 12.0;
        let attempt = |bits| remez::exchange(problem, &model, basis, real::precision(bits));
        let mut ideal = match attempt(bits).or_else(|_| attempt(2.0 * bits + 64.0)) {
            Ok(ideal) => ideal,
            Err(x) => fail!(
                OutOfReach,
                "the exchange does not settle near x = {}, as happens when the monomials cannot \
                 follow the function; try --degree in place of --monomials, or a finer --partition",
                show(x)
            ),
        };
        let found = real::log2(&ideal.error);
        if found < tolerance + MARGIN {
            let is_resolved = found > tolerance + 2.0;
            let next = forecast.floored(if is_resolved { found } else { 2.0 * tolerance - size });
            if next < error {
                error = next;
                continue;
            }
            ideal.error = real::exact(0.0);
        }
        drop_needless_terms(&model, basis, &mut ideal);
        return Ok((model, ideal));
    }
}

/// Guesses about the minimax error. Every size here is a log2.
struct Forecast<'a> {
    problem: Problem<'a>,
    degree: usize,
    /// The size of the weighted function.
    size: f64,
    /// The size of a given weight.
    weight: f64,
}

impl<'a> Forecast<'a> {
    fn new(problem: Problem<'a>, degree: usize) -> Self {
        let span = problem.span();
        let greatest = |expression: &Expression| {
            let values = [0.003, 0.21, 0.47, 0.77, 0.997]
                .map(|at| expression.value(&span.near(at, 1e-4), 4.0));
            let sizes = values.iter().map(Interval::log2_min).filter(|size| size.is_finite());
            sizes.reduce(f64::max).unwrap_or(0.0)
        };
        let weight = match problem.weight {
            Weight::Given(weight) => greatest(weight),
            _ => 0.0,
        };
        let size = if problem.is_relative() { 0.0 } else { weight + greatest(problem.function) };
        Self { problem, degree, size, weight }
    }

    /// The error to expect from the first Taylor terms left out: by their values at the middle, and
    /// by their bounds over the piece. There is none if something is singular.
    fn estimates(&self, precision: u32) -> Option<[f64; 2]> {
        let span = self.problem.span();
        let jet =
            self.problem.function.expand(&span.near(0.5, 0.004), &span, self.degree + 3, precision);
        let weight = if self.problem.is_relative() { -jet.at[0].log2_max() } else { self.weight };
        // A term c·zᵏ on a piece of width w is within 2c·(w/4)ᵏ of a polynomial of lower degree.
        let estimate = |series: &[Interval], magnitude: fn(&Interval) -> f64| {
            let terms = series.iter().enumerate().skip(self.degree + 1).take(2);
            let sizes = terms.map(|(k, c)| magnitude(c) + k as f64 * (span.log2_width() - 2.0));
            sizes.fold(f64::NEG_INFINITY, f64::max) + weight + 1.0
        };
        (jet.terms > 1).then(|| {
            [estimate(&jet.at, Interval::log2_min), estimate(&jet.over, Interval::log2_max)]
        })
    }

    fn error(&self) -> f64 {
        let guess = match self.estimates(127) {
            // Polynomials converge slowly on what is singular.
            None => self.size - 10.0,
            Some([middle, worst]) if middle.is_finite() && middle >= worst - 10.0 => middle,
            // The middle may be much flatter than the rest.
            Some([middle, worst]) => {
                (middle - 3.0).max(worst.min(self.size) - 64.0).max(self.size - DEEP)
            }
        };
        guess.max(self.size - DEEPEST).min(self.size - 6.0)
    }

    /// Raises `error` to the least that is worth resolving. Below that the function is a
    /// polynomial, perhaps in disguise.
    fn floored(&self, error: f64) -> f64 {
        let deep = self.size - DEEP;
        if error >= deep {
            return error;
        }
        error.max(match self.estimates(1279) {
            Some([middle, _]) if middle.is_finite() => {
                (middle - 32.0).clamp(self.size - DEEPEST, deep)
            }
            _ => deep,
        })
    }
}

/// Zeroes the terms that only hold the exchange's noise: those of the wrong parity for a symmetric
/// function, and those that a polynomial lacks.
fn drop_needless_terms(model: &Model, basis: &Basis, ideal: &mut Minimax) {
    let precision = ideal.precision();
    let mut sizes = vec![f64::NEG_INFINITY; basis.monomials.len()];
    for sample in &ideal.reference {
        let (weight, z) = sample.log2_weight_and_distance(basis.center);
        for (size, &j) in sizes.iter_mut().zip(&basis.monomials) {
            *size = size.max(weight + (j - basis.deflation) as f64 * z);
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
        let needless: Vec<_> =
            basis.monomials.iter().zip(&sizes).filter(|&term| is_needless(term)).collect();
        let mut fewer = ideal.coefficients.clone();
        needless.iter().for_each(|&(&j, _)| fewer[j] = Float::new(precision));
        if !needless.is_empty()
            && Residual::new(model, basis, &fewer, precision).sampled_maximum() <= allowed
        {
            ideal.coefficients = fewer;
        }
    }
}
