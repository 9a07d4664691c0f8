//! A rigorous stand-in for the function: Taylor polynomials with remainders, on cells that tile
//! the piece. The exchange, the rounding and the proof all work on it, so the expression itself is
//! expanded only once a cell, and no feature of it can hide between samples.

use std::cell::OnceCell;
use std::f64::consts::PI;

use rug::{Float, float::Round};

use crate::error::{Error, fail};
use crate::expression::Expression;
use crate::interval::Interval;
use crate::jet::MAX_PRECISION;
use crate::number::show;
use crate::polynomial::Polynomial;
use crate::problem::{Obstacle, Problem, Weight};
use crate::series::{self, Series};
use crate::{real, singularity};

const MAX_CELLS: usize = 20_000;
const MAX_DEPTH: u32 = 4000;
const MAX_TERMS: usize = 200;
/// The effort after which a piece is given up, in rough units of one product of short intervals.
const MAX_WORK: f64 = 1e8;

/// A part of the piece, on which x = `origin` + `radius`·t for a t within [−1, 1].
pub struct Cell {
    span: Interval,
    pub origin: Float,
    pub radius: Float,
    /// The ends of the span in terms of t, rounded outwards.
    pub ends: [f64; 2],
    /// At each t, f lies in this polynomial. The remainder is part of the constant term.
    pub function: Series,
    /// The weight is `multiplier`, if any, over `divisor`, which is positive.
    pub multiplier: Option<Polynomial>,
    pub divisor: Polynomial,
}

/// The function and the weight at one place.
#[derive(Clone)]
pub struct Sample {
    pub x: Float,
    pub value: Float,
    pub weight: Float,
}

impl Sample {
    /// The distance from `center` is kept finite, so that its zeroth power is 1.
    pub fn log2_weight_and_distance(&self, center: f64) -> (f64, f64) {
        let distance = Float::with_val(53, &self.x - center);
        (real::log2(&self.weight), real::log2(&distance).max(-1e6))
    }
}

impl Cell {
    fn weight(&self, t: f64) -> Float {
        let (above, exponent) = self
            .multiplier
            .as_ref()
            .map_or((1.0, 0), |w| (w.at(t), w.exponent));
        real::exact(above / self.divisor.at(t)) << exponent >> self.divisor.exponent
    }

    pub fn sample(&self, t: f64, precision: u32) -> Sample {
        let weight = Float::with_val(precision, self.weight(t).abs());
        let t = Float::with_val(precision, t);
        let higher = real::horner(self.function[1..].iter().map(|c| &c.lo), &t);
        let value = higher * &t + self.function[0].middle();
        Sample {
            x: t * &self.radius + &self.origin,
            value,
            weight,
        }
    }
}

pub struct Model {
    pub cells: Vec<Cell>,
    /// log2 of the most by which the cells may misstate the weighted error.
    pub tolerance: f64,
    /// False if a sliver around a singular point had to be bridged by samples.
    pub proved: bool,
}

impl Model {
    /// Models the problem for a polynomial of this `degree`. `size` is log2 of the size of w·f.
    pub fn new(
        problem: Problem,
        degree: usize,
        size: f64,
        tolerance: f64,
    ) -> Result<Self, Obstacle> {
        let bits = (size - tolerance).max(32.0);
        // If degree + 1 terms reach the minimax error, this many should reach the tolerance.
        let terms = ((degree + 1) as f64 * bits / (bits - 26.0).max(20.0)) as usize + 4;
        let builder = Builder {
            problem,
            terms: [terms.min(MAX_TERMS); 2],
            most_terms: terms.max((0.7 * bits) as usize).min(MAX_TERMS),
            precision: real::precision(bits + 16.0),
            work: 0.0,
            limits: Vec::new(),
            removable_point: OnceCell::new(),
            model: Self {
                cells: Vec::new(),
                tolerance,
                proved: true,
            },
        };
        let mut model = builder.tile(first_spans(problem.span(), degree))?;
        if let Weight::Given(weight) = problem.weight {
            model.make_weight_positive(weight)?;
        }
        Ok(model)
    }

