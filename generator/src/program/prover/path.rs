//! Cuts a range of arguments where a program's choices change.
//!
//! Between the cuts every index, comparison and sign is settled, and only arithmetic is left.

use crate::options::FloatType;
use crate::program::code::{Fusing, Kind, Op, Program, Value};
use crate::program::prover::range::{Range, last_true};

/// A range on which choices change more often than this gets no bound.
const MAX_PATHS: usize = 256;

/// An operation on earlier ones, by their places.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Arithmetic {
    Argument,
    Number(f64),
    Negate(usize),
    Convert(usize),
    Add(usize, usize),
    Subtract(usize, usize),
    Multiply(usize, usize),
    MultiplyAdd(usize, usize, usize),
    SumError(usize, usize, usize),
    ProductError(usize, usize, usize),
}

/// An operation before it is rounded: a product, plus up to two terms, less another.
#[derive(Default)]
pub struct Parts {
    pub factors: Option<[usize; 2]>,
    added: [Option<usize>; 2],
    pub subtracted: Option<usize>,
}

impl Parts {
    pub fn added(&self) -> impl Iterator<Item = usize> {
        self.added.into_iter().flatten()
    }

    /// The operands that are not factors.
    pub fn terms(&self) -> impl Iterator<Item = usize> {
        self.added().chain(self.subtracted)
    }
}

impl Arithmetic {
    pub fn parts(self) -> Parts {
        let (factors, added, subtracted) = match self {
            Self::Argument | Self::Number(_) => return Parts::default(),
            Self::Negate(a) => (None, [None, None], Some(a)),
            Self::Convert(a) => (None, [Some(a), None], None),
            Self::Add(a, b) => (None, [Some(a), Some(b)], None),
            Self::Subtract(a, b) => (None, [Some(a), None], Some(b)),
            Self::Multiply(a, b) => (Some([a, b]), [None, None], None),
            Self::MultiplyAdd(a, b, c) => (Some([a, b]), [Some(c), None], None),
            Self::SumError(a, b, c) => (None, [Some(a), Some(b)], Some(c)),
            Self::ProductError(a, b, c) => (Some([a, b]), [None, None], Some(c)),
        };
        Parts { factors, added, subtracted }
    }
}

/// What a program computes for the arguments from `lo` to `hi`. The result comes last.
pub struct Path {
    pub lo: f64,
    pub hi: f64,
    pub steps: Vec<(Arithmetic, FloatType)>,
}

impl Program {
    /// The paths that the arguments from `lo` to `hi` take, in order.
    pub fn paths(&self, lo: f64, hi: f64) -> Option<Vec<Path>> {
        let float_type = self.float_type;
        let path = |first: i64, last: i64| {
            let (lo, hi) = (float_type.at_rank(first), float_type.at_rank(last));
            // A range that holds one zero holds the other.
            let ranges = self.ranges(if first == 0 { -0.0 } else { lo }, hi);
            let path = Settling::run(self, &ranges);
            path.map(|steps| Path { lo, hi, steps })
        };
        let (mut first, end) = (float_type.rank(lo), float_type.rank(hi));
        let mut paths: Vec<Path> = Vec::new();
        for _ in 0..MAX_PATHS {
            let next = path(first, end)
                .or_else(|| path(first, last_true(first, end, |last| path(first, last).is_some())));
            let found = match next {
                Some(path) => vec![path],
                None if first == 0 => {
                    let zero = |x: f64| Settling::run(self, &self.ranges(x, x));
                    let zeros = [zero(-0.0)?, zero(0.0)?];
                    zeros.map(|steps| Path { lo: 0.0, hi: 0.0, steps }).into()
                }
                None => return None,
            };
            for path in found {
                first = float_type.rank(path.hi) + 1;
                match paths.last_mut() {
                    Some(last) if last.steps == path.steps => last.hi = path.hi,
                    _ => paths.push(path),
                }
            }
            if first > end {
                return Some(paths);
            }
        }
        None
    }
}

struct Settling<'a> {
    program: &'a Program,
    ranges: &'a [Range],
    held: Vec<bool>,
    /// Where each step of the program has gone.
    places: Vec<Option<usize>>,
    steps: Vec<(Arithmetic, FloatType)>,
}

