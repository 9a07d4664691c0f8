//! The set of polynomials to choose from.

use rug::{Float, ops::Pow};

use crate::model::cell::Sample;

/// The polynomials Σ cⱼ·(x − `center`)ʲ over the j in `monomials`, which ascend.
#[derive(Clone)]
pub struct Basis {
    pub center: f64,
    pub monomials: Vec<usize>,
    /// The order of a zero at the centre that has been divided out of the function, and so has to
    /// be divided out of the polynomial. No monomial is lower.
    pub deflation: usize,
}

impl Basis {
    pub fn degree(&self) -> usize {
        self.monomials[self.monomials.len() - 1]
    }

    pub fn is_full(&self) -> bool {
        self.monomials.len() + self.deflation == self.degree() + 1
    }

    /// Each monomial at the sample, times its weight.
    pub fn weighted(&self, sample: &Sample) -> Vec<Float> {
        let z = sample.x.clone() - self.center;
        let (mut power, mut exponent) = (sample.weight.clone(), self.deflation);
        let mut next = |j: usize| {
            match j - std::mem::replace(&mut exponent, j) {
                0 => {}
                1 => power *= &z,
                step => power *= z.clone().pow(step as u32),
            }
            power.clone()
        };
        self.monomials.iter().map(|&j| next(j)).collect()
    }
}
