//! The stretch of the domain that one polynomial serves.

use crate::arithmetic::real;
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

    pub fn middle(&self, float_type: FloatType) -> f64 {
        self.grid_point
            .unwrap_or_else(|| float_type.nearest(&real::exact(self.lo.midpoint(self.hi))))
    }
}
