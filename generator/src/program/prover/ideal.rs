//! What a path would compute if nothing were rounded, and how a slip in each step would show in the
//! result. Both are polynomials, found in multiprecision, so an error that is added back cancels.

use crate::arithmetic::interval::Interval;
use crate::arithmetic::polynomial::Polynomial;
use crate::arithmetic::real;
use crate::arithmetic::series::{self, Series};
use crate::model::cell::Cell;
use crate::program::prover::curve::Curve;
use crate::program::prover::path::{Arithmetic, Path};

/// (x − root)^`order` times a polynomial in a cell's t. With the root's factor kept apart, a value
/// is known to the same relative accuracy however near the root x is.
#[derive(Clone)]
pub struct Scaled<P = Series> {
    pub order: u32,
    pub rest: P,
}

impl Scaled {
    fn is_zero(&self) -> bool {
        self.rest.iter().all(Interval::is_zero)
    }

    pub fn curve(&self) -> Scaled<Curve> {
        Scaled { order: self.order, rest: Curve::new(Polynomial::enclosing(&self.rest)) }
    }
}

/// Arithmetic on the polynomials of one cell.
pub struct Frame {
    precision: u32,
    x: Series,
    /// x − root, if there is a root.
    distance: Option<Series>,
}

impl Frame {
    pub fn new(cell: &Cell, root: Option<f64>, precision: u32) -> Self {
        let precision = precision.max(cell.origin.prec());
        let x = [&cell.origin, &cell.radius].map(|c| Interval::point(precision, c)).to_vec();
        let distance = root.map(|root| series::add(&x, &[Interval::of_value(precision, -root)]));
        Self { precision, x, distance }
    }

    /// A polynomial, as a multiple of x − root if it is plainly that or its negative.
    fn polynomial(&self, order: u32, rest: Series) -> Scaled {
        let is_same = |a: &[Interval], b: &[Interval]| {
            let is_equal =
                |(a, b): (&Interval, &Interval)| a.is_point() && b.is_point() && a.lo == b.lo;
            a.iter().zip(b).all(is_equal)
        };
        match &self.distance {
            Some(distance) if rest.len() == 2 && is_same(&rest, distance) => {
                Scaled { order: order + 1, ..self.number(1.0) }
            }
            Some(distance) if rest.len() == 2 && is_same(&series::negate(&rest), distance) => {
                Scaled { order: order + 1, ..self.number(-1.0) }
            }
            _ => Scaled { order, rest },
        }
    }
}

impl Algebra for Frame {
    type Value = Scaled;

    fn argument(&self) -> Scaled {
        self.polynomial(0, self.x.clone())
    }

    fn number(&self, x: f64) -> Scaled {
        Scaled { order: 0, rest: vec![Interval::point(self.precision, &real::exact(x))] }
    }

    fn zero_like(&self, a: &Scaled) -> Scaled {
        Scaled { order: a.order, ..self.number(0.0) }
    }

    fn negated(&self, a: &Scaled) -> Scaled {
        Scaled { order: a.order, rest: series::negate(&a.rest) }
    }

    fn add(&self, a: &Scaled, b: &Scaled) -> Scaled {
        if a.is_zero() || b.is_zero() {
            return if b.is_zero() { a } else { b }.clone();
        }
        let (low, high) = if a.order <= b.order { (a, b) } else { (b, a) };
        let Some(distance) = self.distance.as_ref().filter(|_| low.order < high.order) else {
            return self.polynomial(low.order, series::add(&a.rest, &b.rest));
        };
        let spread = |rest: Series, _| series::multiply(&rest, distance, series::ALL);
        let rest = (low.order..high.order).fold(high.rest.clone(), spread);
        self.polynomial(low.order, series::add(&low.rest, &rest))
    }

    fn times(&self, a: &Scaled, b: &Scaled) -> Scaled {
        let terms = if a.is_zero() || b.is_zero() { 1 } else { series::ALL };
        Scaled { order: a.order + b.order, rest: series::multiply(&a.rest, &b.rest, terms) }
    }

    /// It is no polynomial, so it is unknown.
    fn reciprocal(&self, _: &Scaled) -> Scaled {
        Scaled { order: 0, rest: vec![Interval::undefined(self.precision)] }
    }

    fn unknown(&self, _: usize, exponent: i32) -> Scaled {
        let most = real::power_of_two(exponent);
        Scaled { order: 0, rest: vec![Interval::new(self.precision, -&most, &most)] }
    }
}

