//! Guesses at an error, since how fine a model has to be depends on what it will show.

use rug::Float;

use crate::arithmetic::interval::Interval;
use crate::arithmetic::real;
use crate::arithmetic::size::Size;
use crate::expression::Expression;
use crate::model::problem::{Problem, Weight};

/// A model still serves if its guess was this many bits too high.
pub const LEEWAY: f64 = 3.0;
/// An error this many bits below the function counts as none, unless Taylor terms say otherwise.
pub const DEEP: f64 = 200.0;
/// No error is resolved more than this many bits below the function. An f64 could not state it.
const DEEPEST: f64 = 1100.0;

/// The next guess, if a model of this `tolerance` showed an error too far below the last. One that
/// is lost in the model's own is sought with twice the bits below the function's `size`.
pub fn lower_guess(last: Size, found: Size, tolerance: Size, size: Size) -> Option<Size> {
    let next = if found > tolerance << 2.0 { found } else { tolerance.pow(2) / size };
    (found < last >> LEEWAY).then_some(next)
}

/// Guesses about the minimax error.
pub struct Forecast<'a> {
    problem: Problem<'a>,
    degree: usize,
    /// The size of the weighted function.
    pub size: Size,
    /// The size of a given weight.
    weight: Size,
}

impl<'a> Forecast<'a> {
    pub fn new(problem: Problem<'a>, degree: usize) -> Self {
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
    pub fn error(&self, lesser_degree: usize) -> Size {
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
    pub fn floored(&self, error: Size) -> Size {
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
