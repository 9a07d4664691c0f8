//! Chooses machine coefficients together, so that each makes up for the rounding of the others.
//!
//! The polynomials with machine coefficients near the ideal ones form a lattice, and their errors
//! at sample points form another (Brisebarre and Chevillard's approach).

use nalgebra::{DMatrix, DVector};
use rug::Float;

use crate::arithmetic::real;
use crate::arithmetic::size::Size;
use crate::fit::form::{Form, Stored};
use crate::fit::lattice;
use crate::fit::remez::Minimax;
use crate::model::Model;
use crate::model::basis::Basis;
use crate::model::cell::Sample;
use crate::model::problem::Problem;
use crate::model::residual::Residual;

/// An error within this factor of the minimax error is not worth improving.
const CLOSE_ENOUGH: f64 = 1.005;
/// How often to search again after a coefficient has left its binade, and so its lattice.
const SEARCHES: usize = 6;
/// The bits that the reduction needs beyond those that the Gram matrix's condition takes.
const REDUCTION_BITS: f64 = 48.0;
/// The search hopes to gain no more than this many bits over rounding to nearest, and tells errors
/// apart to `UNIT_BITS` below that hope. Together they fit in an f64.
const MOST_GAINED: u32 = 30;
const UNIT_BITS: u32 = 12;

pub struct Rounding<'a> {
    pub problem: Problem<'a>,
    pub model: &'a Model,
    pub basis: &'a Basis,
    pub ideal: &'a Minimax,
    pub form: Form,
}

pub struct Chosen {
    pub stored: Stored,
    /// Proved on the model.
    pub bound: Float,
    /// The sampled error if each coefficient were rounded by itself.
    pub nearest_error: Float,
}

impl Rounding<'_> {
    /// The best coefficients found, unless they or their error overflow.
    pub fn choose(&self) -> Option<Chosen> {
        let nearest = self.form.nearest(&self.ideal.coefficients);
        let chosen = nearest.is_finite().then(|| self.improve(nearest))?;
        (chosen.nearest_error < f64::MAX / 2.0 && chosen.bound < f64::MAX).then_some(chosen)
    }

    fn improve(&self, nearest: Stored) -> Chosen {
        let assess = |stored: Stored| {
            let residual =
                Residual::new(self.model, self.basis, &stored.values(), self.ideal.precision());
            (residual.sampled_maximum(), residual, stored)
        };
        let mut best = assess(nearest.clone());
        let nearest_error = best.0.clone();
        let noise = self.model.tolerance.to_float();
        if nearest_error > self.ideal.error.clone() * CLOSE_ENOUGH + noise {
            let search = LatticeSearch::new(self, &nearest_error);
            let (mut start, mut wanted) = (nearest, self.ideal.coefficients.clone());
            for _ in 0..SEARCHES {
                wanted = search.closest(&start, &wanted);
                start = self.form.nearest_with(&wanted, start.scale);
                if !start.is_finite() {
                    break;
                }
                let candidate = assess(start.clone());
                let is_faithful = search.is_negligible(&start.values(), &wanted, &candidate.0);
                if candidate.0 < best.0 {
                    best = candidate;
                }
                if is_faithful {
                    break;
                }
            }
        }
        let (error, residual, stored) = best;
        Chosen { stored, bound: residual.bound(&error), nearest_error }
    }
}

struct LatticeSearch<'a> {
    rounding: &'a Rounding<'a>,
    samples: Vec<Sample>,
    /// Each weighted monomial at each sample.
    rows: Vec<Vec<Float>>,
    /// The greatest magnitude of each weighted monomial.
    reaches: Vec<Float>,
    /// The least error worth telling apart. The f64 search counts in these.
    unit: Float,
    /// The error that a change of 1 in each coefficient is charged, in a row of its own. It keeps
    /// out large terms that cancel, which would be evaluated badly.
    charges: Vec<Float>,
    precision: u32,
}

impl<'a> LatticeSearch<'a> {
    fn new(rounding: &'a Rounding<'a>, nearest_error: &Float) -> Self {
        let Rounding { problem, model, basis, ideal, .. } = *rounding;
        let precision = ideal.precision();
        let x = |fraction| {
            (Float::with_val(precision, problem.hi) - problem.lo) * fraction + problem.lo
        };
        let mut places: Vec<_> =
            real::chebyshev_points([0.0, 1.0], 5 * basis.degree() + 8).map(x).collect();
        // The rounding of the constant term shows in full at the centre.
        places.push(real::exact(basis.center.clamp(problem.lo, problem.hi)));
        let mut samples: Vec<_> = places.iter().map(|x| model.sample(x, precision)).collect();
        samples.extend_from_slice(&ideal.reference);
        let rows: Vec<_> = samples.iter().map(|sample| basis.weighted(sample)).collect();
        let reach =
            |j: usize| rows.iter().fold(real::exact(0.0), |most, row| most.max(&row[j].as_abs()));
        let reaches = Vec::from_iter((0..basis.monomials.len()).map(reach));
        let hope = (nearest_error.clone() >> MOST_GAINED).max(&ideal.error);
        // A term may change by a part of its own size, or by so little that evaluating it is
        // harmless.
        let rate = |(&j, reach): (&usize, &Float)| {
            let term = reach.clone() * &*ideal.coefficients[j].as_abs();
            (hope.clone() * 4u32 / term).min(&real::exact(8.0 * rounding.form.float_type.epsilon()))
        };
        let rates = Vec::from_iter(basis.monomials.iter().zip(&reaches).map(rate));
        // The charges also bound the condition number of the Gram matrix.
        let least = rates.iter().map(Size::of).fold(Size::ONE, Size::min);
        let precision = real::precision(REDUCTION_BITS - least.pow(2).log2());
        let charges = rates.into_iter().zip(&reaches).map(|(rate, reach)| rate * reach).collect();
        Self { rounding, samples, rows, reaches, unit: hope >> UNIT_BITS, charges, precision }
    }

