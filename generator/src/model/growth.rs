//! How each part of an expression grows or shrinks on the way to a point.
//!
//! Samples of the whole would miss a pole with a small residue, such as that of exp(x) + 1e-100/x.
//! So the order of each part is worked out from those of its operands, whatever their scale, and is
//! measured only where it arises: in a function, or where terms cancel. No proof rests on this.

use rug::Float;

use crate::arithmetic::function::Function;
use crate::arithmetic::interval::Interval;
use crate::arithmetic::real;
use crate::expression::value::MAX_PRECISION;
use crate::expression::{Expression, Operation};

/// Orders closer than this are the same. That of a logarithm measures a hundred times more.
const RESOLUTION: f64 = 1e-5;
/// The bits of each sample that are needed for that.
const SAMPLE_BITS: f64 = 40.0;

/// What an expression does at a point.
#[derive(PartialEq)]
pub enum Limit {
    Zero,
    Finite,
    Infinite,
    /// A part has left its function's domain.
    Undefined,
}

/// The parts of an expression, sampled on the way to a point from one side.
pub struct Growth<'a> {
    expression: &'a Expression,
    nearest: Vec<Interval>,
    /// Each part seems to go as this power of the distance.
    measured: Vec<f64>,
}

impl<'a> Growth<'a> {
    /// From two points, of which the second is so many `bits` closer.
    pub fn new(expression: &'a Expression, points: [&Float; 2], bits: f64) -> Self {
        let [near, nearest] = points.map(|x| {
            let parts = |precision| expression.parts(&Interval::point(x.prec(), x), precision);
            let cheap = parts(MAX_PRECISION / 4);
            let suffices = cheap.iter().all(|y| y.is_accurate_to(SAMPLE_BITS));
            if suffices { cheap } else { parts(MAX_PRECISION) }
        });
        let order = |(near, nearest): (&Interval, &Interval)| match nearest.may_be_zero() {
            true => f64::INFINITY,
            false => near.max_size().bits_above(nearest.max_size()) / bits,
        };
        let measured = near.iter().zip(&nearest).map(order).collect();
        Self { expression, nearest, measured }
    }

    /// The limit at a point that lies in `place`. If that is as narrow as any precision could make
    /// it, a part that shrinks and may be zero there is taken to be exactly zero.
    pub fn limit(&self, place: &Interval, is_narrowest: bool) -> Limit {
        let (mut orders, mut is_undefined) = (Vec::new(), false);
        let limits = self.expression.parts_with(place, MAX_PRECISION, |earlier, limit| {
            let position = earlier.len();
            is_undefined |= leaves_domain(&self.expression.operations[position], earlier, limit);
            // What has underflowed is not zero, though it may be.
            let is_tiny = is_narrowest && limit.out_of_range().is_some_and(|exponent| exponent < 0);
            let order = if is_tiny { 0.0 } else { self.order(&orders, limit) };
            let precision = limit.precision();
            if order < -RESOLUTION && !is_infinite(limit) {
                let end =
                    if self.nearest[position].hi < 0 { -f64::INFINITY } else { f64::INFINITY };
                *limit = Interval::new(precision, end, end);
            } else if order > RESOLUTION && is_narrowest {
                *limit = Interval::integer(precision, 0);
            }
            orders.push(order);
        });
        match &limits[limits.len() - 1] {
            _ if is_undefined => Limit::Undefined,
            limit if is_infinite(limit) => Limit::Infinite,
            limit if limit.is_zero() => Limit::Zero,
            _ => Limit::Finite,
        }
    }

