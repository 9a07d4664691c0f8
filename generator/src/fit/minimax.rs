//! The best polynomial with real coefficients, found at whatever accuracy that takes.

use rug::Float;

use crate::arithmetic::interval::Interval;
use crate::arithmetic::real;
use crate::arithmetic::show::show;
use crate::arithmetic::size::Size;
use crate::error::fail;
use crate::expression::Expression;
use crate::fit::remez::{self, Minimax};
use crate::model::basis::Basis;
use crate::model::problem::{Obstacle, Problem, Weight};
use crate::model::residual::Residual;
use crate::model::{MAX_WEIGHT_RANGE, Model, TOLERANCE_BITS};

/// By how many bits the model must be more accurate than the minimax error. A guess at that error
/// may be three bits too high.
const MARGIN: f64 = TOLERANCE_BITS - 3.0;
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
    let degree = basis.degree() - basis.deflation;
    let forecast = Forecast::new(problem, degree);
    let (size, mut error) = (forecast.size, forecast.error());
    let half_width = problem.hi / 2.0 - problem.lo / 2.0;
    let offset = (problem.lo.midpoint(problem.hi) - basis.center).abs() / half_width;
    // Powers of z cancel by about 1 + √2 a degree on a centred piece, and by more on another.
    let ill_conditioning = degree as f64 * (1.5 + libm::log2(1.0 + offset));
    loop {
        let tolerance = error >> TOLERANCE_BITS;
        let model = Model::new(problem, degree, size, tolerance)?;
        let bits = size.bits_above(tolerance)
            + ill_conditioning
            + model.weight_range().min(MAX_WEIGHT_RANGE)
            + GUARD_BITS;
        let attempt = |bits| remez::exchange(problem, &model, basis, real::precision(bits));
        let mut ideal = match attempt(bits).or_else(|_| attempt(2.0 * bits + 64.0)) {
            Ok(ideal) => ideal,
            Err(x) if basis.is_full() => fail!(
                OutOfReach,
                "the exchange does not settle near x = {}; try a lower degree, or cut the domain \
                 there",
                show(x)
            ),
            Err(x) => fail!(
                OutOfReach,
                "the exchange does not settle near x = {}, as happens when the monomials cannot \
                 follow the function; try --degree in place of --monomials, or a finer --partition",
                show(x)
            ),
        };
        let found = Size::of(&ideal.error);
        if found < tolerance << MARGIN {
            let next = forecast.floored(next_guess(found, tolerance, size));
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
            let values = [0.003, 0.21, 0.47, 0.77, 0.997]
                .map(|at| expression.value(&span.near(at, 1e-4), 4.0));
            let sizes = values.iter().map(Interval::min_size).filter(|size| size.is_regular());
            sizes.reduce(Size::max).unwrap_or(Size::ONE)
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

    fn error(&self) -> Size {
        let guess = match self.estimates(127) {
            // Polynomials converge slowly on what is singular.
            None => self.size >> 10.0,
            // Bounds over a piece are loose, so one within a thousandfold agrees with the middle.
            Some([middle, worst]) if middle.is_regular() && middle >= worst >> 10.0 => middle,
            // The middle may be much flatter than the rest, and a word more of precision is cheap.
            Some([middle, worst]) => {
                (middle >> 3.0).max(worst.min(self.size) >> 64.0).max(self.size >> DEEP)
            }
        };
        // Taylor terms that large say little, and even a constant usually does better.
        guess.max(self.size >> DEEPEST).min(self.size >> 6.0)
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
            j % 2 == parity && *size * Size::of(&ideal.coefficients[j]) < small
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
