//! Guesses whether an expression is even or odd. A wrong guess costs accuracy, which proofs show.

use crate::arithmetic::interval::Interval;
use crate::arithmetic::real;
use crate::expression::Expression;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Parity {
    Even,
    /// With whether the function is negative just above zero.
    Odd {
        falls: bool,
    },
}

impl Expression {
    /// Going by some points up to `reach` from zero.
    pub fn parity(&self, reach: f64) -> Option<Parity> {
        let value = |x: f64| {
            let x = real::exact(x);
            self.expand(&x, &Interval::point(53, &x), 1, 191).at.swap_remove(0)
        };
        let (mut is_even, mut is_odd, mut falls) = (true, true, None);
        for x in [1e-6 * reach.min(1.0), 0.11 * reach.min(1.0), 0.37 * reach, 0.91 * reach] {
            let (right, left) = (value(x), value(-x));
            is_even &= (left.clone() - &right).may_be_zero();
            is_odd &= (left.clone() + &right).may_be_zero();
            if !(right.is_finite() && left.is_finite() && (is_even || is_odd)) {
                return None;
            }
            falls = falls.or((!right.may_be_zero()).then(|| right.hi < 0));
        }
        falls.map(|falls| if is_odd { Parity::Odd { falls } } else { Parity::Even })
    }
}
