//! Splits a piece until a Taylor polynomial encloses the function closely on each part.

use std::cell::OnceCell;

use rug::{Float, float::Round};

use crate::arithmetic::interval::Interval;
use crate::arithmetic::polynomial::Polynomial;
use crate::arithmetic::real::{self, chebyshev_points};
use crate::arithmetic::series::{self, Series};
use crate::arithmetic::show::show;
use crate::error::fail;
use crate::expression::Expression;
use crate::expression::jet::MAX_PRECISION;
use crate::model::cell::Cell;
use crate::model::problem::{Obstacle, Problem, Weight};
use crate::model::singularity;

const MAX_CELLS: usize = 20_000;
const MAX_DEPTH: u32 = 4000;
const MAX_TERMS: usize = 200;
/// The effort after which a piece is given up, in rough units of one product of short intervals.
const MAX_WORK: f64 = 1e8;

/// The cells from left to right, and whether all are proved. The arguments are those of
/// [`Model::new`](crate::model::Model::new).
pub fn tile(
    problem: Problem,
    degree: usize,
    size: f64,
    tolerance: f64,
) -> Result<(Vec<Cell>, bool), Obstacle> {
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
        cells: Vec::new(),
        tolerance,
        proved: true,
    };
    builder.tile(first_spans(problem.span(), degree))
}

/// Cuts the piece so that the error has few enough ripples in a cell for f64 to describe it.
fn first_spans(piece: Interval, degree: usize) -> Vec<Interval> {
    let count = if degree <= 14 { 1 } else { degree.div_ceil(6) };
    let inner = chebyshev_points([0.0, 1.0], count).take(count).skip(1);
    let mut cuts = vec![piece.lo.clone()];
    cuts.extend(inner.map(|fraction| piece.near(fraction, 0.001)));
    cuts.push(piece.hi);
    let spans = cuts.windows(2);
    spans.map(|ends| Interval { lo: ends[0].clone(), hi: ends[1].clone() }).collect()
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
    cells: Vec<Cell>,
    tolerance: f64,
    proved: bool,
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
        Self { span, origin, radius, hull }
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
            series::dilate(&mut polynomial, &(&Interval::point(precision, &self.radius) / &unit));
        }
        polynomial
    }
}

impl Builder<'_> {
    fn tile(mut self, spans: Vec<Interval>) -> Result<(Vec<Cell>, bool), Obstacle> {
        let mut pending: Vec<_> = spans.into_iter().rev().map(|span| (span, 0)).collect();
        while let Some((span, depth)) = pending.pop() {
            if let Some(cell) = self.cell(&span, depth)? {
                self.cells.push(cell);
                continue;
            }
            if depth > MAX_DEPTH || self.cells.len() > MAX_CELLS || self.work > MAX_WORK {
                fail!(
                    Limit,
                    "{} or its parts vary too fast to follow near x = {}; narrow --domain, use a \
                     finer --partition, or write it without terms that cancel",
                    self.problem.function.text,
                    show(span.lo.to_f64())
                );
            }
            pending.extend(span.halves().into_iter().rev().map(|half| (half, depth + 1)));
        }
        Ok((self.cells, self.proved))
    }

    /// The cell for this span, unless it has to be split.
    fn cell(&mut self, span: &Interval, depth: u32) -> Result<Option<Cell>, Obstacle> {
        let middle = Site::new(span, span.near(0.5, 0.004));
        let mut cell = self.expand_cell(&middle, Some(&middle));
        if cell.as_ref().is_err_and(|misfit| *misfit != Misfit::TooWide) {
            // 0/0 divides out only about the very point, which is most often a short number.
            cell = self
                .expand_cell(&middle, Some(&Site::new(span, real::simplest(&span.lo, &span.hi))));
        }
        if cell.is_err()
            && let Some(point) = self.removable_point().filter(|point| !span.contains(point))
        {
            // Beside a 0/0, remainders are far too wide unless the expansion is about that point.
            cell = self.expand_cell(&middle, Some(&Site::new(span, point))).or(cell);
        }
        if cell.as_ref().is_err_and(|misfit| *misfit == Misfit::Singular) {
            if !self.limits.iter().any(|x| span.contains(x)) {
                let Problem { function, weight, .. } = self.problem;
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
                                Obstacle::Other(error) => error.within("the weight ").into(),
                                zero => zero,
                            },
                        );
                    self.limits.extend(limit?);
                }
            } else if depth > 32 {
                cell = self.expand_cell(&middle, None);
                self.proved &= cell.is_err();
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
        let Problem { function, weight, lo, hi } = self.problem;
        let relative = self.problem.is_relative();
        let mut tolerance = self.tolerance;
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
                return Err(if steep { Misfit::Singular } else { Misfit::TooWide });
            }
        }
        let (span, origin, radius) = (site.span, site.origin.clone(), site.radius.clone());
        let t = &(Interval::new(53, &span.lo - &origin, &span.hi - &origin))
            / &Interval::point(53, &radius);
        let ends = [t.lo.to_f64_round(Round::Down), t.hi.to_f64_round(Round::Up)];
        Ok(Cell { span: span.clone(), origin, radius, ends, function, multiplier, divisor })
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
                let coefficient = jet.over.get(k).map_or(f64::NEG_INFINITY, Interval::log2_max);
                coefficient + k as f64 * log2_radius
            };
            let length = (1..jet.terms).find(|&k| remainder(k) <= allowed - 1.0);
            let used = &jet.at[..length.unwrap_or(1).min(jet.at.len())];
            let noise = used.iter().map(Interval::log2_width).fold(f64::NEG_INFINITY, f64::max);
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
                self.terms[slot] =
                    (needed as usize + 2).max(self.terms[slot] + 1).min(self.most_terms);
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
        self.work += values.iter().map(|y| 2.0 * expression.cost(1, y.precision())).sum::<f64>();
        let range = values[1..].iter().fold(values[0].clone(), Interval::hull);
        if is_narrow(&range, 2.0) { Ok(vec![range]) } else { Err(Misfit::Singular) }
    }
}
