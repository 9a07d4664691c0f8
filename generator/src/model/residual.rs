//! The weighted error of a polynomial against a [`Model`]: its peaks, and a proved bound.
//!
//! On each cell the function is subtracted in multiprecision. What is left has no more to cancel,
//! so the search and the proof run in f64.

use rug::Float;

use crate::arithmetic::interval::Interval;
use crate::arithmetic::polynomial::{Polynomial, SAFETY};
use crate::arithmetic::real;
use crate::arithmetic::series;
use crate::model::Model;
use crate::model::basis::Basis;
use crate::model::cell::Cell;

/// The bound is refined until it is within this factor of a value that the error takes.
const TIGHTNESS: f64 = 1.0 + 1.0 / 8192.0;

pub struct Residual<'a> {
    cells: Vec<CellError<'a>>,
}

/// The error on one cell: `numerator` over the cell's divisor.
struct CellError<'a> {
    cell: &'a Cell,
    numerator: Polynomial,
}

pub struct Peak<'a> {
    pub cell: &'a Cell,
    pub t: f64,
    /// With its sign.
    pub error: Float,
}

impl<'a> Residual<'a> {
    /// The error of Σ `coefficients[j]`·(x − center)ʲ.
    pub fn new(model: &'a Model, basis: &Basis, coefficients: &[Float], precision: u32) -> Self {
        let (center, coefficients) = (basis.center, &coefficients[basis.deflation..]);
        let polynomial: Vec<_> =
            coefficients.iter().map(|c| Interval::point(precision, c)).collect();
        let error = |cell: &'a Cell| {
            let mut local = polynomial.clone();
            let offset = Interval::new(precision, &cell.origin - center, &cell.origin - center);
            series::translate(&mut local, &offset);
            series::dilate(&mut local, &Interval::point(precision, &cell.radius));
            let difference =
                Polynomial::enclosing(&series::add(&local, &series::negate(&cell.function)));
            let numerator = match &cell.multiplier {
                Some(weight) => difference.times(weight),
                None => difference,
            };
            CellError { cell, numerator }
        };
        Self { cells: model.cells.iter().map(error).collect() }
    }

    /// The highest peak of each stretch on which the error keeps its sign, from left to right.
    pub fn peaks(&self) -> Vec<Peak<'a>> {
        let mut peaks: Vec<Peak> = Vec::new();
        for peak in self.cells.iter().flat_map(CellError::peaks) {
            match peaks.last_mut() {
                Some(last) if last.error.is_sign_negative() == peak.error.is_sign_negative() => {
                    if *peak.error.as_abs() > *last.error.as_abs() {
                        *last = peak;
                    }
                }
                _ => peaks.push(peak),
            }
        }
        peaks
    }

    /// The greatest magnitude that the search finds.
    pub fn sampled_maximum(&self) -> Float {
        highest(&self.peaks())
    }

    /// An upper bound on the magnitude, given `reached`, a magnitude that the error attains.
    pub fn bound(&self, reached: &Float) -> Float {
        let bounds = self.cells.iter().map(|error| {
            let reached = (reached.clone() >> error.exponent()).to_f64();
            // A floor far below f64 keeps the bound from underflowing to zero.
            real::exact(error.bound(reached)) << error.exponent().max(-1 << 20)
        });
        bounds.fold(real::exact(0.0), |most, bound| most.max(&bound))
    }
}

pub fn highest(peaks: &[Peak]) -> Float {
    (peaks.iter()).fold(real::exact(0.0), |most, peak| most.max(&peak.error.as_abs()))
}

impl<'a> CellError<'a> {
    fn exponent(&self) -> i32 {
        self.numerator.exponent.saturating_sub(self.cell.divisor.exponent)
    }

    fn at(&self, t: f64) -> f64 {
        self.numerator.at(t) / self.cell.divisor.at(t)
    }

    fn peaks(&self) -> Vec<Peak<'a>> {
        // Terms too small to matter cannot add a ripple.
        let least = self.numerator.norm() * 1e-9;
        let degree = self.numerator.coefficients.iter().rposition(|c| c.abs() > least);
        let points = real::chebyshev_points(self.cell.ends, 3 * degree.unwrap_or(0) + 4);
        let samples: Vec<_> = points.map(|t| (t, self.at(t))).collect();
        let mut peaks = Vec::new();
        for (i, &(t, error)) in samples.iter().enumerate() {
            let (before, after) =
                (samples[i.saturating_sub(1)], samples[(i + 1).min(samples.len() - 1)]);
            let sign = error.signum();
            if (i == 0 || sign * error > sign * before.1) && sign * error >= sign * after.1 {
                let top = golden_section(|t| sign * self.at(t), before.0, after.0);
                let t = if sign * self.at(top) > sign * error { top } else { t };
                let error = real::exact(self.at(t)) << self.exponent();
                peaks.push(Peak { cell: self.cell, t, error });
            }
        }
        peaks
    }

    /// Branch and bound. On a segment of length s, a polynomial strays from its chord by at most
    /// s²/8 times its curvature, and a ratio of two chords is greatest at an end.
    fn bound(&self, mut reached: f64) -> f64 {
        let (numerator, divisor) = (&self.numerator, &self.cell.divisor);
        let (bend_above, bend_below) = (numerator.curvature() / 8.0, divisor.curvature() / 8.0);
        let point = |t: f64| (t, numerator.at(t).abs(), divisor.at(t));
        let mut segments = vec![self.cell.ends.map(point)];
        let mut bound: f64 = 0.0;
        while let Some(ends @ [left, right]) = segments.pop() {
            let square = (right.0 - left.0) * (right.0 - left.0);
            let above = numerator.error + square * bend_above;
            let below = (divisor.error + square * bend_below) * SAFETY;
            let [first, last] = ends.map(|(_, n, d)| (n + above) / (d - below).max(0.0) * SAFETY);
            let most = first.max(last);
            let is_futile = square * bend_above <= numerator.error && square * bend_below < 1e-6;
            if most <= reached * TIGHTNESS || is_futile {
                bound = bound.max(most);
            } else {
                let middle = point(left.0.midpoint(right.0));
                reached = reached.max(middle.1 / middle.2);
                segments.extend([[left, middle], [middle, right]]);
            }
        }
        bound
    }
}

/// Where a function with one hump between `lo` and `hi` is greatest.
fn golden_section(function: impl Fn(f64) -> f64, mut lo: f64, mut hi: f64) -> f64 {
    const SHORT: f64 = 0.381_966_011_250_105;
    let mut best = lo + SHORT * (hi - lo);
    let mut value = function(best);
    // `hi` is always the end farther from `best`, whichever side it is on.
    for _ in 0..22 {
        let trial = best + SHORT * (hi - best);
        let trial_value = function(trial);
        if trial_value > value {
            (lo, best, value) = (best, trial, trial_value);
        } else {
            (lo, hi) = (trial, lo);
        }
    }
    best
}
