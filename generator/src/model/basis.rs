//! The set of polynomials, or of quotients of two, to choose from.

use rug::{Float, ops::Pow};

use crate::arithmetic::real;
use crate::model::cell::Sample;

/// The coefficients of every power of a numerator and of a denominator. A polynomial's denominator
/// is empty.
pub type Quotient = [Vec<Float>; 2];

/// The polynomials Σ cⱼ·(x − `center`)ʲ over the j in `monomials`, which ascend.
#[derive(Clone, Default)]
pub struct Basis {
    pub center: f64,
    pub monomials: Vec<usize>,
    /// The order of a zero at the centre that has been divided out of the function, and so has to
    /// be divided out of the polynomial. No monomial is lower.
    pub deflation: usize,
    /// The powers of a denominator, if there is one. Its first coefficient is 1.
    pub denominator: Vec<usize>,
    /// Those of the `monomials` whose coefficients are given.
    pub fixed: Vec<(usize, Float)>,
    /// Points at which the value is given, after deflation.
    pub exact: Vec<(f64, Float)>,
    /// Whether the error is believed to mirror itself about 0, so that a search may skip one side.
    pub is_symmetric: bool,
}

impl Basis {
    pub fn degree(&self) -> usize {
        self.monomials[self.monomials.len() - 1]
    }

    /// The degree of the error's numerator, as far as the count of its ripples goes.
    pub fn total_degree(&self) -> usize {
        self.degree() - self.deflation + self.denominator.last().unwrap_or(&0)
    }

    pub fn is_fixed(&self, power: usize) -> bool {
        self.fixed.iter().any(|&(j, _)| j == power)
    }

    /// Each coefficient that is given, outright or by the value at the centre.
    pub fn given(&self) -> impl Iterator<Item = (usize, &Float)> {
        let sets_first = |x: f64| {
            x == self.center
                && self.monomials[0] == self.deflation
                && !self.is_fixed(self.deflation)
        };
        let at_center = self.exact.iter().filter(move |(x, _)| sets_first(*x));
        let fixed = self.fixed.iter().map(|(j, value)| (*j, value));
        fixed.chain(at_center.map(|(_, value)| (self.deflation, value)))
    }

    /// Drops the highest power from both sides of a quotient, if each can spare it.
    pub fn drop_tops(&mut self) -> bool {
        let can =
            self.denominator.len() > 1 && self.monomials.len() > 1 && !self.is_fixed(self.degree());
        if can {
            self.monomials.pop();
            self.denominator.pop();
        }
        can
    }

    pub fn is_full(&self) -> bool {
        self.monomials.len() + self.deflation == self.degree() + 1
            && self.denominator.last().is_none_or(|top| top + 1 == self.denominator.len())
    }

    /// The value of these coefficients after deflation, at the precision of `x`.
    pub fn value(&self, [above, below]: &Quotient, x: &Float) -> Float {
        let z = x.clone() - self.center;
        let numerator = real::horner(above[self.deflation..].iter(), &z);
        if below.is_empty() { numerator } else { numerator / real::horner(below.iter(), &z) }
    }

    /// Each monomial at the sample, times its weight.
    pub fn weighted(&self, sample: &Sample) -> Vec<Float> {
        powers(&self.monomials, self.deflation, &(sample.x.clone() - self.center), &sample.weight)
    }
}

/// `factor`·z^(j − `lowering`), for each j of the ascending `monomials`.
pub fn powers(monomials: &[usize], lowering: usize, z: &Float, factor: &Float) -> Vec<Float> {
    let (mut power, mut exponent) = (factor.clone(), lowering);
    let mut next = |j: usize| {
        match j - std::mem::replace(&mut exponent, j) {
            0 => {}
            1 => power *= z,
            step => power *= z.clone().pow(step as u32),
        }
        power.clone()
    };
    monomials.iter().map(|&j| next(j)).collect()
}
