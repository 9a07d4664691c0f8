//! Constant expressions as machine numbers.

use crate::arithmetic::interval::Interval;
use crate::arithmetic::real;
use crate::error::{Result, fail};
use crate::expression::Expression;
use crate::options::FloatType;

impl FloatType {
    /// A constant expression, correctly rounded to `bits` significant bits.
    pub(crate) fn evaluate(self, constant: &Expression, bits: u32) -> Result<f64> {
        let ends = |y: &Interval| [&y.lo, &y.hi].map(|end| self.shorten(end, bits));
        let value = constant.value_until(&real::exact(0.0), |y| ends(y)[0] == ends(y)[1]);
        let [lo, hi] = ends(&value);
        // What is this close to a tie at the highest precision is one, and either side will do.
        let is_tie = value.is_accurate_to(1000.0);
        if !lo.is_finite() || (lo != hi && !is_tie) {
            fail!(Singular, "{} has no finite {self} value; write another number", constant.text);
        }
        Ok(lo)
    }
}
