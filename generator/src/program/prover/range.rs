//! Runs a program on a whole range of arguments at once, in the machine's own arithmetic.
//!
//! Rounding to nearest is monotonic, so an operation on the ends of its operands' ranges gives the
//! ends of its own. On a single argument this is an interpreter.

use crate::options::FloatType;
use crate::program::code::{Fusing, Kind, Op, Program, Step};

/// Holds every value that a step can take.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Range {
    /// Never NaN. Here −0 is below +0.
    Floats(f64, f64),
    /// Also conditions, as 0 and 1, and the numbers of rows.
    Integers(u64, u64),
    Any,
}

use Range::{Any, Floats, Integers};

impl Range {
    pub fn float(self) -> Option<f64> {
        match self {
            Floats(lo, hi) if lo.to_bits() == hi.to_bits() => Some(lo),
            _ => None,
        }
    }

    pub fn integer(self) -> Option<u64> {
        match self {
            Integers(lo, hi) if lo == hi => Some(lo),
            _ => None,
        }
    }

    /// Whether the sign bit is set, if that is the same throughout.
    pub fn is_negative(self) -> Option<bool> {
        match self {
            Floats(lo, hi) if lo.is_sign_negative() == hi.is_sign_negative() => {
                Some(lo.is_sign_negative())
            }
            _ => None,
        }
    }

    fn around(values: impl IntoIterator<Item = f64>) -> Self {
        let (mut lo, mut hi) = (f64::INFINITY, f64::NEG_INFINITY);
        for value in values {
            if value.is_nan() {
                return Any;
            }
            lo = std::cmp::min_by(lo, value, f64::total_cmp);
            hi = std::cmp::max_by(hi, value, f64::total_cmp);
        }
        Floats(lo, hi)
    }

    /// 0·∞ and ∞ − ∞ can hide between the ends, so arithmetic takes only finite ranges.
    fn finite(self) -> Self {
        match self {
            Floats(lo, hi) if lo.is_finite() && hi.is_finite() => self,
            _ => Any,
        }
    }

    fn hull(self, other: Self) -> Self {
        match (self, other) {
            (Floats(a, b), Floats(c, d)) => Self::around([a, b, c, d]),
            (Integers(a, b), Integers(c, d)) => Integers(a.min(c), b.max(d)),
            _ => Any,
        }
    }

    fn condition(always: bool, never: bool) -> Self {
        Integers(always.into(), (!never).into())
    }
}

impl Program {
    /// The range of each step, for the arguments from `lo` to `hi`.
    pub fn ranges(&self, lo: f64, hi: f64) -> Vec<Range> {
        let mut ranges = Vec::with_capacity(self.steps.len());
        ranges.push(Range::around([lo, hi]));
        for step in &self.steps[1..] {
            let operands = [0, 1, 2].map(|k| step.operands.get(k).map_or(Any, |v| ranges[v.0]));
            ranges.push(match step.kind {
                Kind::Float(float_type) => self.float_range(step, float_type, operands),
                Kind::Condition => condition_range(step.op, operands),
                Kind::Integer | Kind::Row(_) => self.integer_range(step, operands),
            });
        }
        ranges
    }

    /// What the program returns for `x`.
    pub fn at(&self, x: f64) -> Range {
        self.ranges(x, x)[self.result().0]
    }

