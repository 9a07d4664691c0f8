//! The real-space part of an Ewald sum: energy and forces in one vectorised loop.
//!
//! It is timed beside the same loop with the textbook's seven-digit erfc. Run it with `--release`.

use std::f32::consts::{FRAC_2_SQRT_PI, LN_2, LOG2_E};
use std::hint::black_box;
use std::time::Instant;

use erfc_runtime::fearless_simd::{Level, dispatch, prelude::*};

const NEIGHBOURS: usize = 4096;
/// The side of the periodic box, and the inverse of the screening length.
const SIDE: f32 = 4.0;
const ALPHA: f32 = 1.5;

/// Charges around a unit charge at the origin.
#[repr(align(64))]
struct Neighbours {
    positions: [[f32; NEIGHBOURS]; 3],
    charges: [f32; NEIGHBOURS],
    forces: [[f32; NEIGHBOURS]; 3],
}

/// Adds to each neighbour's force, and returns the energy.
#[inline(always)]
fn interact<S: Simd, const TEXTBOOK: bool>(simd: S, neighbours: &mut Neighbours) -> f32 {
    let (lanes, Neighbours { positions, charges, forces }) = (S::f32s::LEN, neighbours);
    let mut energy = S::f32s::splat(simd, 0.0);
    // Distances are found two turns early, so that erfc need not wait for a square root.
    let mut ahead = [separation(simd, positions, 0), separation(simd, positions, lanes)];
    for at in (0..NEIGHBOURS / lanes).map(|vector| vector * lanes) {
        let (offsets, r) = ahead[0];
        ahead = [ahead[1], separation(simd, positions, (at + 2 * lanes) % NEIGHBOURS)];

        let (erfc, gaussian) = if TEXTBOOK {
            abramowitz_stegun(simd, r * ALPHA)
        } else {
            erfc_runtime::simd::erfc_and_gaussian(r * ALPHA)
        };

        let inverse = S::f32s::splat(simd, 1.0) / r;
        let charge = S::f32s::from_slice(simd, &charges[at..at + lanes]);
        let potential = erfc * inverse;
        energy = charge.mul_add(potential, energy);
        let push =
            gaussian.mul_add(ALPHA * FRAC_2_SQRT_PI, potential) * (charge * inverse * inverse);
        for (offset, forces) in offsets.iter().zip(&mut *forces) {
            let forces = &mut forces[at..at + lanes];
            offset.mul_add(push, S::f32s::from_slice(simd, forces)).store_slice(forces);
        }
    }
    energy.as_slice().iter().sum()
}

/// The offsets and distances of the nearest periodic images of the neighbours from `at` on.
#[inline(always)]
fn separation<S: Simd>(
    simd: S,
    positions: &[[f32; NEIGHBOURS]; 3],
    at: usize,
) -> ([S::f32s; 3], S::f32s) {
    let mut offsets = [S::f32s::splat(simd, 0.0); 3];
    for (offset, positions) in offsets.iter_mut().zip(positions) {
        let x = S::f32s::from_slice(simd, &positions[at..at + S::f32s::LEN]);
        *offset = (x * (1.0 / SIDE)).round_ties_even().mul_add(-SIDE, x);
    }
    let [x, y, z] = offsets;
    (offsets, x.mul_add(x, y.mul_add(y, z * z)).sqrt())
}

/// Formula 7.1.26, for x from 0 to 9. Its erfc is off by up to 1.5e-7, which is all of it from 3.7 on.
#[inline(always)]
#[allow(clippy::excessive_precision, reason = "the digits are the book's")]
fn abramowitz_stegun<S: Simd>(simd: S, x: S::f32s) -> (S::f32s, S::f32s) {
    const ROUNDER: f32 = 1.5 * (1 << 23) as f32 + 127.0;
    let (one, square) = (S::f32s::splat(simd, 1.0), x * x);
    // exp(−x²) = 2^n · exp(r), with Taylor's series for the second factor.
    let biased = square.mul_add(-LOG2_E, ROUNDER);
    let r = (biased - ROUNDER).mul_add(-LN_2, -square);
    let mut exp = one / 720.0;
    for factorial in [120.0, 24.0, 6.0, 2.0, 1.0, 1.0] {
        exp = exp.mul_add(r, 1.0 / factorial);
    }
    let gaussian = exp * (biased.to_bits() << 23).bitcast::<S::f32s>();

    let t = one / x.mul_add(0.3275911, 1.0);
    let mut sum = one * 1.061405429;
    for coefficient in [-1.453152027, 1.421413741, -0.284496736, 0.254829592] {
        sum = sum.mul_add(t, coefficient);
    }
    (sum * t * gaussian, gaussian)
}

/// The energy, and the nanoseconds for a pair in the best of many runs.
fn time<const TEXTBOOK: bool>(neighbours: &mut Neighbours) -> (f32, f64) {
    let (mut energy, mut best) = (0.0, f64::INFINITY);
    for _ in 0..if cfg!(debug_assertions) { 3 } else { 2000 } {
        let (level, start) = (Level::new(), Instant::now());
        energy = dispatch!(level, simd => interact::<_, TEXTBOOK>(simd, black_box(neighbours)));
        best = best.min(start.elapsed().as_secs_f64());
    }
    (energy, best * 1e9 / NEIGHBOURS as f64)
}

fn main() {
    // Multiples of three irrational numbers fill the box evenly.
    let spread = |step: f64| std::array::from_fn(|n| ((n + 1) as f64 * step).fract() as f32 * SIDE);
    let mut neighbours = Neighbours {
        positions: [2.0, 3.0, 5.0].map(f64::sqrt).map(spread),
        charges: std::array::from_fn(|n| if n % 2 == 0 { 1.0 } else { -1.0 }),
        forces: [[0.0; NEIGHBOURS]; 3],
    };
    for (name, (energy, ns)) in [
        ("erfc_and_gaussian", time::<false>(&mut neighbours)),
        ("Abramowitz–Stegun", time::<true>(&mut neighbours)),
    ] {
        println!("{name}: energy {energy:.6}, {ns:.3} ns a pair");
    }
}
