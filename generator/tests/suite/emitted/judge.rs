//! Measures compiled code against MPFR.

use erfc_generator::{FloatType, Measure, Piece, Table};
use fastrand::Rng;
use rayon::prelude::*;
use rug::Float;

use super::compiled::BUILDS;
use crate::support::Oracle;

/// A table, and what it stands for: `scale` times the oracle.
pub struct Case {
    pub table: Table,
    pub oracle: Oracle,
    pub scale: f64,
    pub weight: fn(f64) -> f64,
}

/// The worst that was seen, by any build.
#[derive(Default)]
pub struct Seen {
    pub error: f64,
    pub ulp: f64,
    /// The largest size of the function in the measure.
    pub size: f64,
}

impl Case {
    pub fn new(table: Table, oracle: Oracle) -> Self {
        Self { table, oracle, scale: 1.0, weight: |_| 1.0 }
    }

    fn is_single(&self) -> bool {
        self.table.float_type == FloatType::F32
    }

    pub fn epsilon(&self) -> f64 {
        if self.is_single() { f32::EPSILON.into() } else { f64::EPSILON }
    }

    fn least_normal(&self) -> f64 {
        if self.is_single() { f32::MIN_POSITIVE.into() } else { f64::MIN_POSITIVE }
    }

    pub fn domain(&self) -> [f64; 2] {
        [self.table.pieces[0].lo, self.table.pieces[self.table.pieces.len() - 1].hi]
    }

    fn piece(&self, x: f64) -> &Piece {
        &self.table.pieces[self.table.pieces[1..].partition_point(|piece| piece.lo <= x)]
    }

    /// Arguments all over the domain, and at every distance from the ends, the centres and zero.
    pub fn arguments(&self, random: &mut Rng, count: usize) -> Vec<f64> {
        let ([lo, hi], pieces) = (self.domain(), &self.table.pieces);
        let mut arguments =
            Vec::from_iter(pieces.iter().map(|piece| piece.lo).chain([hi, 0.0, -0.0]));
        for _ in 0..count {
            let piece = &pieces[random.usize(..pieces.len())];
            let (width, sign) = (piece.hi - piece.lo, if random.bool() { 1.0 } else { -1.0 });
            let mut within = |least: f64| sign * least.powf(random.f64());
            let near = |x: f64, distance: f64| x + x.abs().max(width) * distance;
            let choices = [
                near(piece.lo, within(self.epsilon() / 4.0)),
                near(piece.hi, within(self.epsilon() / 4.0)),
                near(piece.center, within(self.epsilon() / 4.0)),
                within(self.least_normal() * self.epsilon()),
                self.least_normal() * 8.0 * within(self.epsilon()),
            ];
            arguments.push(
                *choices.get(random.usize(..12)).unwrap_or(&(piece.lo + width * random.f64())),
            );
        }
        arguments.iter_mut().filter(|_| self.is_single()).for_each(|x| *x = (*x as f32).into());
        arguments.retain(|x| (lo..=hi).contains(x));
        arguments
    }

    fn truth(&self, x: f64) -> Float {
        // The oracles cancel up to twice the bits of a small argument's exponent.
        let precision = 200 + 2 * x.abs().log2().clamp(-1100.0, 0.0).abs() as u32;
        (self.oracle)(Float::with_val(precision, x)) * self.scale
    }

    /// Checks that no pair is past its piece's `pair_error`.
    pub fn judge_pairs(&self, function: impl Fn(f64) -> [[f64; 2]; 3], arguments: &[f64]) {
        for &x in arguments {
            let (truth, bound) = (self.truth(x), self.piece(x).pair_error.unwrap());
            let least = Float::with_val(53, self.least_normal() * 2.0 / self.epsilon());
            for ([high, low], build) in function(x).into_iter().zip(BUILDS) {
                let miss = (truth.clone() - high - low).abs();
                let error = match self.table.measure {
                    Measure::Relative => miss / truth.clone().abs().max(&least),
                    _ => miss * (self.weight)(x).abs(),
                };
                assert!(
                    error <= bound || truth.is_nan(),
                    "{build}'s pair at {x:e} is past {bound:e}\n{self}"
                );
            }
        }
    }

