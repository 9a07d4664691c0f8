//! The true function on a stretch of arguments, and the error of a path against it.

use crate::arithmetic::interval::Interval;
use crate::arithmetic::real;
use crate::arithmetic::size::Size;
use crate::error::{Result, fail};
use crate::expression::Expression;
use crate::model::problem::{Problem, Weight};
use crate::options::FloatType;
use crate::program::code::Program;
use crate::program::prover::analysis::{Analysis, per_ulp};
use crate::program::prover::curve::Curve;
use crate::program::prover::ideal::{Algebra, Scaled};
use crate::program::prover::line::taylor::{Frame, Taylor};
use crate::program::prover::magnitude::Magnitude;
use crate::program::prover::path::Path;
use crate::program::prover::range::Range;
use crate::program::prover::rounding::{Roundings, Slip, Span};
use crate::program::prover::truth::{Demand, Part, Root, Truth};

/// The bits beyond the type's to which the function is known, and to which ideal values are.
const TRUTH_BITS: u32 = 13;
const IDEAL_BITS: u32 = 24;
/// The bits to which gains are known.
const GAIN_BITS: u32 = 24;
/// The degree that models are first tried for.
const DEGREE: usize = 9;

/// From `lo` to `hi`, the function is a polynomial in (x − `origin`)·`scale`, times its root's factor.
pub struct Patch {
    pub lo: f64,
    pub hi: f64,
    origin: Taylor,
    scale: Taylor,
    coefficients: Vec<Taylor>,
    root: Option<Root>,
    /// Beyond [`TRUTH_BITS`] and [`IDEAL_BITS`].
    extra_bits: u32,
}

impl Patch {
    fn constant([lo, hi]: [f64; 2], value: &Interval) -> Self {
        let [origin, scale] = [0.0, 1.0].map(|x| Taylor::number(x, 0));
        let coefficients = vec![Taylor::enclosing(value)];
        Self { lo, hi, origin, scale, coefficients, root: None, extra_bits: 0 }
    }

    /// One interval for all of the function's values, of which those that overflow are made alike.
    pub fn rough(function: &Expression, span: [f64; 2], float_type: FloatType) -> Self {
        let arguments = Interval::new(53, span[0], span[1]);
        let mut value = function.expand(&arguments.lo, &arguments, 1, 191).over.swap_remove(0);
        let top = real::power_of_two(float_type.overflow_exponent());
        for end in [&mut value.lo, &mut value.hi] {
            if *end.as_abs() > top {
                *end = top.clone().copysign(end);
            }
        }
        Self::constant(span, &value)
    }

    /// Patches that cover `span`, from a model on `around`, which holds it.
    pub fn covering(
        function: &Expression,
        span: [f64; 2],
        around: [f64; 2],
        float_type: FloatType,
        extra_bits: u32,
    ) -> Result<Vec<Self>> {
        let problem =
            Problem { function, weight: &Weight::Reciprocal, lo: around[0], hi: around[1] };
        let tolerance = Size::ONE >> f64::from(float_type.bits() + TRUTH_BITS + extra_bits);
        let truth =
            Truth::new(problem, Demand { float_type, degree: DEGREE, size: Size::ONE, tolerance })?;
        if !truth.is_proved() {
            fail!(
                Singular,
                "{} has a singular point from {:e} to {:e}; write it without one",
                function.text,
                span[0],
                span[1]
            );
        }
        let mut patches = Vec::new();
        for part in &truth.parts {
            match part {
                Part::Point { x, value } => patches.push(Self::constant([*x, *x], value)),
                Part::Range { root, model, .. } => patches.extend(model.cells.iter().map(|cell| {
                    let [lo, hi] = cell.numbers(float_type);
                    let point = |x| Interval::point(cell.origin.prec().max(127), x);
                    Self {
                        lo,
                        hi,
                        origin: Taylor::enclosing(&point(&cell.origin)),
                        scale: Taylor::enclosing(
                            &(&Interval::integer(127, 1) / &point(&cell.radius)),
                        ),
                        coefficients: cell.function.iter().map(Taylor::enclosing).collect(),
                        root: *root,
                        extra_bits,
                    }
                })),
            }
        }
        patches.retain_mut(|patch| {
            (patch.lo, patch.hi) = (patch.lo.max(span[0]), patch.hi.min(span[1]));
            patch.lo <= patch.hi
        });
        Ok(patches)
    }