    pub fn sample(&self, x: &Float, precision: u32) -> Sample {
        let index = self.cells.partition_point(|cell| cell.span.hi < *x);
        let cell = &self.cells[index.min(self.cells.len() - 1)];
        let t = Float::with_val(53, x - &cell.origin) / &cell.radius;
        cell.sample(t.to_f64().clamp(cell.ends[0], cell.ends[1]), precision)
    }

    /// log2 of the ratio between the greatest and the least weight of a cell.
    pub fn weight_range(&self) -> f64 {
        let exponents = self.cells.iter().map(|cell| {
            let above = cell.multiplier.as_ref().map_or(0, |w| w.exponent);
            f64::from(above) - f64::from(cell.divisor.exponent)
        });
        exponents.clone().fold(f64::MIN, f64::max) - exponents.fold(f64::MAX, f64::min)
    }

    fn make_weight_positive(&mut self, weight: &Expression) -> crate::error::Result<()> {
        let mut sign = 0.0;
        for cell in &self.cells {
            let Some(w) = &cell.multiplier else { continue };
            let mut before = cell.ends[0];
            for t in chebyshev_points(cell.ends, 8 * w.coefficients.len()) {
                if w.at(t) * sign < -w.error {
                    let mut after = t;
                    for _ in 0..60 {
                        let t = before.midpoint(after);
                        *(if w.at(t) * sign < 0.0 {
                            &mut after
                        } else {
                            &mut before
                        }) = t;
                    }
                    let x = cell.sample((after * 1e9).round() / 1e9, 64).x;
                    fail!(
                        "the weight {} changes sign near x = {}; use its abs() or another --domain",
                        weight.text,
                        x.to_f32()
                    );
                } else if w.at(t).abs() > w.error {
                    sign = w.at(t).signum();
                }
                before = t;
            }
        }
        if sign == 0.0 {
            fail!(
                "the weight {} is zero throughout; give another --weight",
                weight.text
            );
        } else if sign < 0.0 {
            let multipliers = self
                .cells
                .iter_mut()
                .filter_map(|cell| cell.multiplier.as_mut());
            multipliers.for_each(Polynomial::negate);
        }
        Ok(())
    }
}

/// The extrema of the Chebyshev polynomial of degree `gaps`, moved to lie between `ends`.
pub fn chebyshev_points(ends: [f64; 2], gaps: usize) -> impl Iterator<Item = f64> {
    (0..=gaps).map(move |i| {
        let fraction = (1.0 - libm::cos(PI * i as f64 / gaps as f64)) / 2.0;
        ends[0] * (1.0 - fraction) + ends[1] * fraction
    })
}

/// Cuts the piece so that the error has few enough ripples in a cell for f64 to describe it.
fn first_spans(piece: Interval, degree: usize) -> Vec<Interval> {
    let count = if degree <= 14 { 1 } else { degree.div_ceil(6) };
    let inner = chebyshev_points([0.0, 1.0], count).take(count).skip(1);
    let mut cuts = vec![piece.lo.clone()];
    cuts.extend(inner.map(|fraction| piece.near(fraction, 0.001)));
    cuts.push(piece.hi);
    let spans = cuts.windows(2);
    spans
        .map(|ends| Interval {
            lo: ends[0].clone(),
            hi: ends[1].clone(),
        })
        .collect()
}

/// Why one polynomial does not do for a span.
#[derive(PartialEq)]
enum Misfit {
    TooWide,
    NotSmooth,
    /// The enclosure is not finite, or holds a zero that relative error cannot have.
    Singular,
}