    fn float_range(&self, step: &Step, float_type: FloatType, operands: [Range; 3]) -> Range {
        // An f32 sum or product, found in f64, rounds again to the right f32 (Figueroa).
        let round = |x: f64| float_type.cast(x);
        let finite = operands.map(Range::finite);
        match (step.op, finite, operands) {
            (Op::Number(number), ..) => Range::around([number]),
            (Op::Add, [Floats(a, b), Floats(c, d), _], _) => Floats(round(a + c), round(b + d)),
            (Op::Subtract, [Floats(a, b), Floats(c, d), _], _) => {
                Floats(round(a - d), round(b - c))
            }
            (Op::Multiply, [a, b, _], _) => {
                self.multiply_add(float_type, [a, b, Floats(-0.0, -0.0)])
            }
            (Op::MultiplyAdd, ..) => self.multiply_add(float_type, operands),
            (Op::SumError | Op::ProductError, ..) => match finite.map(Range::float) {
                [Some(a), Some(b), Some(sum)] if step.op == Op::SumError => {
                    let part = round(sum - a);
                    Range::around([round(round(a - round(sum - part)) + round(b - part))])
                }
                [Some(a), Some(b), Some(product)] => self.product_error(float_type, a, b, product),
                _ => Any,
            },
            (Op::Convert, _, [Floats(a, b), ..]) => Floats(round(a), round(b)),
            (Op::Negate, _, [Floats(a, b), ..]) => Floats(-b, -a),
            (Op::Abs, _, [range @ Floats(a, b), ..]) => match range.is_negative() {
                Some(_) => Range::around([a.abs(), b.abs()]),
                None => Floats(0.0, b.max(-a)),
            },
            (Op::FlipSign, _, [range @ Floats(a, b), sign, _]) => match sign.is_negative() {
                Some(false) => range,
                Some(true) => Floats(-b, -a),
                None => range.hull(Floats(-b, -a)),
            },
            (Op::AtMost, _, [range, limit @ Floats(c, d), _]) => match range {
                Floats(_, b) if b < c => range,
                Floats(a, _) if a >= d => limit,
                Floats(a, _) => Range::around([a, c, d]),
                _ => Floats(f64::NEG_INFINITY, d),
            },
            (Op::AtLeast, _, [range, limit @ Floats(c, d), _]) => match range {
                Floats(a, _) if a > d => range,
                Floats(_, b) if b <= c => limit,
                Floats(_, b) => Range::around([b, c, d]),
                _ => Floats(c, f64::INFINITY),
            },
            (Op::Select, _, [condition, yes, no]) => select(condition, yes, no),
            (Op::FromPattern, _, [Integers(a, b), ..]) => {
                let is_one_sign = (a ^ b) >> (float_type.width() - 1) == 0;
                if is_one_sign { Range::around([a, b].map(|p| float_type.decode(p))) } else { Any }
            }
            (Op::Load(column), _, [row, ..]) => match (self.step(step.operands[0]).kind, row) {
                (Kind::Row(table), Integers(a, b)) if a == b => {
                    Range::around([self.tables[table].row(a as usize)[column]])
                }
                _ => Any,
            },
            _ => Any,
        }
    }

    fn multiply_add(&self, float_type: FloatType, operands: [Range; 3]) -> Range {
        let [Floats(a, b), Floats(c, d), Floats(e, f)] = operands.map(Range::finite) else {
            return Any;
        };
        let over_corners = |operation: &dyn Fn(f64, f64, f64) -> f64| {
            let ends = |(x, y)| [operation(x, y, e), operation(x, y, f)];
            Range::around([(a, c), (a, d), (b, c), (b, d)].into_iter().flat_map(ends))
        };
        let once = |x: f64, y: f64, z: f64| match float_type {
            FloatType::F64 => x.mul_add(y, z),
            FloatType::F32 => (x as f32).mul_add(y as f32, z as f32).into(),
        };
        let twice = |x: f64, y: f64, z: f64| float_type.cast(float_type.cast(x * y) + z);
        match self.fusing {
            Fusing::Always => over_corners(&once),
            Fusing::Never => over_corners(&twice),
            Fusing::Either => over_corners(&once).hull(over_corners(&twice)),
        }
    }

    fn product_error(&self, float_type: FloatType, a: f64, b: f64, product: f64) -> Range {
        let halves = |x: f64| {
            let high = float_type.decode(float_type.encode(x) & float_type.high_half());
            (high, x - high)
        };
        let ((a1, a2), (b1, b2)) = (halves(a), halves(b));
        let parts: &[_] = match self.fusing {
            Fusing::Always => &[(a, b)],
            _ => &[(a1, b1), (a1, b2), (a2, b1), (a2, b2)],
        };
        parts.iter().fold(Floats(-product, -product), |sum, &(x, y)| {
            self.multiply_add(float_type, [Floats(x, x), Floats(y, y), sum])
        })
    }

