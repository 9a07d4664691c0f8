//! The branches of conditionals.

use rug::{Float, float::Round};

use crate::arithmetic::interval::Interval;
use crate::arithmetic::real;
use crate::expression::value::MAX_PRECISION;
use crate::expression::{Expression, Operation};

impl Expression {
    /// Whether a conditional may take both of its branches on `span`.
    pub fn may_jump(&self, span: &Interval) -> bool {
        let is_open = |test: usize| {
            let range = self.part(test).expand(&span.lo, span, 2, 127).over.swap_remove(0);
            range.lo < 0 && range.hi >= 0
        };
        (self.operations.iter()).any(|op| matches!(*op, Operation::If(test, ..) if is_open(test)))
    }

    /// Whether it may do so on a span that holds at most one f64, which no cut would help.
    pub fn jumps_in_speck(&self, span: &Interval) -> bool {
        span.lo.to_f64_round(Round::Up) >= span.hi.to_f64_round(Round::Down) && self.may_jump(span)
    }

    /// Whether a conditional may change its branch between `x` and the f64 below it.
    pub fn may_jump_at(&self, x: f64) -> bool {
        self.may_jump(&Interval::new(53, x.next_down(), x))
    }

    /// The expression with only the branches that it takes at `x`.
    pub fn as_at(&self, x: &Float) -> Self {
        let mut result = self.clone();
        if !self.operations.iter().any(|operation| matches!(operation, Operation::If(..))) {
            return result;
        }
        let values = self.parts(&Interval::point(x.prec(), x), MAX_PRECISION / 4);
        let operations = &mut result.operations;
        for position in 0..operations.len() {
            if let Operation::If(test, a, b) = operations[position] {
                operations[position] = operations[if values[test].hi < 0 { a } else { b }].clone();
            }
        }
        let mut is_used = vec![false; operations.len() - 1];
        is_used.push(true);
        for (position, operation) in operations.iter_mut().enumerate().rev() {
            if !is_used[position] {
                *operation = Operation::Binary(real::exact(1.0));
            }
            operation.operands().into_iter().for_each(|operand| is_used[operand] = true);
        }
        result
    }
}
