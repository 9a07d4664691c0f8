//! A design's rows: where each lies, its polynomial, and the proof of the code that reads it.

use crate::arithmetic::size::Size;
use crate::arithmetic::{real, series};
use crate::error::{Result, fail};
use crate::expression::Expression;
use crate::fit::extent::Extent;
use crate::fit::fitter::Fitter;
use crate::fit::form::Form;
use crate::fit::shape::Shape;
use crate::kernel::density::TERMS;
use crate::kernel::design::Design;
use crate::kernel::evaluation::INDEX_BITS;
use crate::kernel::subject::Subject;
use crate::model::problem::{Problem, Weight};
use crate::options::Center;
use crate::program::code::{Fusing, Op, Program};
use crate::program::prover::range::last_true;
use crate::program::prover::truth::{Demand, Truth};
use crate::program::prover::{Bound, Proof, Unit};

/// Terms past the degree that a row's function is expanded to.
const SPARE_TERMS: usize = 9;
/// Far more than the bits to which that expansion is known.
const PRECISION: u32 = 255;
/// By how many bits the function is known better than the error that is allowed.
const MODEL_BITS: f64 = 9.0;
/// A constant term may be moved by so many bits less than its last.
const NUDGE_BITS: u32 = 8;
const TIGHTNESS: f64 = 1.01;

/// The arguments from `lo` to `hi`, after folding, which the code sends to one row.
pub struct Row {
    pub index: usize,
    pub lo: f64,
    pub hi: f64,
    pub center: f64,
    scale: f64,
    pub half_width: f64,
}

/// The rows in order of their arguments, found by running the code that picks them.
pub fn rows(subject: &Subject, design: &Design) -> Vec<Row> {
    let float_type = subject.float_type;
    let mut program = Program::new(float_type, Fusing::Never, Vec::new());
    let place = design.layout.place(&mut program, Program::ARGUMENT);
    let index = program.with_integer(Op::AndBits, place.index, (1 << INDEX_BITS) - 1);
    let run = |rank: i64| program.ranges(float_type.at_rank(rank), float_type.at_rank(rank));
    let (mut rows, mut first) = (Vec::new(), float_type.rank(subject.live[0]));
    for zone in &design.layout.0 {
        let end = float_type.rank(zone.hi) - i64::from(zone.hi < subject.live[1]);
        while first <= end {
            let values = run(first);
            let last = last_true(first, end, |rank| run(rank)[index.0] == values[index.0]);
            let [center, scale] = [place.center, place.scale]
                .map(|value| values[value.0].float().expect("a point gives a point"));
            rows.push(Row {
                index: values[index.0].integer().expect("a point gives a point") as usize,
                lo: float_type.at_rank(first),
                hi: float_type.at_rank(last),
                center,
                scale: if design.is_scaled { scale } else { 1.0 },
                half_width: zone.half_width(center),
            });
            first = last + 1;
        }
    }
    rows
}

impl Row {
    pub fn middle(&self) -> f64 {
        self.lo.midpoint(self.hi)
    }

    /// The coefficients of what the row holds, times 2^`lift`, if they can be found.
    pub fn fit(&self, subject: &Subject, design: &Design, lift: i32) -> Option<Vec<f64>> {
        let form =
            Form { float_type: subject.float_type, constant_term: design.shape.constant_term };
        let length = design.shape.degree + 1;
        if self.lo == self.hi {
            let mut values = vec![real::exact(0.0); length];
            values[0] = subject.local(self.lo, 0.0, 1)?.coefficients.swap_remove(0) << lift;
            return Some(form.nearest(&values).coefficients);
        }
        // A Taylor polynomial stands in for the function. It has a value at a zero, and past the domain.
        let local = subject.local(
            self.middle(),
            (self.hi - self.lo) / 2.0,
            TERMS.min(length + SPARE_TERMS),
        )?;
        let is_faint = Size::of(&local.coefficients[0]) < subject.floor(self.middle());
        let shift = libm::ilogb(self.scale);
        let terms = series::recentred(&local.coefficients, local.origin, self.center, PRECISION);
        let scaled = terms.into_iter().zip(0..).map(|(c, power)| c.lo << (lift - power * shift));
        let mut terms = Vec::from_iter(scaled);
        let is_at_zero =
            self.center == 0.0 && subject.zero_at(0.0).is_some_and(|zero| zero.x == 0.0);
        if is_at_zero && lift > 0 && design.is_packed() {
            // The constant term is often a machine number. Its rounding error would then be so small
            // that the product with a tiny x underflows, which is slow.
            let nudge = terms[0].clone() >> (subject.float_type.bits() + NUDGE_BITS);
            terms[0] += nudge;
        }
        let function = Expression::polynomial(terms.into_iter());
        let weight = if is_faint { Weight::One } else { Weight::Reciprocal };
        // A sliver of a row would leave the high powers to chance.
        let least = self.half_width / 4.0;
        let [from, to] = [(self.lo - self.center).min(-least), (self.hi - self.center).max(least)];
        let extent = Extent::new(from * self.scale, to * self.scale);
        let fitter = Fitter { function, weight, form, center: Center::Zero };
        Some(
            fitter
                .fit(&extent, &Shape { monomials: (0..length).collect(), ..Shape::default() })
                .ok()?
                .coefficients,
        )
    }

    /// The worst that any of `programs` does on the arguments that fold into this row.
    pub fn prove(
        &self,
        subject: &Subject,
        programs: &[Program],
        degree: usize,
        max_ulp: f64,
    ) -> Result<Bound> {
        let (float_type, [first, last]) = (subject.float_type, subject.live);
        let tolerance =
            Size::of(&real::exact(max_ulp.min(1e4))) >> (f64::from(float_type.bits()) + MODEL_BITS);
        let demand = Demand { float_type, degree, size: Size::ONE, tolerance };
        // The end rows also serve the arguments at which the function is negligible.
        let (mut ranges, [least, most]) = (vec![([self.lo, self.hi], false)], subject.folded);
        ranges.extend((self.lo == first && least < first).then_some(([least, first], true)));
        ranges.extend((self.hi == last && last < most).then_some(([last, most], true)));
        if subject.parity.is_some() {
            let mirrored = |([lo, hi], is_negligible): ([f64; 2], _)| ([-hi, -lo], is_negligible);
            ranges.extend(ranges.clone().into_iter().map(mirrored));
        }
        let mut worst = Bound { error: 0.0, lo: self.lo, hi: self.hi };
        for ([lo, hi], is_negligible) in ranges {
            let (lo, hi) = (lo.max(subject.domain[0]) + 0.0, hi.min(subject.domain[1]) + 0.0);
            if lo > hi {
                continue;
            }
            let problem =
                Problem { function: &subject.function, weight: &Weight::Reciprocal, lo, hi };
            let truth = if is_negligible && lo < hi {
                Truth::negligible(problem, float_type)?
            } else {
                Truth::new(problem, demand)?
            };
            if !truth.is_proved() {
                fail!(
                    Singular,
                    "{} has only a limit near x = {:?}, where no error can be proved; keep --domain away from it",
                    subject.function.text,
                    self.center
                );
            }
            for program in programs {
                let bound =
                    Proof::new(program, &truth, [lo, hi]).bound(Unit::Ulp, TIGHTNESS, max_ulp);
                worst = if bound.error > worst.error { bound } else { worst };
                if worst.error >= max_ulp {
                    return Ok(worst);
                }
            }
        }
        Ok(worst)
    }
}