impl Settling<'_> {
    /// The arithmetic that the result needs, unless that depends on a choice which is still open.
    fn run(program: &Program, ranges: &[Range]) -> Option<Vec<(Arithmetic, FloatType)>> {
        let (held, places) = (program.held_products(), vec![None; ranges.len()]);
        let mut settling = Settling { program, ranges, held, places, steps: Vec::new() };
        let result = settling.place(program.result())?;
        settling.steps.truncate(result + 1);
        Some(settling.steps)
    }

    fn place(&mut self, value: Value) -> Option<usize> {
        if self.places[value.0].is_none() {
            self.places[value.0] = Some(self.settle(value)?);
        }
        self.places[value.0]
    }

    /// The place of a term of a sum. The analysis allows for fusing only in a `MultiplyAdd`, so no
    /// other product may reach a sum where a compiler could fuse the two.
    fn term(&mut self, value: Value) -> Option<usize> {
        let place = self.place(value)?;
        let mut source = value;
        while self.program.step(source).op == Op::Negate {
            source = self.program.step(source).operands[0];
        }
        let is_loose = self.program.step(source).op == Op::Multiply && !self.held[source.0];
        (self.program.fusing != Fusing::Either || !is_loose).then_some(place)
    }

    fn settle(&mut self, value: Value) -> Option<usize> {
        let step = self.program.step(value);
        let Kind::Float(float_type) = step.kind else { return None };
        let range = |value: Value| self.ranges[value.0];
        let arithmetic = match (range(value).float(), step.op, &step.operands[..]) {
            (Some(number), ..) => Arithmetic::Number(number),
            (_, Op::Argument, _) => Arithmetic::Argument,
            (_, Op::Negate, &[a]) => Arithmetic::Negate(self.place(a)?),
            (_, Op::Convert, &[a]) => Arithmetic::Convert(self.place(a)?),
            (_, Op::Add, &[a, b]) => Arithmetic::Add(self.term(a)?, self.term(b)?),
            (_, Op::Subtract, &[a, b]) => Arithmetic::Subtract(self.term(a)?, self.term(b)?),
            (_, Op::Multiply, &[a, b]) => Arithmetic::Multiply(self.place(a)?, self.place(b)?),
            (_, Op::MultiplyAdd, &[a, b, c]) => {
                Arithmetic::MultiplyAdd(self.place(a)?, self.place(b)?, self.term(c)?)
            }
            (_, Op::SumError, &[a, b, sum]) => {
                self.is_rounded(sum, Op::Add, [a, b])?;
                Arithmetic::SumError(self.term(a)?, self.term(b)?, self.place(sum)?)
            }
            (_, Op::ProductError, &[a, b, product]) => {
                self.is_rounded(product, Op::Multiply, [a, b])?;
                Arithmetic::ProductError(self.place(a)?, self.place(b)?, self.place(product)?)
            }
            (_, Op::Abs | Op::FlipSign, &[a, ..]) => {
                if !range(step.operands[step.operands.len() - 1]).is_negative()? {
                    return self.place(a);
                }
                Arithmetic::Negate(self.place(a)?)
            }
            (_, Op::AtMost | Op::AtLeast, &[a, b]) => {
                let (Range::Floats(a_lo, a_hi), Range::Floats(b_lo, b_hi)) = (range(a), range(b))
                else {
                    return None;
                };
                let [lesser, greater] = match (a_hi <= b_lo, b_hi <= a_lo) {
                    (true, _) => [a, b],
                    (_, true) => [b, a],
                    _ => return None,
                };
                return self.place(if step.op == Op::AtMost { lesser } else { greater });
            }
            (_, Op::Select, &[condition, yes, no]) => {
                return self.place(if range(condition).integer()? == 1 { yes } else { no });
            }
            _ => return None,
        };
        self.steps.push((arithmetic, float_type));
        Some(self.steps.len() - 1)
    }

    /// The rule for a rounding error holds only beside the operation that made it.
    fn is_rounded(&self, value: Value, op: Op, operands: [Value; 2]) -> Option<()> {
        let step = self.program.step(value);
        (step.op == op && step.operands == operands).then_some(())
    }
}