    /// Checks that the results at the table's exact points are correctly rounded.
    pub fn judge_exact_points(&self, function: &impl Fn(f64) -> [f64; 3]) {
        let round = |x: Float| if self.is_single() { x.to_f32().into() } else { x.to_f64() };
        let points = |item: &String| match Float::parse(item) {
            Ok(x) => vec![round(Float::with_val(200, x))],
            Err(_) => self.table.pieces.iter().flat_map(|piece| [piece.lo, piece.hi]).collect(),
        };
        for x in self.table.exact_at.iter().flat_map(points) {
            let expected = round(self.truth(x));
            assert!(function(x) == [expected; 3] || expected.is_nan(), "inexact at {x:e}\n{self}");
        }
    }

    /// Checks that no result is past its piece's `code_error`.
    pub fn judge(&self, function: &impl Fn(f64) -> [f64; 3], arguments: &[f64]) -> Seen {
        let mut seen = Seen::default();
        for &x in arguments {
            let truth = self.truth(x);
            if truth.is_nan() && x == 0.0 {
                continue;
            }
            let size = truth.clone().abs().max(&Float::with_val(53, self.least_normal()));
            let ulp = Float::with_val(53, self.epsilon()) << (size.get_exp().unwrap() - 1);
            let unit = match self.table.measure {
                Measure::Relative => size.recip(),
                _ => Float::with_val(53, (self.weight)(x).abs()),
            };
            seen.size = seen.size.max((truth.clone() * &unit).to_f64().abs());
            for (y, build) in function(x).into_iter().zip(BUILDS) {
                let difference = (truth.clone() - y).abs();
                let (error, bound) = (difference.clone() * &unit, self.piece(x).code_error);
                assert!(
                    error <= bound,
                    "{build} at {x:e}: {:e} is past {bound:e}\n{self}",
                    error.to_f64()
                );
                seen.error = seen.error.max(error.to_f64());
                seen.ulp = seen.ulp.max((difference / &ulp).to_f64());
            }
        }
        if self.table.measure == Measure::Relative {
            let stated = self.table.render("{{ code.ulp }}").unwrap();
            let stated: f64 = stated.trim_end_matches(" ULP").parse().unwrap();
            assert!(seen.ulp <= stated, "{} ULP is past {stated}\n{self}", seen.ulp);
        }
        seen
    }

    /// Every `f32` of the domain at which the error, against the `rough` f64 form of the oracle, is
    /// not plainly within the bound; and the worst of each block.
    pub fn suspects(
        &self,
        function: &(impl Fn(f64) -> [f64; 3] + Sync),
        rough: fn(f64) -> f64,
    ) -> Vec<f64> {
        let [first, last] =
            self.domain().map(|x| i64::from((x.abs() as f32).to_bits()) * x.signum() as i64);
        let block = |start: i64| {
            let (mut suspects, mut worst) = (Vec::new(), (-1.0, 0.0));
            for rank in start..(start + (1 << 16)).min(last + 1) {
                let x = f64::from(f32::from_bits(rank.unsigned_abs() as u32)).copysign(rank as f64);
                let truth = rough(x) * self.scale;
                let unit = match self.table.measure {
                    Measure::Relative => 1.0 / truth.abs().max(self.least_normal()),
                    _ => (self.weight)(x).abs(),
                };
                let slack = 1e-13 * truth.abs();
                let errors = function(x).map(|y| ((y - truth).abs() + slack) * unit);
                if !errors.iter().all(|&error| error <= self.piece(x).code_error) {
                    suspects.push(x);
                }
                worst = errors
                    .into_iter()
                    .fold(worst, |most, error| if error > most.0 { (error, x) } else { most });
            }
            suspects.push(worst.1);
            suspects
        };
        Vec::from_iter((first..=last).step_by(1 << 16))
            .into_par_iter()
            .flat_map_iter(block)
            .collect()
    }

    /// Checks the promise on emitted code, given the function's largest size.
    pub fn assert_is_near_its_table(&self, size: f64) {
        let size = if self.table.measure == Measure::Relative { 1.0 } else { size * 1.01 };
        for piece in &self.table.pieces {
            assert!(piece.code_error <= 2.0 * piece.error + 4.0 * self.epsilon() * size, "{self}");
        }
    }
}

impl std::fmt::Display for Case {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let Table { partition, constant_term, .. } = &self.table;
        let report = self.table.render(erfc_generator::REPORT_TEMPLATE).unwrap();
        write!(formatter, "{partition}, {constant_term}: {report:.1500}")
    }
}
