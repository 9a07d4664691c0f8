//! The best polynomial or quotient with real coefficients, found at whatever accuracy that takes.

use rug::{Assign, Float};

use crate::arithmetic::interval::Interval;
use crate::arithmetic::real;
use crate::arithmetic::show::show;
use crate::arithmetic::size::Size;
use crate::error::{Error, fail};
use crate::expression::Expression;
use crate::fit::rational;
use crate::fit::remez::{self, Failure, Minimax};
use crate::model::basis::Basis;
use crate::model::problem::{Obstacle, Problem, Weight};
use crate::model::residual::Residual;
use crate::model::{MAX_WEIGHT_RANGE, Model, TOLERANCE_BITS};

/// By how many bits the model must be more accurate than the minimax error. A guess at that error
/// may be three bits too high.
const MARGIN: f64 = TOLERANCE_BITS - 3.0;
/// The search for a quotient makes do with this many bits fewer, for its rounds are dearer.
const SPARED_BITS: f64 = 8.0;
/// Working precision for the exchange, beyond what is known to cancel.
const GUARD_BITS: f64 = 12.0;
/// An error this many bits below the function counts as none, unless Taylor terms say otherwise.
pub const DEEP: f64 = 200.0;
/// No error is resolved more than this many bits below the function. An f64 could not state it.
const DEEPEST: f64 = 1100.0;

/// The minimax polynomial, and a model that is fine enough for it.
///
/// How fine that is depends on the answer, so this starts from a guess and goes round again if need
/// be.
pub fn solve(problem: Problem, basis: &Basis) -> Result<(Model, Minimax), Obstacle> {
    let degree = basis.total_degree();
    let forecast = Forecast::new(problem, degree);
    let lesser_degree = basis.denominator.last().map_or(0, |&n| n.min(basis.degree()));
    let (size, mut error) = (forecast.size, forecast.error(lesser_degree));
    let spared = if basis.denominator.is_empty() { 0.0 } else { SPARED_BITS };
    let mut earlier = None;
    let half_width = problem.hi / 2.0 - problem.lo / 2.0;
    let offset = (problem.lo.midpoint(problem.hi) - basis.center).abs() / half_width;
    // Powers of z cancel by about 1 + √2 a degree on a centred piece, and by more on another.
    let ill_conditioning = degree as f64 * (1.5 + libm::log2(1.0 + offset));
    loop {
        let tolerance = error >> (TOLERANCE_BITS - spared);
        let model = Model::new(problem, degree, size, tolerance)?;
        let bits = size.bits_above(tolerance)
            + ill_conditioning
            + model.weight_range().min(MAX_WEIGHT_RANGE)
            + GUARD_BITS;
        let attempt =
            |bits| exchange(problem, &model, basis, real::precision(bits), earlier.as_ref());
        let outcome = match basis.denominator.is_empty() {
            true => attempt(bits).or_else(|_| attempt(2.0 * bits + 64.0)),
            // P is all but f·Q already at lower degrees, which costs as many bits again.
            false => attempt(bits + size.bits_above(error)),
        };
        let mut ideal = outcome.or_else(|failure| explain(failure, problem, basis))?;
        let found = Size::of(&ideal.error);
        if found < tolerance << (MARGIN - spared) {
            let next = forecast.floored(next_guess(found, tolerance, size));
            if next < error {
                (error, earlier) = (next, Some(ideal));
                continue;
            }
            ideal.error = real::exact(0.0);
        }
        if basis.denominator.is_empty() {
            drop_needless_terms(&model, basis, &mut ideal);
        } else if ideal.error.is_zero() {
            ideal = in_lowest_terms(problem, &model, basis, ideal);
        }
        return Ok((model, ideal));
    }
}

/// The best on a given model. A search for a quotient starts from any `earlier` answer.
pub fn exchange(
    problem: Problem,
    model: &Model,
    basis: &Basis,
    precision: u32,
    earlier: Option<&Minimax>,
) -> Result<Minimax, Failure> {
    let mut ideal = match basis.denominator.is_empty() {
        true => remez::exchange(problem, model, basis, precision),
        false => rational::exchange(problem, model, basis, precision, earlier),
    }?;
    ideal.pad([basis.degree() + 1, basis.denominator.last().map_or(0, |top| top + 1)]);
    basis.given().for_each(|(j, value)| ideal.quotient[0][j].assign(value));
    Ok(ideal)
}