struct Builder<'a> {
    problem: Problem<'a>,
    /// The length of the next expansion of the weight and of the function, going by the last.
    terms: [usize; 2],
    /// It rises when it falls short.
    precision: u32,
    most_terms: usize,
    work: f64,
    /// Singular points at which there seems to be a finite limit.
    limits: Vec<Float>,
    removable_point: OnceCell<Option<Float>>,
    model: Model,
}

/// A span with the point to expand about.
struct Site<'a> {
    span: &'a Interval,
    origin: Float,
    radius: Float,
    /// The span, stretched to the origin if that lies outside it.
    hull: Interval,
}

impl<'a> Site<'a> {
    fn new(span: &'a Interval, origin: Float) -> Self {
        let up = |distance| Float::with_val_round(53, distance, Round::Up).0;
        let radius = up(&span.hi - &origin).max(&up(&origin - &span.lo));
        let hull = Interval {
            lo: if origin < span.lo { &origin } else { &span.lo }.clone(),
            hi: if origin > span.hi { &origin } else { &span.hi }.clone(),
        };
        Self {
            span,
            origin,
            radius,
            hull,
        }
    }

    /// Rewrites a polynomial in the t of `source` in this site's t. About an end of the span, the
    /// coefficients of a rippling error would be too large for f64 to sum.
    fn adopt(&self, mut polynomial: Series, source: &Self) -> Series {
        if self.origin != source.origin {
            let precision = polynomial[0].precision();
            let unit = Interval::point(precision, &source.radius);
            let offset = Interval::new(
                precision,
                &self.origin - &source.origin,
                &self.origin - &source.origin,
            );
            series::translate(&mut polynomial, &(&offset / &unit));
            series::dilate(
                &mut polynomial,
                &(&Interval::point(precision, &self.radius) / &unit),
            );
        }
        polynomial
    }
}