    fn integer_range(&self, step: &Step, operands: [Range; 3]) -> Range {
        let width = self.float_type.width();
        let wrapped = |lo: i128, hi: i128| low_bits(lo, hi, width);
        let wide = i128::from;
        match (step.op, operands) {
            (Op::Integer(n), _) => Integers(n, n),
            (Op::Pattern, [range @ Floats(a, b), ..]) if range.is_negative().is_some() => {
                let [a, b] = [a, b].map(|x| self.float_type.encode(x));
                Integers(a.min(b), a.max(b))
            }
            (Op::Whole, [Floats(a, b), ..]) if a >= 0.0 && b < f64::from(i32::MAX) => {
                Integers(a as u64, b as u64)
            }
            (Op::Count, [condition, ..]) => condition,
            (Op::Select, [condition, yes, no]) => select(condition, yes, no),
            (Op::AddBits, [Integers(a, b), Integers(c, d), _]) => {
                wrapped(wide(a) + wide(c), wide(b) + wide(d))
            }
            (Op::SubtractBits, [Integers(a, b), Integers(c, d), _]) => {
                wrapped(wide(a) - wide(d), wide(b) - wide(c))
            }
            (Op::MultiplyBits, [Integers(a, b), Integers(c, d), _]) if d >> 32 == 0 => {
                wrapped(wide(a) * wide(c), wide(b) * wide(d))
            }
            (Op::AndBits, [Integers(a, b), Integers(mask, same), _]) if mask == same => {
                // Above the bits that vary, the mask acts alike on all. If it keeps a leading run
                // of those that vary, it is monotonic.
                let varying = u64::MAX.checked_shr((a ^ b).leading_zeros()).unwrap_or(0);
                let cleared = varying & !mask;
                if cleared & cleared.wrapping_add(1) == 0 {
                    Integers(a & mask, b & mask)
                } else {
                    Integers(a & !varying & mask, (b | varying) & mask)
                }
            }
            (Op::OrBits, [Integers(a, b), Integers(mask, same), _]) if mask == same => {
                let varying = u64::MAX.checked_shr((a ^ b).leading_zeros()).unwrap_or(0);
                if mask & varying == 0 {
                    Integers(a | mask, b | mask)
                } else {
                    Integers(a & !varying | mask, b | varying | mask)
                }
            }
            (Op::XorBits, [Integers(a, b), Integers(c, d), _]) if a == b && c == d => {
                Integers(a ^ c, a ^ c)
            }
            (Op::ShiftLeft(count), [Integers(a, b), ..]) => {
                wrapped(wide(a) << count, wide(b) << count)
            }
            (Op::ShiftRight(count), [Integers(a, b), ..]) => Integers(a >> count, b >> count),
            (Op::Search(table), [Floats(a, b), ..]) => {
                let table = &self.tables[table];
                let place =
                    |x| last_true(0, table.count() as i64 - 1, |n| table.row(n as usize)[0] <= x);
                Integers(place(a) as u64, place(b) as u64)
            }
            (Op::Row { bits }, [index, ..]) => {
                let Kind::Row(table) = step.kind else { unreachable!("a row has a table") };
                let last = self.tables[table].count() as u64 - 1;
                match index {
                    Integers(a, b) => match low_bits(a.into(), b.into(), bits) {
                        Integers(a, b) => Integers(a.min(last), b.min(last)),
                        _ => Integers(0, last),
                    },
                    _ => Integers(0, last),
                }
            }
            _ => Any,
        }
    }
}

fn condition_range(op: Op, operands: [Range; 3]) -> Range {
    match (op, operands) {
        (Op::Less, [Floats(a, b), Floats(c, d), _]) => Range::condition(b < c, a >= d),
        (Op::LessOrEqual, [Floats(a, b), Floats(c, d), _]) => Range::condition(b <= c, a > d),
        (Op::Equal, [Floats(a, b), Floats(c, d), _]) => {
            Range::condition(a == d && b == c, b < c || a > d)
        }
        (Op::Both, [Integers(a, b), Integers(c, d), _]) => Integers(a & c, b & d),
        _ => Integers(0, 1),
    }
}

fn select(condition: Range, yes: Range, no: Range) -> Range {
    match condition.integer() {
        Some(0) => no,
        Some(_) => yes,
        None => yes.hull(no),
    }
}

/// The low `bits` bits of the integers from `lo` to `hi`.
fn low_bits(lo: i128, hi: i128, bits: u32) -> Range {
    let mask = (1 << bits) - 1;
    if lo >> bits == hi >> bits { Integers((lo & mask) as u64, (hi & mask) as u64) } else { Any }
}

/// The greatest n from `first` to `last` that passes, if all that pass come first; or `first`.
pub fn last_true(mut first: i64, mut last: i64, mut passes: impl FnMut(i64) -> bool) -> i64 {
    while first < last {
        let middle = first.wrapping_add_unsigned(last.abs_diff(first).div_ceil(2));
        if passes(middle) {
            first = middle;
        } else {
            last = middle - 1;
        }
    }
    first
}
