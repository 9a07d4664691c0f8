//! Remez's exchange, in multiprecision.
//!
//! Each round finds the peaks of the error and brings them into the reference. The point that
//! leaves is picked by the ratio test of the dual simplex method. For a full set of monomials that
//! is the usual rule of alternating signs, and it stays right for sets where that rule is not, such
//! as odd powers on both sides of zero. The levelled error only rises, and never passes the minimax
//! error, so it and the highest peak bracket the answer.

use rug::Float;

use crate::arithmetic::real::{self, chebyshev_points};
use crate::arithmetic::size::Size;
use crate::model::Model;
use crate::model::basis::Basis;
use crate::model::cell::Sample;
use crate::model::peaks::highest;
use crate::model::problem::{Problem, Weight};
use crate::model::residual::Residual;

const MAX_ROUNDS: usize = 200;
/// How closely the highest peak must agree with the levelled error.
const AGREEMENT: f64 = 1.0 / (1 << 25) as f64;

pub struct Minimax {
    /// One for every power up to the degree.
    pub coefficients: Vec<Float>,
    pub error: Float,
    /// Where the error peaks.
    pub reference: Vec<Sample>,
}

impl Minimax {
    /// The working precision that it took.
    pub fn precision(&self) -> u32 {
        self.coefficients[0].prec()
    }
}

/// The best polynomial with real coefficients, or else the x of a peak that would not level.
pub fn exchange(
    problem: Problem,
    model: &Model,
    basis: &Basis,
    precision: u32,
) -> Result<Minimax, f64> {
    let mut reference =
        Reference::new(basis, first_samples(problem, model, basis, precision), precision);
    // A peak this little above the level says nothing about the function itself.
    let noise = (model.tolerance >> 4.0).to_float();
    let mut place = problem.lo;
    for round in 1..=MAX_ROUNDS {
        if !reference.solution.iter().all(Float::is_finite) {
            break;
        }
        let coefficients = reference.coefficients();
        let mut peaks = Residual::new(model, basis, &coefficients, precision).peaks();
        let level = Float::with_val(53, reference.level());
        let enough = level.clone() * (1.0 + AGREEMENT) + &noise;
        let error = highest(&peaks);
        // An error that is lost in the model's own may never level, and need not.
        let is_lost = round > reference.samples.len() && Size::of(&error) <= model.tolerance;
        if error <= enough || is_lost {
            return Ok(Minimax {
                coefficients,
                error: level.min(&error),
                reference: reference.samples,
            });
        }
        peaks.retain(|peak| *peak.error.as_abs() > enough);
        peaks.sort_by(|a, b| b.error.as_abs().total_cmp(&a.error.as_abs()));
        peaks.truncate(4 * reference.samples.len());
        place = peaks[0].cell.sample(peaks[0].t, precision).x.to_f64();
        for peak in peaks {
            reference.exchange(peak.cell.sample(peak.t, precision), peak.error.is_sign_negative());
        }
    }
    Err(place)
}

/// Chebyshev points on a stretch where the signs of a best error are sure to alternate.
fn first_samples(problem: Problem, model: &Model, basis: &Basis, precision: u32) -> Vec<Sample> {
    let Problem { mut lo, mut hi, .. } = problem;
    let gaps = basis.monomials.len();
    let mut ends = [0.0, 1.0];
    if !basis.is_full() && lo < basis.center && basis.center < hi {
        // By Descartes' rule of signs, any monomials will do on one side of the centre.
        *(if hi - basis.center < basis.center - lo { &mut hi } else { &mut lo }) = basis.center;
    }
    if !basis.is_full() || matches!(problem.weight, Weight::Given(_)) {
        // Keep off the ends and the middle, where the weight or every monomial may be zero.
        ends = [0.13 / gaps as f64, 1.0 - 0.07 / gaps as f64];
    }
    let x = |fraction| (Float::with_val(precision, hi) - lo) * fraction + lo;
    chebyshev_points(ends, gaps).map(|fraction| model.sample(&x(fraction), precision)).collect()
}