    /// The function on a part of this patch.
    pub fn on<'a>(&self, program: &'a Program, [lo, hi]: [f64; 2]) -> Local<'a> {
        let frame = frame(program, [lo, hi], self.extra_bits);
        let x = frame.argument();
        let t = frame.times(&frame.subtract(&x, &self.origin), &self.scale);
        let horner = |sum: Taylor, c: &Taylor| frame.add(&frame.times(&sum, &t), c);
        let mut function = self.coefficients.iter().rev().fold(frame.number(0.0), horner);
        if let Some(root) = self.root {
            let factor = frame.subtract(&x, &frame.number(root.x));
            function = (0..root.order).fold(function, |f, _| frame.times(&f, &factor));
        }
        let exponent = function.least().map_or(i32::MIN, |(exponent, _)| exponent);
        Local { program, per_ulp: per_ulp(program.float_type, exponent), frame, function }
    }
}

pub fn frame(program: &Program, [lo, hi]: [f64; 2], extra_bits: u32) -> Frame {
    Frame::new(lo, hi, program.float_type.bits() + IDEAL_BITS + extra_bits)
}

/// The function on one span.
pub struct Local<'a> {
    program: &'a Program,
    pub frame: Frame,
    pub function: Taylor,
    per_ulp: Magnitude,
}

impl Local<'_> {
    /// By how many ULP the function may vary.
    pub fn spread(&self) -> Magnitude {
        self.function.spread() * self.per_ulp
    }

    /// Bounds the error in ULP of any result in `range`. An infinite result, and a true value that
    /// overflows, both count as the first power of two that does.
    pub fn error_of(&self, range: Range) -> Magnitude {
        let Range::Floats(lo, hi) = range else { return Magnitude::INFINITE };
        let top = self.program.float_type.overflow_exponent();
        let error = |y: f64| {
            let overflows = |(exponent, is_negative)| exponent >= top && is_negative == (y < 0.0);
            let y = match y.is_finite() {
                true => self.frame.number(y),
                false if self.function.least().is_some_and(overflows) => return Magnitude::ZERO,
                false => Taylor::number(y.signum(), top),
            };
            self.frame.subtract(&y, &self.function).most() * self.per_ulp
        };
        error(lo).max(error(hi))
    }

    /// Bounds the error in ULP of `path`, whose span this is, from its roundings.
    pub fn error_along(&self, path: Path) -> Magnitude {
        let Some(Effects { span, result, ideals, gains, slips }) =
            Effects::new(self.program, &self.frame, &path)
        else {
            return Magnitude::INFINITE;
        };
        let ends = [self.function.curve(), self.frame.subtract(&result, &self.function).curve()];
        Analysis::from_curves(self.program, path, [ideals, gains], ends)
            .errors_of(&slips, &span)
            .ulp
    }
}

/// A path's ideal values on its own span, and the gains of its steps.
pub struct Effects {
    pub span: Span,
    pub result: Taylor,
    pub ideals: Vec<Scaled<Curve>>,
    pub gains: Vec<Scaled<Curve>>,
    slips: Vec<Slip>,
}

impl Effects {
    /// There are none if a step may overflow, or is not a number.
    pub fn new(program: &Program, frame: &Frame, path: &Path) -> Option<Self> {
        let one = Magnitude::power_of_two(0);
        let (&Path { lo, hi, .. }, ends) = (path, [-1.0, 1.0]);
        let span = Span { lo, hi, ends, distance: one, nearness: one, is_thorough: true };
        let mut values = frame.values(path);
        if values.iter().any(|value| value.most() == Magnitude::INFINITE) {
            return None;
        }
        let ideals = Vec::from_iter(values.iter().map(Taylor::curve));
        let roundings = Roundings::new(path, program.fusing, &ideals, &span)?;
        let is_exact = Vec::from_iter((0..values.len()).map(|place| roundings.is_exact(place)));
        let gains = frame.clone().with_bits(GAIN_BITS).gains(path, &values, &is_exact);
        let gains = gains.iter().map(Taylor::curve).collect();
        Some(Self { span, result: values.pop()?, ideals, gains, slips: roundings.slips })
    }

    /// What all the roundings of `path` but its last can do to its result, on a part of its span.
    pub fn before_last(&self, program: &Program, path: &Path, span: &Span) -> Magnitude {
        let Some(roundings) = Roundings::new(path, program.fusing, &self.ideals, span) else {
            return Magnitude::INFINITE;
        };
        let is_last = |slip: &Slip| slip.is_final && slip.place == path.steps.len() - 1;
        roundings.slips.iter().filter(|slip| !is_last(slip)).fold(Magnitude::ZERO, |sum, slip| {
            let gain = self.gains[slip.place].rest.most(span.ends);
            sum + gain * slip.scaled.max(slip.floor).min(slip.ceiling)
        })
    }
}
