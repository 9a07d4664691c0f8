//! Finds the paths of a range of arguments, however many there are.
//!
//! A row's number may come from a rounded value that is not monotonic, and to find even a sharp
//! seam to the last bit is slow. So a sliver around each seam is given to every path that it may take.

use crate::program::code::{Kind, Op, Program, Value};
use crate::program::prover::path::{Arithmetic, Path, Steps};
use crate::program::prover::range::Range;

/// A sliver is this many bits narrower than the longest path, and than a binade.
const SLIVER_BITS: [u32; 2] = [6, 13];
/// Until a path is known, it is taken to be one of so many.
const GUESSED_PATHS: u64 = 32;
/// How many times over a sliver is split into two cases.
const CASE_DEPTH: u32 = 3;
/// A range that takes more tries than this gets no bound.
const MAX_TRIES: usize = 1 << 20;

/// A path, and whether all of its arguments are known to take it.
pub struct Candidate {
    pub path: Path,
    pub is_certain: bool,
}

/// One result of a program, on a range of arguments.
pub struct Scan<'a> {
    program: &'a Program,
    pub result: Value,
    /// The steps that the result needs, and that vary on the range.
    live: Vec<usize>,
    ranges: Vec<Range>,
}

impl<'a> Scan<'a> {
    pub fn new(program: &'a Program, mut result: Value, [lo, hi]: [f64; 2]) -> Self {
        let ranges = program.ranges_for(&[result], Range::around([lo, hi]));
        while let (Op::Select, &[taken]) =
            (program.step(result).op, program.step(result).operands_in_use(&ranges))
        {
            result = taken;
        }
        let mut is_live = vec![false; result.0 + 1];
        is_live[result.0] = varies(ranges[result.0]);
        for k in (1..=result.0).rev() {
            if is_live[k] {
                for operand in program.steps[k].operands_in_use(&ranges) {
                    is_live[operand.0] = varies(ranges[operand.0]);
                }
            }
        }
        let live = (0..=result.0).filter(|&k| k == 0 || is_live[k]).collect();
        Self { program, result, live, ranges }
    }

    /// The range of the result on a part of the range, where some steps lie in the `assumed` ranges.
    pub fn run(&mut self, [lo, hi]: [f64; 2], assumed: &[(Value, Range)]) -> Range {
        for &k in &self.live {
            self.ranges[k] = match assumed.iter().rfind(|(value, _)| value.0 == k) {
                Some(&(_, range)) => range,
                None if k == 0 => Range::Floats(lo, hi),
                None => self.program.range(&self.program.steps[k], &self.ranges),
            };
        }
        self.ranges[self.result.0]
    }

    /// Paths such that each argument from `lo` to `hi` takes one that holds it. Where none can be
    /// found, there is one whose result is NaN.
    pub fn paths(&mut self, [lo, hi]: [f64; 2]) -> Vec<Candidate> {
        let float_type = self.program.float_type;
        let widest_sliver = 1_u64 << (float_type.bits() - 1 - SLIVER_BITS[1]);
        let (mut first, end) = (float_type.rank(lo), float_type.rank(hi));
        let mut found: Vec<Candidate> = Vec::new();
        let mut width = end.abs_diff(first);
        let mut longest = width / GUESSED_PATHS;
        for _ in 0..MAX_TRIES {
            let last = first.saturating_add_unsigned(width).min(end);
            let span = [first, last].map(|rank| float_type.at_rank(rank));
            let is_sliver = width <= widest_sliver.min(longest >> SLIVER_BITS[0]);
            let depth = if is_sliver { CASE_DEPTH } else { 0 };
            let Some(cases) = self.cases(span, &[], depth) else {
                if first == last {
                    break;
                }
                width = last.abs_diff(first) / 2;
                continue;
            };
            let is_certain = cases.len() == 1;
            for steps in cases {
                let goes_on = |Candidate { path, .. }: &&mut Candidate| {
                    float_type.rank(path.hi) + 1 >= first && path.steps == steps
                };
                match found.iter_mut().rev().take(1 << CASE_DEPTH).find(goes_on) {
                    Some(earlier) => {
                        earlier.path.hi = span[1];
                        earlier.is_certain &= is_certain;
                        longest = longest.max(last.abs_diff(float_type.rank(earlier.path.lo)));
                    }
                    None => {
                        let path = Path { lo: span[0], hi: span[1], steps };
                        found.push(Candidate { path, is_certain });
                    }
                }
            }
            if last == end {
                return found;
            }
            // After a seam, the next path is likely to be about as long as the others.
            width =
                if is_certain { width.saturating_add(width / 2 + 1) } else { longest / 2 + width };
            first = last + 1;
        }
        let steps = vec![(Arithmetic::Number(f64::NAN), float_type)];
        let path = Path { lo: float_type.at_rank(first), hi, steps };
        found.push(Candidate { path, is_certain: false });
        found
    }

    /// The arithmetic of each case, if splitting ranges `depth` times over settles every choice.
    fn cases(
        &mut self,
        span: [f64; 2],
        assumed: &[(Value, Range)],
        depth: u32,
    ) -> Option<Vec<Steps>> {
        self.run(span, assumed);
        let open = match self.program.settle(self.result, &self.ranges) {
            Ok(steps) => return Some(vec![steps]),
            Err(open) => open,
        };
        let depth = depth.checked_sub(1)?;
        let source = self.source(open)?;
        let mut cases = Vec::new();
        for half in self.halves(source)? {
            cases.extend(self.cases(span, &[assumed, &[(source, half)]].concat(), depth)?);
        }
        Some(cases)
    }

    /// A number that varies, and whose bits `value` is made from.
    fn source(&self, value: Value) -> Option<Value> {
        let step = self.program.step(value);
        let mut operands = step.operands.iter().copied().filter(|a| varies(self.ranges[a.0]));
        operands.find_map(|a| match (self.program.step(a).kind, self.ranges[a.0]) {
            (Kind::Float(_), Range::Floats(..)) => (step.op == Op::Pattern).then_some(a),
            (Kind::Condition, _) => None,
            _ => self.source(a),
        })
    }

    /// The range of a number, cut where the highest bit that varies changes.
    fn halves(&self, value: Value) -> Option<[Range; 2]> {
        let float_type = self.program.float_type;
        let range @ Range::Floats(lo, hi) = self.ranges[value.0] else { return None };
        let [a, b] = [lo, hi].map(|x| float_type.encode(x));
        let low_bits = (1 << (a ^ b).checked_ilog2()?) - 1;
        let cut = a.max(b) & !low_bits;
        let [inner, outer] = [cut - 1, cut].map(|pattern| float_type.decode(pattern));
        let [before, after] = if range.is_negative()? { [outer, inner] } else { [inner, outer] };
        Some([Range::Floats(lo, before), Range::Floats(after, hi)])
    }
}

fn varies(range: Range) -> bool {
    range.float().is_none() && range.integer().is_none()
}
