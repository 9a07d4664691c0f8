//! The branches of conditionals.

use rug::Float;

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