    /// Whether two polynomials differ by much less than `error`.
    fn is_negligible(&self, a: &[Float], b: &[Float], error: &Float) -> bool {
        let mut terms = self.rounding.basis.monomials.iter().zip(&self.reaches);
        terms.all(|(&j, reach)| Float::with_val(53, &a[j] - &b[j]).abs() * reach * 512 <= *error)
    }

    /// The best point found in the lattice through `start` that has the spacing near `wanted`.
    fn closest(&self, start: &Stored, wanted: &[Float]) -> Vec<Float> {
        let Rounding { basis, ideal, form, .. } = *self.rounding;
        let precision = self.precision;
        let mut values: Vec<_> =
            start.values().iter().map(|c| Float::with_val(precision, c)).collect();
        // The high powers come first: their steps are the shortest, which saves the reduction work.
        let (mut free, mut steps) = (Vec::new(), Vec::new());
        for (column, &j) in basis.monomials.iter().enumerate().rev() {
            if let Some(step) = form.step(wanted, j, start.scale)
                && !ideal.coefficients[j].is_zero()
            {
                let needless = (Size::of(&self.unit) / Size::of(&step))
                    .bits_above(Size::of(&self.reaches[column]));
                steps.push(Float::with_val(precision, step) << needless.clamp(0.0, 1e6) as i32);
                free.push(column);
            }
        }
        if free.is_empty() {
            return values;
        }
        let charges = Vec::from_iter(free.iter().map(|&column| self.charges[column].clone()));
        let mut moves = lattice::reduce(&self.gram(&free, &steps, &charges, precision), precision);
        for combination in &mut moves {
            combination.iter_mut().zip(&steps).for_each(|(count, step)| *count *= step);
        }

        let in_units = |error: Float| (Float::with_val(53, error) / &self.unit).to_f64();
        let chosen: Vec<_> = basis.monomials.iter().map(|&j| values[j].clone()).collect();
        let errors = self.rows.iter().zip(&self.samples).map(|(row, sample)| {
            in_units(real::dot(row, &chosen, precision) - &sample.weight * &sample.value)
        });
        let height = self.rows.len() + free.len();
        let offset = DVector::from_iterator(height, errors.chain(free.iter().map(|_| 0.0)));
        let columns: Vec<_> = self
            .rows
            .iter()
            .map(|row| {
                free.iter().map(|&j| Float::with_val(precision, &row[j])).collect::<Vec<_>>()
            })
            .collect();
        let effects =
            DMatrix::from_fn(height, free.len(), |i, k| match i.checked_sub(columns.len()) {
                None => in_units(real::dot(&columns[i], &moves[k], precision)),
                Some(j) => in_units(moves[k][j].clone() * &charges[j]),
            });
        let counts =
            lattice::closest(&effects, &offset, in_units(ideal.error.clone()) * CLOSE_ENOUGH);
        for (count, change) in counts.iter().zip(&moves) {
            for (&column, change) in free.iter().zip(change) {
                values[basis.monomials[column]] += change.clone() * count;
            }
        }
        values
    }

    /// The lower triangle of inner products between the effects of one step in each coefficient.
    fn gram(
        &self,
        free: &[usize],
        steps: &[Float],
        charges: &[Float],
        precision: u32,
    ) -> Vec<Vec<Float>> {
        let basis = self.rounding.basis;
        let mut moments = vec![Float::new(precision); 2 * basis.degree() + 1];
        for sample in &self.samples {
            let z = Float::with_val(precision, &sample.x - basis.center);
            let mut term = Float::with_val(precision, sample.weight.square_ref());
            for moment in &mut moments {
                *moment += &term;
                term *= &z;
            }
        }
        let power = |a: usize| basis.monomials[free[a]] - basis.deflation;
        let entry = |a: usize, b: usize| {
            let mut product = moments[power(a) + power(b)].clone();
            if a == b {
                product += &charges[a] * &charges[a];
            }
            product * &steps[a] * &steps[b]
        };
        (0..free.len()).map(|a| (0..=a).map(|b| entry(a, b)).collect()).collect()
    }
}