impl Builder<'_> {
    fn tile(mut self, spans: Vec<Interval>) -> Result<Model, Obstacle> {
        let mut pending: Vec<_> = spans.into_iter().rev().map(|span| (span, 0)).collect();
        while let Some((span, depth)) = pending.pop() {
            if let Some(cell) = self.cell(&span, depth)? {
                self.model.cells.push(cell);
                continue;
            }
            if depth > MAX_DEPTH || self.model.cells.len() > MAX_CELLS || self.work > MAX_WORK {
                fail!(
                    "{} or its parts vary too fast to follow near x = {}; narrow --domain, use a \
                     finer --partition, or write it without terms that cancel",
                    self.problem.function.text,
                    show(span.lo.to_f64())
                );
            }
            pending.extend(
                span.halves()
                    .into_iter()
                    .rev()
                    .map(|half| (half, depth + 1)),
            );
        }
        Ok(self.model)
    }

    /// The cell for this span, unless it has to be split.
    fn cell(&mut self, span: &Interval, depth: u32) -> Result<Option<Cell>, Obstacle> {
        let middle = Site::new(span, span.near(0.5, 0.004));
        let mut cell = self.expand_cell(&middle, Some(&middle));
        if cell
            .as_ref()
            .is_err_and(|misfit| *misfit != Misfit::TooWide)
        {
            // 0/0 divides out only about the very point, which is most often a short number.
            cell = self.expand_cell(
                &middle,
                Some(&Site::new(span, real::simplest(&span.lo, &span.hi))),
            );
        }
        if cell.is_err()
            && let Some(point) = self.removable_point().filter(|point| !span.contains(point))
        {
            // Beside a 0/0, remainders are far too wide unless the expansion is about that point.
            cell = self
                .expand_cell(&middle, Some(&Site::new(span, point)))
                .or(cell);
        }
        if cell
            .as_ref()
            .is_err_and(|misfit| *misfit == Misfit::Singular)
        {
            if !self.limits.iter().any(|x| span.contains(x)) {
                let Problem {
                    function, weight, ..
                } = self.problem;
                self.work += 20.0 * function.cost(3, span.lo.prec().max(span.hi.prec()) + 200);
                self.limits.extend(singularity::locate(
                    function,
                    span,
                    self.problem.is_relative(),
                )?);
                if let Weight::Given(weight) = weight {
                    let limit =
                        singularity::locate(weight, span, false).map_err(
                            |obstacle| match obstacle {
                                Obstacle::Other(error) => {
                                    Error(format!("the weight {error}")).into()
                                }
                                zero => zero,
                            },
                        );
                    self.limits.extend(limit?);
                }
            } else if depth > 32 {
                cell = self.expand_cell(&middle, None);
                self.model.proved &= cell.is_err();
            }
        }
        Ok(cell.ok())
    }

    /// The shortest number in or near the piece, if the function has a 0/0 there.
    fn removable_point(&self) -> Option<Float> {
        let find = || {
            Some(self.problem.span().near(0.5, 2.0))
                .filter(|x| self.problem.function.is_removable_at(x))
        };
        self.removable_point.get_or_init(find).clone()
    }

    /// The cell about `site`, from an expansion about `source`, or else from samples.
    fn expand_cell(&mut self, site: &Site, source: Option<&Site>) -> Result<Cell, Misfit> {
        let Problem {
            function,
            weight,
            lo,
            hi,
        } = self.problem;
        let relative = self.problem.is_relative();
        let mut tolerance = self.model.tolerance;
        let mut enclose = |expression, forbid_zero, allowance: &dyn Fn(&[Interval]) -> f64| {
            let Some(source) = source else {
                return self.bridge(expression, site.span, allowance);
            };
            let polynomial = self.enclose(expression, source, forbid_zero, allowance)?;
            Ok(site.adopt(polynomial, source))
        };
        let mut multiplier = None;
        if let Weight::Given(weight) = weight {
            // Next to a zero such as that of sqrt(x), no span is short enough for a close relative
            // fit, so a sliver makes do with a loose one.
            let share = real::log2(&site.radius) - libm::log2(hi - lo);
            let accuracy = if share < -80.0 { 40.0 } else { -30.0 };
            let size = |w: &[Interval]| w.iter().map(Interval::log2_max).fold(f64::MIN, f64::max);
            let w = enclose(weight, false, &|w| size(&w[..w.len().min(3)]) + accuracy)?;
            tolerance -= size(&w).max(-4096.0) + 1.0;
            multiplier = Some(Polynomial::enclosing(&w));
        }
        let allowance =
            |f: &[Interval]| tolerance + if relative { f[0].log2_min() - 1.0 } else { 0.0 };
        let function = enclose(function, relative, &allowance)?;
        let mut divisor = Polynomial::one();
        if relative {
            divisor = Polynomial::enclosing(&function);
            if divisor.coefficients[0] < 0.0 {
                divisor.negate();
            }
            // The constant term outweighs the rest, so f keeps well away from zero.
            if divisor.norm() + divisor.error >= 1.75 * divisor.coefficients[0] {
                let (first, last) = (divisor.at(-1.0), divisor.at(1.0));
                let steep = first.min(last) <= divisor.coefficients[0] / 8.0;
                return Err(if steep {
                    Misfit::Singular
                } else {
                    Misfit::TooWide
                });
            }
        }
        let (span, origin, radius) = (site.span, site.origin.clone(), site.radius.clone());
        let t = &(Interval::new(53, &span.lo - &origin, &span.hi - &origin))
            / &Interval::point(53, &radius);
        let ends = [t.lo.to_f64_round(Round::Down), t.hi.to_f64_round(Round::Up)];
        Ok(Cell {
            span: span.clone(),
            origin,
            radius,
            ends,
            function,
            multiplier,
            divisor,
        })
    }

    /// A polynomial in t that encloses the expression on the site. Given the Taylor polynomial,
    /// `allowance` returns log2 of how wide the enclosure may be.
    fn enclose(
        &mut self,
        expression: &Expression,
        site: &Site,
        forbid_zero: bool,
        allowance: &dyn Fn(&[Interval]) -> f64,
    ) -> Result<Series, Misfit> {
        let slot = usize::from(std::ptr::eq(expression, self.problem.function));
        let mut precision = self.precision;
        loop {
            let mut jet = expression.expand(&site.origin, &site.hull, self.terms[slot], precision);
            self.work += expression.cost(jet.terms, jet.at[0].precision());
            let radius = Interval::point(jet.at[0].precision(), &site.radius);
            series::dilate(&mut jet.at, &radius);
            let allowed = allowance(&jet.at) - 1.0;
            let log2_radius = real::log2(&site.radius);
            let remainder = |k: usize| {
                let coefficient = jet
                    .over
                    .get(k)
                    .map_or(f64::NEG_INFINITY, Interval::log2_max);
                coefficient + k as f64 * log2_radius
            };
            let length = (1..jet.terms).find(|&k| remainder(k) <= allowed - 1.0);
            let used = &jet.at[..length.unwrap_or(1).min(jet.at.len())];
            let noise = used
                .iter()
                .map(Interval::log2_width)
                .fold(f64::NEG_INFINITY, f64::max);
            if noise == f64::INFINITY || noise > allowed - 4.0 {
                // Without a value even at high precision, the origin itself is singular.
                if precision >= MAX_PRECISION || (noise == f64::INFINITY && precision > 1000) {
                    return Err(Misfit::Singular);
                }
                precision = real::precision(1.4 * f64::from(precision) + 1.0);
                continue;
            }
            self.precision = precision;
            if let Some(length) = length {
                self.terms[slot] = (length + 3).clamp(6, self.most_terms.max(6));
                jet.at.truncate(length);
                if let Some(coefficient) = jet.over.get(length) {
                    let reach = Interval::new(radius.precision(), -&radius.hi, &radius.hi);
                    jet.at[0] += &(coefficient * &reach.powi(length as u32));
                }
                return Ok(jet.at);
            }
            let range = jet.over[0].clone();
            if !range.is_finite() || (forbid_zero && range.may_be_zero()) {
                return Err(Misfit::Singular);
            } else if range.log2_width() <= allowance(std::slice::from_ref(&range)) {
                return Ok(vec![range]);
            } else if jet.terms == 1 {
                return Err(Misfit::NotSmooth);
            }
            // Try again with more terms if, at the rate that they now fall, enough would do.
            let (last, earlier) = (jet.terms - 1, jet.terms - 1 - jet.terms / 3);
            let rate = (remainder(earlier) - remainder(last)) / (last - earlier) as f64;
            let needed = jet.terms as f64 + (remainder(last) - allowed + 1.0) / rate;
            if self.terms[slot] < self.most_terms && rate > 0.0 && needed < self.most_terms as f64 {
                self.terms[slot] = (needed as usize + 2)
                    .max(self.terms[slot] + 1)
                    .min(self.most_terms);
            } else {
                return Err(Misfit::TooWide);
            }
        }
    }

    /// A constant that spans the values at some points of a sliver. This is no proof.
    fn bridge(
        &mut self,
        expression: &Expression,
        span: &Interval,
        allowance: &dyn Fn(&[Interval]) -> f64,
    ) -> Result<Series, Misfit> {
        let is_narrow = |y: &Interval, margin: f64| {
            y.is_finite() && y.log2_width() <= allowance(std::slice::from_ref(y)) - margin
        };
        let values = [0.01, 0.3, 0.7, 0.99].map(|fraction| {
            expression.value_until(&span.near(fraction, 0.001), |y| is_narrow(y, 8.0))
        });
        self.work += values
            .iter()
            .map(|y| 2.0 * expression.cost(1, y.precision()))
            .sum::<f64>();
        let range = values[1..].iter().fold(values[0].clone(), Interval::hull);
        if is_narrow(&range, 2.0) {
            Ok(vec![range])
        } else {
            Err(Misfit::Singular)
        }
    }
}
