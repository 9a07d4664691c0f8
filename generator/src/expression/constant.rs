//! Constant expressions as machine numbers.

use crate::arithmetic::interval::Interval;
use crate::arithmetic::real;
use crate::arithmetic::show::show;
use crate::error::{Result, fail};
use crate::expression::Expression;
use crate::options::FloatType;

impl FloatType {
    /// A constant expression, correctly rounded to `bits` significant bits.
    pub(crate) fn evaluate(self, constant: &Expression, bits: u32) -> Result<f64> {
        match self.rounded(constant, 0.0, bits) {
            Some(value) => Ok(value),
            None => fail!(
                Singular,
                "{} has no finite {self} value; write another number",
                constant.text
            ),
        }
    }

    /// The value that code has to return at a point where it is exact.
    pub(crate) fn correctly_rounded(self, function: &Expression, x: f64) -> Result<f64> {
        match self.rounded(function, x, self.bits()) {
            Some(value) => Ok(value),
            None => fail!(
                Singular,
                "{} has no finite {self} value at x = {}; leave that point out of --exact-at",
                function.text,
                show(x)
            ),
        }
    }

    fn rounded(self, function: &Expression, x: f64, bits: u32) -> Option<f64> {
        let ends = |y: &Interval| [&y.lo, &y.hi].map(|end| self.shorten(end, bits));
        let value = function.value_until(&real::exact(x), |y| ends(y)[0] == ends(y)[1]);
        let [lo, hi] = ends(&value);
        // What is this close to a tie at the highest precision is one, and either side will do.
        let is_tie = value.is_accurate_to(1000.0);
        (lo.is_finite() && (lo == hi || is_tie)).then_some(lo)
    }
}
