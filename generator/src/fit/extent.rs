//! The stretch of the domain that one polynomial serves.

use crate::arithmetic::real;
use crate::expression::Expression;
use crate::options::FloatType;

/// One piece of the domain.
#[derive(Clone, Copy)]
pub struct Extent {
    pub lo: f64,
    pub hi: f64,
    /// The ends of all that the polynomial has to serve.
    pub reach: [f64; 2],
    pub grid_point: Option<f64>,
}

impl Extent {
    pub fn new(lo: f64, hi: f64) -> Self {
        Self { lo, hi, reach: [lo, hi], grid_point: None }
    }

    /// A cut belongs to the piece above it. So a piece stops short of a cut at which the function
    /// may jump, unless that is the `end` of the domain.
    pub fn short_of_jump(mut self, function: &Expression, end: f64) -> Self {
        if self.reach[1] == self.hi
            && self.hi < end
            && self.lo < self.hi.next_down()
            && function.may_jump_at(self.hi)
        {
            self.reach[1] = self.hi.next_down();
        }
        self
    }

    pub fn middle(&self, float_type: FloatType) -> f64 {
        self.grid_point
            .unwrap_or_else(|| float_type.nearest(&real::exact(self.lo.midpoint(self.hi))))
    }
}