fn explain(failure: Failure, problem: Problem, basis: &Basis) -> Result<Minimax, Error> {
    let (lo, hi) = (show(problem.lo), show(problem.hi));
    let x = match failure {
        Failure::Unsettled(x) => x,
        Failure::Overdetermined => fail!(
            Request,
            "no coefficients on [{lo}, {hi}] have all the values that --fix and --exact-at ask for; \
             allow more powers, or ask for fewer values"
        ),
        Failure::Exhausted => fail!(
            Limit,
            "the search for a quotient on [{lo}, {hi}] is past the limit on its work; lower the \
             degrees, or use a finer --partition"
        ),
    };
    let cause = if !basis.denominator.is_empty() {
        ", where the best quotients have a pole on the domain or all but on it; try lower degrees, \
         or cut the domain there"
    } else if basis.is_full() {
        "; try a lower degree, or cut the domain there"
    } else {
        ", as happens when the monomials cannot follow the function; try --degree in place of \
         --monomials, or a finer --partition"
    };
    fail!(OutOfReach, "the exchange does not settle near x = {}{cause}", show(x))
}

/// Rids a quotient that has no error of any factor that its two sides share, and of any term that
/// only holds noise.
fn in_lowest_terms(problem: Problem, model: &Model, basis: &Basis, mut ideal: Minimax) -> Minimax {
    let (mut lower, lost) = (basis.clone(), model.tolerance << (MARGIN - SPARED_BITS));
    while lower.drop_tops() {
        match exchange(problem, model, &lower, ideal.precision(), None) {
            Ok(simpler) if Size::of(&simpler.error) < lost => {
                ideal = Minimax { error: real::exact(0.0), ..simpler }
            }
            _ => break,
        }
    }
    let reach =
        Size::greatest(ideal.reference.iter().map(|at| at.weight_and_distance(basis.center).1));
    for side in &mut ideal.quotient {
        let terms = Vec::from_iter(reach.terms(side));
        let noise = Size::greatest(terms.iter().copied()) >> (DEEP - TOLERANCE_BITS);
        side.iter_mut().zip(terms).filter(|(_, term)| *term < noise).for_each(|(c, _)| c.assign(0));
    }
    ideal
}

/// The error to make the next model for, after one of this `tolerance` showed `found`. An error that
/// is lost in the model's own is sought with twice the bits.
pub fn next_guess(found: Size, tolerance: Size, size: Size) -> Size {
    if found > tolerance << 2.0 { found } else { tolerance.pow(2) / size }
}

/// The size of the weighted function.
pub fn size(problem: Problem) -> Size {
    Forecast::new(problem, 0).size
}

/// Guesses about the minimax error.
struct Forecast<'a> {
    problem: Problem<'a>,
    degree: usize,
    /// The size of the weighted function.
    size: Size,
    /// The size of a given weight.
    weight: Size,
}

impl<'a> Forecast<'a> {
    fn new(problem: Problem<'a>, degree: usize) -> Self {
        let span = problem.span();
        let greatest = |expression: &Expression| {
            let size_at = |x: &Float| {
                Some(expression.value(x, 4.0).min_size()).filter(|size| size.is_regular())
            };
            let inner = [0.003, 0.21, 0.47, 0.77, 0.997].map(|at| span.near(at, 1e-4));
            let inner = inner.iter().filter_map(size_at).reduce(Size::max).unwrap_or(Size::ONE);
            // On a long piece, those points may all lie in a tail.
            let shortest = real::simplest(&span.lo, &span.hi);
            let is_peak = |size: &Size| *size > inner << 32.0;
            [&span.lo, &span.hi, &shortest]
                .into_iter()
                .filter_map(size_at)
                .filter(is_peak)
                .fold(inner, Size::max)
        };
        let weight = match problem.weight {
            Weight::Given(weight) => greatest(weight),
            _ => Size::ONE,
        };
        let size =
            if problem.is_relative() { Size::ONE } else { weight * greatest(problem.function) };
        Self { problem, degree, size, weight }
    }

