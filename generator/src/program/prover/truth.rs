//! The true function on a range of machine numbers, as closely as a proof of code needs it.

use std::borrow::Cow;

use rug::Float;

use crate::arithmetic::interval::Interval;
use crate::arithmetic::real;
use crate::arithmetic::size::Size;
use crate::error::{Result, fail};
use crate::expression::Expression;
use crate::model::problem::{Obstacle, Problem};
use crate::model::{Model, POLE_PRECISION};
use crate::options::FloatType;

/// The most parts that zeros may cut a range into.
const MAX_PARTS: usize = 400;

/// A machine number at which the function vanishes like (x − `x`)^`order`.
#[derive(Clone, Copy)]
pub struct Root {
    pub x: f64,
    pub order: u32,
}

pub enum Part {
    /// The model is of the function over its root's factor. That of a negligible function has no
    /// weight, whatever the measure.
    Range { lo: f64, hi: f64, root: Option<Root>, is_negligible: bool, model: Model },
    /// Relative error is bounded over machine numbers, even beside a zero that lies between two.
    Point { x: f64, value: Interval },
}

pub struct Truth {
    pub is_relative: bool,
    pub parts: Vec<Part>,
}

/// What a [`Truth`] is made for.
#[derive(Clone, Copy)]
pub struct Demand {
    pub float_type: FloatType,
    /// The degree of the polynomials that it will be compared with.
    pub degree: usize,
    /// The rough size of w·f, and how well that has to be known.
    pub size: Size,
    pub tolerance: Size,
}

impl Truth {
    /// For the machine numbers of `problem`, whose ends are such numbers.
    pub fn new(problem: Problem, demand: Demand) -> Result<Self> {
        let mut truth = Self { is_relative: problem.is_relative(), parts: Vec::new() };
        let (function, float_type) = (problem.function, demand.float_type);
        let model =
            |problem: Problem| Model::new(problem, demand.degree, demand.size, demand.tolerance);
        let point = |x: f64| {
            let value = function.value(&real::exact(x), demand.size.bits_above(demand.tolerance));
            Part::Point { x, value }
        };
        let mut pending = vec![[problem.lo, problem.hi]];
        while let Some([lo, hi]) = pending.pop() {
            let problem = Problem { lo, hi, ..problem };
            if lo == hi && truth.is_relative {
                truth.parts.push(point(lo));
                continue;
            }
            let part = |root, model| Part::Range { lo, hi, root, is_negligible: false, model };
            let zero = match model(problem) {
                Ok(model) => {
                    truth.parts.push(part(None, model));
                    continue;
                }
                Err(Obstacle::Zero(place)) => float_type.nearest(&place).clamp(lo, hi),
                Err(Obstacle::Other(error)) => return Err(error),
            };
            let whole = match function.order_of_zero(zero) {
                Some(0) => None,
                Some(order) => {
                    let function = &function.deflated(zero, order);
                    let root = Some(Root { x: zero, order: order as u32 });
                    let outcome = model(Problem { function, ..problem });
                    // Each of two zeros gets a part of its own.
                    if let Err(Obstacle::Zero(other)) = &outcome
                        && let cut = float_type.cast(zero.midpoint(other.to_f64()))
                        && (cut != zero && lo < cut && float_type.step(cut, 1) < hi)
                        && truth.parts.len() + pending.len() < MAX_PARTS
                    {
                        pending.extend([[lo, cut], [float_type.step(cut, 1), hi]]);
                        continue;
                    }
                    outcome.ok().map(|model| part(root, model))
                }
                None if is_negligible(function, [lo, hi], float_type) => {
                    Self::negligible(problem, float_type)?.parts.pop()
                }
                None => None,
            };
            if let Some(part) = whole {
                truth.parts.push(part);
            } else if truth.parts.len() < MAX_PARTS {
                truth.parts.push(point(zero));
                pending.extend((lo < zero).then(|| [lo, float_type.step(zero, -1)]));
                pending.extend((zero < hi).then(|| [float_type.step(zero, 1), hi]));
            } else {
                fail!(
                    Limit,
                    "{} has too many zeros to follow; use --error absolute",
                    function.text
                );
            }
        }
        Ok(truth)
    }

    /// For a range on which the function [`is_negligible`]. Its relative error is then against the
    /// least normal number throughout, so the model need not follow the function down.
    pub fn negligible(problem: Problem, float_type: FloatType) -> Result<Self> {
        let (size, Problem { lo, hi, .. }) = (negligible(float_type), problem);
        let model = Model::absolute(problem.function, [lo, hi], size, size << 3.0)?;
        let part = Part::Range { lo, hi, root: None, is_negligible: true, model };
        Ok(Self { is_relative: true, parts: vec![part] })
    }

    /// The same, with cells on which this denominator is steady, unless it has a zero.
    pub fn split_for(mut self, denominator: &[Float], center: f64) -> Option<Self> {
        for part in &mut self.parts {
            if let Part::Range { model, .. } = part
                && let Cow::Owned(split) =
                    model.split_for(denominator, center, POLE_PRECISION).ok()?
            {
                *model = split;
            }
        }
        Some(self)
    }

    /// False if a sliver around a singular point had to be bridged by samples.
    pub fn is_proved(&self) -> bool {
        self.parts.iter().all(|part| !matches!(part, Part::Range { model, .. } if !model.proved))
    }
}

/// Whether the function is shown to be far below the type's least number, from `lo` to `hi`.
pub fn is_negligible(function: &Expression, [lo, hi]: [f64; 2], float_type: FloatType) -> bool {
    let span = Interval::new(53, lo, hi);
    let jet = function.expand(&span.near(0.5, 0.01), &span, 3, 127);
    jet.over[0].max_size() < negligible(float_type)
}

fn negligible(float_type: FloatType) -> Size {
    Size::ONE << f64::from(float_type.least_spacing() - 10)
}