/// Arithmetic on enclosures of functions of the argument.
pub trait Algebra {
    type Value: Clone;

    fn argument(&self) -> Self::Value;
    fn number(&self, x: f64) -> Self::Value;
    fn zero_like(&self, _: &Self::Value) -> Self::Value {
        self.number(0.0)
    }
    fn negated(&self, a: &Self::Value) -> Self::Value;
    fn add(&self, a: &Self::Value, b: &Self::Value) -> Self::Value;
    fn times(&self, a: &Self::Value, b: &Self::Value) -> Self::Value;
    fn reciprocal(&self, a: &Self::Value) -> Self::Value;
    /// Some number within ±2^`exponent`, which is the same one whenever `name` is.
    fn unknown(&self, name: usize, exponent: i32) -> Self::Value;

    /// What the truncation at `place` multiplies by. It is too far from 1 to count as a slip, for
    /// code may correct it to the second order, so it is part of the ideal value.
    fn truncation(&self, path: &Path, place: usize, slack: i32) -> Self::Value {
        let earlier = path.steps[..place].iter();
        let name = earlier.filter(|step| matches!(step.0, Arithmetic::Truncate { .. })).count();
        self.add(&self.number(1.0), &self.unknown(name, slack))
    }

    /// The value of each step.
    fn values(&self, path: &Path) -> Vec<Self::Value> {
        let mut values: Vec<Self::Value> = Vec::with_capacity(path.steps.len());
        for (place, &(step, _)) in path.steps.iter().enumerate() {
            let v = &values;
            values.push(match step {
                Arithmetic::Argument => self.argument(),
                Arithmetic::Number(x) => self.number(x),
                Arithmetic::Divide(a, b) => self.times(&v[a], &self.reciprocal(&v[b])),
                Arithmetic::Truncate { operand, slack, .. } => {
                    self.times(&v[operand], &self.truncation(path, place, slack))
                }
                // Ideally there is no rounding error, unless a number stands for the rounded value.
                Arithmetic::SumError(_, _, c) | Arithmetic::ProductError(_, _, c)
                    if !matches!(path.steps[c].0, Arithmetic::Number(_)) =>
                {
                    self.zero_like(&v[c])
                }
                _ => {
                    let parts = step.parts();
                    let terms = (parts.factors.map(|[a, b]| self.times(&v[a], &v[b])).into_iter())
                        .chain(parts.added().map(|a| v[a].clone()))
                        .chain(parts.subtracted.map(|a| self.negated(&v[a])));
                    terms.reduce(|sum, term| self.add(&sum, &term)).expect("it has an operand")
                }
            });
        }
        values
    }

    /// The derivative of the result by each step, leaving out the steps that are exact.
    ///
    /// A step's error is linear in those of its operands, but for its own slips: its roundings, and
    /// the product of its factors' errors. So the result's error is exactly Σ gain·slip.
    fn gains(&self, path: &Path, values: &[Self::Value], is_exact: &[bool]) -> Vec<Self::Value> {
        let mut gains = vec![self.number(0.0); values.len() - 1];
        gains.push(self.number(1.0));
        for (place, &(step, _)) in path.steps.iter().enumerate().rev() {
            let (earlier, [gain, ..]) = gains.split_at_mut(place) else { unreachable!() };
            let mut pass = |operand: usize, share: &dyn Fn() -> Self::Value| {
                if !is_exact[place] && !is_exact[operand] {
                    earlier[operand] = self.add(&earlier[operand], &share());
                }
            };
            let parts = step.parts();
            parts.added().for_each(|a| pass(a, &|| gain.clone()));
            parts.subtracted.into_iter().for_each(|a| pass(a, &|| self.negated(gain)));
            if let Some([a, b]) = parts.factors {
                pass(a, &|| self.times(gain, &values[b]));
                pass(b, &|| self.times(gain, &values[a]));
            }
            match step {
                Arithmetic::Divide(a, b) => {
                    let share = || self.times(gain, &self.reciprocal(&values[b]));
                    pass(a, &share);
                    pass(b, &|| self.negated(&self.times(&share(), &values[place])));
                }
                Arithmetic::Truncate { operand, slack, .. } => {
                    pass(operand, &|| self.times(gain, &self.truncation(path, place, slack)));
                }
                _ => {}
            }
        }
        gains
    }
}