    /// The error to expect from the first Taylor terms left out: by their values at the middle, and
    /// by their bounds over the piece. There is none if something is singular.
    fn estimates(&self, precision: u32) -> Option<[Size; 2]> {
        let span = self.problem.span();
        let jet =
            self.problem.function.expand(&span.near(0.5, 0.004), &span, self.degree + 3, precision);
        let weight =
            if self.problem.is_relative() { Size::ONE / jet.at[0].max_size() } else { self.weight };
        // A term c·zᵏ on a piece of width w is within 2c·(w/4)ᵏ of a polynomial of lower degree.
        let estimate = |series: &[Interval], magnitude: fn(&Interval) -> Size| {
            let terms = series.iter().enumerate().skip(self.degree + 1).take(2);
            let sizes = terms.map(|(k, c)| magnitude(c) * (span.width_size() >> 2.0).pow(k));
            (Size::greatest(sizes) * weight) << 1.0
        };
        (jet.terms > 1).then(|| {
            [estimate(&jet.at, Interval::min_size), estimate(&jet.over, Interval::max_size)]
        })
    }

    /// A quotient beats the polynomial with as many coefficients, by more the higher its lesser degree.
    fn error(&self, lesser_degree: usize) -> Size {
        let mut lead = 1.5 * lesser_degree as f64;
        let guess = match self.estimates(127) {
            // Polynomials converge slowly on what is singular.
            None => {
                lead = lead.sqrt();
                self.size >> 10.0
            }
            // Bounds over a piece are loose, so one within a thousandfold agrees with the middle.
            Some([middle, worst]) if middle.is_regular() && middle >= worst >> 10.0 => middle,
            // The middle may be much flatter than the rest, and a word more of precision is cheap.
            Some([middle, worst]) => {
                (middle >> 3.0).max(worst.min(self.size) >> 64.0).max(self.size >> DEEP)
            }
        };
        // Taylor terms that large say little, and even a constant usually does better.
        guess.max(self.size >> DEEPEST).min(self.size >> 6.0) >> lead
    }

    /// Raises `error` to the least that is worth resolving. Below that the function is a
    /// polynomial, perhaps in disguise.
    fn floored(&self, error: Size) -> Size {
        let deep = self.size >> DEEP;
        if error >= deep {
            return error;
        }
        error.max(match self.estimates(1279) {
            Some([middle, _]) if middle.is_regular() => {
                // Half a word of room, in case the terms overstate the error.
                (middle >> 32.0).max(self.size >> DEEPEST).min(deep)
            }
            _ => deep,
        })
    }
}

/// Zeroes the terms that only hold the exchange's noise: those of the wrong parity for a symmetric
/// function, and those that a polynomial lacks.
fn drop_needless_terms(model: &Model, basis: &Basis, ideal: &mut Minimax) {
    let precision = ideal.precision();
    let mut sizes = vec![Size::ZERO; basis.monomials.len()];
    for sample in &ideal.reference {
        let (weight, z) = sample.weight_and_distance(basis.center);
        for (size, &j) in sizes.iter_mut().zip(&basis.monomials) {
            *size = size.max(weight * z.pow(j - basis.deflation));
        }
    }
    // The exchange levels the error to 25 bits, which fixes the polynomial to half as many. Its
    // coefficients magnify that by up to 1 + √2 a degree.
    let noise = (Size::of(&ideal.error) >> 12.0).max(model.tolerance);
    let small = noise << (1.3 * basis.degree() as f64);
    // A few tolerances, since an error that counts as none is only known to be below that.
    let allowed = ideal.error.clone() * (1.0 + 1e-6) + (model.tolerance.to_float() << 4);
    for parity in 0..2 {
        let is_needless = |(&j, size): (&usize, &Size)| {
            j % 2 == parity && !basis.is_fixed(j) && *size * Size::of(&ideal.quotient[0][j]) < small
        };
        let needless: Vec<_> =
            basis.monomials.iter().zip(&sizes).filter(|&term| is_needless(term)).collect();
        let mut fewer = ideal.quotient[0].clone();
        needless.iter().for_each(|&(&j, _)| fewer[j] = Float::new(precision));
        if !needless.is_empty()
            && Residual::new(model, basis, &fewer, precision).sampled_maximum() <= allowed
        {
            ideal.quotient[0] = fewer;
        }
    }
}