/// The equations ±w·(p − f) = E at one more point than p has coefficients, kept solved.
struct Reference<'a> {
    basis: &'a Basis,
    precision: u32,
    samples: Vec<Sample>,
    /// The columns of the inverse matrix. Minus the last entry of each is its point's multiplier in
    /// the dual problem, which the exchange keeps from going negative.
    inverse: Vec<Vec<Float>>,
    /// The coefficients, and then E.
    solution: Vec<Float>,
}

impl<'a> Reference<'a> {
    /// Solves by Gauss–Jordan elimination, with alternating signs.
    fn new(basis: &'a Basis, samples: Vec<Sample>, precision: u32) -> Self {
        let size = samples.len();
        let unit = |k| (0..size).map(|j| Float::with_val(precision, u32::from(j == k))).collect();
        let inverse = (0..size).map(unit).collect();
        let mut reference = Self { basis, precision, samples, inverse, solution: unit(size) };
        for k in 0..size {
            let (row, excess) = reference.equation(&reference.samples[k], k % 2 == 1);
            let shares = reference.shares(&row);
            reference.pivot(k, &shares, &excess);
        }
        if *reference.level() < 0 {
            // Flipping every sign negates E, and the inverse but for its last row.
            reference.solution[size - 1] *= -1;
            for column in &mut reference.inverse {
                column[..size - 1].iter_mut().for_each(|entry| *entry *= -1);
            }
        }
        reference
    }

    fn level(&self) -> &Float {
        &self.solution[self.solution.len() - 1]
    }

    fn coefficients(&self) -> Vec<Float> {
        let mut all = vec![Float::new(self.precision); self.basis.degree() + 1];
        for (&j, coefficient) in self.basis.monomials.iter().zip(&self.solution) {
            all[j].clone_from(coefficient);
        }
        all
    }

    /// A point's row of the matrix, and by how much its signed error is now above E.
    fn equation(&self, sample: &Sample, negative: bool) -> (Vec<Float>, Float) {
        let mut sample = sample.clone();
        if negative {
            sample.weight *= -1;
        }
        let mut row = self.basis.weighted(&sample);
        row.push(Float::with_val(self.precision, -1));
        let excess = real::dot(&row, &self.solution, self.precision) - sample.weight * sample.value;
        (row, excess)
    }

    /// A row as a combination of the present rows.
    fn shares(&self, row: &[Float]) -> Vec<Float> {
        self.inverse.iter().map(|column| real::dot(row, column, self.precision)).collect()
    }

    /// Puts the row with these `shares` in the place of row `k`.
    fn pivot(&mut self, k: usize, shares: &[Float], excess: &Float) {
        let mut pivot = std::mem::take(&mut self.inverse[k]);
        let reciprocal = shares[k].clone().recip();
        pivot.iter_mut().for_each(|entry| *entry *= &reciprocal);
        for (column, share) in self.inverse.iter_mut().zip(shares) {
            real::subtract_multiple(column, share, &pivot);
        }
        real::subtract_multiple(&mut self.solution, excess, &pivot);
        self.inverse[k] = pivot;
    }

    /// Brings a point in, if its error is still above the level.
    fn exchange(&mut self, sample: Sample, negative: bool) {
        let (row, excess) = self.equation(&sample, negative);
        if excess <= 0 {
            return;
        }
        let shares = self.shares(&row);
        // The shares add up to 1, so some are positive. A tiny one is a zero blurred by rounding.
        let least = real::power_of_two(-(self.precision as i32) / 2);
        let ratio = |k: usize| {
            -Float::with_val(self.precision, &self.inverse[k][row.len() - 1] / &shares[k])
        };
        let ratios = (0..shares.len()).filter(|&k| shares[k] > least).map(|k| (ratio(k), k));
        if let Some((_, k)) = ratios.min_by(|a, b| a.0.total_cmp(&b.0)) {
            self.pivot(k, &shares, &excess);
            self.samples[k] = sample;
        }
    }
}