    /// The order of the next part, given those before it and what their limits make of it.
    fn order(&self, orders: &[f64], limit: &Interval) -> f64 {
        let position = orders.len();
        if limit.is_finite() && !limit.may_be_zero() {
            return 0.0;
        }
        let measured = self.measured[position];
        // A term that is too small to show in the samples is not what cancels in them.
        let hidden = |a: usize| Some(orders[a]).filter(|&own| own < self.measured[a] - RESOLUTION);
        let order = match self.expression.operations[position] {
            Operation::Negate(a) | Operation::Abs(a) => orders[a],
            Operation::Multiply(a, b) => orders[a] + orders[b],
            Operation::Divide(a, b) => orders[a] - orders[b],
            Operation::Add(a, b) | Operation::Subtract(a, b) => {
                if limit.is_finite() && orders[a].min(orders[b]) <= 0.0 {
                    // The two limits cancel.
                    measured
                } else if self.nearest[position].min_size() < self.nearest[a].min_size() >> 1.0 {
                    hidden(a).into_iter().chain(hidden(b)).fold(measured, f64::min)
                } else {
                    orders[a].min(orders[b])
                }
            }
            Operation::Power(a, b) if orders[b] == 0.0 && self.nearest[b].is_finite() => {
                orders[a] * self.nearest[b].lo.to_f64()
            }
            // A function that is zero where its argument is, such as sin, shows no more than that.
            Operation::Call(_, a) if limit.is_zero() && orders[a] > RESOLUTION => {
                hidden(a).map_or(measured, |order| measured * order / self.measured[a])
            }
            _ => measured,
        };
        if limit.is_finite() {
            order.max(0.0)
        } else if is_infinite(limit) && order >= -RESOLUTION {
            // It has not begun to grow, as with exp(1e-100/x), so nothing says how fast it will.
            f64::NEG_INFINITY
        } else {
            order
        }
    }
}

fn is_infinite(limit: &Interval) -> bool {
    limit.is_point() && !limit.is_finite()
}

/// Whether an operand is certainly where the operation has no value and no limit.
fn leaves_domain(operation: &Operation, operands: &[Interval], result: &Interval) -> bool {
    let (a, [lo, hi]) = match *operation {
        Operation::Call(function, a) => (a, function.domain()),
        Operation::Erfcinv(a, _) => (a, [0.0, 2.0]),
        Operation::QuantileFromLn(a, _) => (a, Function::NormalQuantileFromLn.domain()),
        Operation::Power(a, _) if result.is_undefined() => (a, [0.0, f64::INFINITY]),
        _ => return false,
    };
    operands[a].hi < lo || operands[a].lo > hi
}

/// The shortest number in a tiny `span`, and the points at which a part has a simple zero or a
/// tangent has a pole. Each is enclosed as narrowly as the precision allows, so two that samples
/// cannot tell apart come out as two.
pub fn roots(expression: &Expression, span: &Interval) -> Vec<Interval> {
    let shortest = real::simplest(&span.lo, &span.hi);
    let mut roots = vec![Interval::point(shortest.prec(), &shortest)];
    let mut at_roots = vec![expression.parts(&roots[0], MAX_PRECISION)];
    for (position, value) in expression.parts(span, span.precision() + 64).iter().enumerate() {
        let mut part = expression.part(position);
        let is_root: fn(&Interval) -> bool = match expression.operations[position] {
            Operation::Call(Function::Tan, a) => {
                part.operations[position] = Operation::Call(Function::Cos, a);
                Interval::is_undefined
            }
            Operation::Add(..)
            | Operation::Subtract(..)
            | Operation::Call(..)
            | Operation::QuantileFromLn(..) => |y| y.is_finite() && y.may_be_zero(),
            _ => continue,
        };
        if is_root(value)
            && !at_roots.iter().any(|parts| is_root(&parts[position]))
            && let Some(root) = newton(&part, span)
        {
            at_roots.push(expression.parts(&root, MAX_PRECISION));
            roots.push(root);
        }
    }
    roots
}

/// The simple root in `span`, if there is one, by Newton's method on intervals.
fn newton(function: &Expression, span: &Interval) -> Option<Interval> {
    let mut root = span.with_precision(MAX_PRECISION);
    let narrowest = span.width_size() >> f64::from(MAX_PRECISION);
    loop {
        let (middle, width) = (root.middle(), root.width_size());
        let value =
            function.expand(&middle, &Interval::point(MAX_PRECISION, &middle), 1, MAX_PRECISION).at;
        // The slope costs more, and a quarter of the bits takes only a few more steps.
        let precision = MAX_PRECISION / 4;
        let around = root.with_precision(precision);
        let jet = function.expand(&around.lo, &around, 2, precision);
        let slope = jet.over.get(1).filter(|slope| !slope.may_be_zero())?;
        root.intersect(&(Interval::point(MAX_PRECISION, &middle) - &(&value[0] / slope)));
        if root.lo > root.hi {
            return None;
        } else if root.width_size() >= width >> 1.0 || root.width_size() <= narrowest {
            return Some(root);
        }
    }
}
