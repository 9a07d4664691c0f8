//! Ideal values of code that divides, all of whose quotients have one divisor.

use std::cell::OnceCell;
use std::sync::Arc;

use crate::program::prover::curve::Curve;
use crate::program::prover::ideal::{Algebra, Frame, Scaled};
use crate::program::prover::path::{Arithmetic, Path};

/// A polynomial over this power of the divisor. Sums stay exact, so what cancels still does.
#[derive(Clone)]
pub struct Fraction {
    above: Scaled,
    power: u32,
}

impl From<Scaled> for Fraction {
    fn from(above: Scaled) -> Self {
        Self { above, power: 0 }
    }
}

pub struct Fractions {
    frame: Frame,
    has_one_divisor: bool,
    divisor: OnceCell<(Scaled, Arc<Curve>)>,
}

impl Fractions {
    pub fn new(frame: Frame, path: &Path) -> Self {
        let mut divisors = path.steps.iter().filter_map(|step| match step.0 {
            Arithmetic::Divide(_, b) => Some(b),
            _ => None,
        });
        let first = divisors.next();
        Self {
            frame,
            has_one_divisor: divisors.all(|b| Some(b) == first),
            divisor: OnceCell::new(),
        }
    }

    pub fn curve(&self, a: &Fraction) -> Scaled<Curve> {
        let Scaled { order, rest } = a.above.curve();
        match self.divisor.get().filter(|_| a.power > 0) {
            Some((_, divisor)) => Scaled { order, rest: rest.over(divisor.clone(), a.power) },
            None => Scaled { order, rest },
        }
    }

    /// The numerator of `a` over a power that is no lower than its own.
    fn raised(&self, a: &Fraction, power: u32) -> Scaled {
        let divisors = self.divisor.get().into_iter().cycle().take((power - a.power) as usize);
        divisors.fold(a.above.clone(), |above, (divisor, _)| self.frame.times(&above, divisor))
    }
}

impl Algebra for Fractions {
    type Value = Fraction;

    fn argument(&self) -> Fraction {
        self.frame.argument().into()
    }

    fn number(&self, x: f64) -> Fraction {
        self.frame.number(x).into()
    }

    fn zero_like(&self, a: &Fraction) -> Fraction {
        self.frame.zero_like(&a.above).into()
    }

    fn negated(&self, a: &Fraction) -> Fraction {
        Fraction { above: self.frame.negated(&a.above), power: a.power }
    }

    fn add(&self, a: &Fraction, b: &Fraction) -> Fraction {
        let power = a.power.max(b.power);
        let above = match a.power == b.power {
            true => self.frame.add(&a.above, &b.above),
            false => self.frame.add(&self.raised(a, power), &self.raised(b, power)),
        };
        Fraction { above, power }
    }

    fn times(&self, a: &Fraction, b: &Fraction) -> Fraction {
        Fraction { above: self.frame.times(&a.above, &b.above), power: a.power + b.power }
    }

    fn reciprocal(&self, a: &Fraction) -> Fraction {
        if !self.has_one_divisor || a.power > 0 || a.above.order > 0 {
            return self.frame.reciprocal(&a.above).into();
        }
        self.divisor.get_or_init(|| (a.above.clone(), Arc::new(a.above.curve().rest)));
        Fraction { above: self.frame.number(1.0), power: 1 }
    }

    fn unknown(&self, name: usize, exponent: i32) -> Fraction {
        self.frame.unknown(name, exponent).into()
    }
}
