//! Runs a function of two arguments, which computes in `f64` for either type.

use super::lanes::{Isa, Lanes, Scalar, Vector, baseline};
use super::real::Real;

/// Vectors that take each step before any takes the next.
const ROUND: usize = 16;

/// One formula for every pair of arguments. It comes in three steps, because a processor cannot
/// look far enough ahead to overlap two whole vectors.
pub(crate) trait Binary {
    type First<V: Lanes<Real = f64>>;
    type Second<V: Lanes<Real = f64>>;

    fn first<V: Lanes<Real = f64>>(a: V, b: V) -> Self::First<V>;
    fn second<V: Lanes<Real = f64>>(first: &Self::First<V>) -> Self::Second<V>;
    fn last<V: Lanes<Real = f64>>(a: V, b: V, second: &Self::Second<V>) -> V;
}

/// The function `B` of one pair.
#[inline(always)]
pub(crate) fn scalar<B: Binary>(a: f64, b: f64) -> f64 {
    #[inline(always)]
    fn on<B: Binary, S: Isa>(isa: S, a: f64, b: f64) -> f64 {
        isa.vectorize(
            #[inline(always)]
            move || {
                let (a, b) = (Scalar(a, isa), Scalar(b, isa));
                B::last(a, b, &B::second(&B::first(a, b))).0
            },
        )
    }
    #[cfg(target_feature = "sse2")]
    if let Some(isa) = super::cpu::avx2() {
        return on::<B, _>(isa, a, b);
    }
    on::<B, _>(baseline(), a, b)
}

/// Writes `B` of each pair to `output`, with the bits of `scalar`, which is [`scalar`] compiled once.
/// The slices have one length.
#[inline(always)]
pub(crate) fn slice<B: Binary>(
    a: &[f64],
    b: &[f64],
    output: &mut [f64],
    scalar: fn(f64, f64) -> f64,
) {
    let done = if cfg!(unoptimised) { 0 } else { whole_vectors::<B>(a, b, output) };
    for ((y, &a), &b) in output.iter_mut().zip(a).zip(b).skip(done) {
        *y = scalar(a, b);
    }
}

/// The same for `f32`, by way of the `f64` function `slice`.
#[inline(never)]
pub(crate) fn widened(
    a: &[f32],
    b: &[f32],
    output: &mut [f32],
    slice: fn(&[f64], &[f64], &mut [f64]),
) {
    const BLOCK: usize = 256;
    let [mut wide_a, mut wide_b, mut results] = [[0.0; BLOCK]; 3];
    for ((output, a), b) in output.chunks_mut(BLOCK).zip(a.chunks(BLOCK)).zip(b.chunks(BLOCK)) {
        for (wide, narrow) in [(&mut wide_a, a), (&mut wide_b, b)] {
            wide.iter_mut().zip(narrow).for_each(|(wide, &x)| *wide = x.into());
        }
        let length = output.len();
        slice(&wide_a[..length], &wide_b[..length], &mut results[..length]);
        output.iter_mut().zip(&results).for_each(|(y, &wide)| *y = f32::nearest(wide));
    }
}

/// Gives the number of results written.
#[inline(always)]
fn whole_vectors<B: Binary>(a: &[f64], b: &[f64], output: &mut [f64]) -> usize {
    #[inline(always)]
    fn on<B: Binary, S: Isa>(isa: S, a: &[f64], b: &[f64], output: &mut [f64]) -> usize {
        let lanes = Vector::<f64, S>::LEN;
        let count = output.len() / lanes;
        isa.vectorize(
            #[inline(always)]
            || {
                let ends = {
                    #[inline(always)]
                    |vector: usize| {
                        (
                            Vector::<f64, S>::load(isa, &a[vector * lanes..]),
                            Vector::load(isa, &b[vector * lanes..]),
                        )
                    }
                };
                let (mut firsts, mut seconds) = ([const { None }; ROUND], [const { None }; ROUND]);
                for start in (0..count).step_by(ROUND) {
                    let round = start..count.min(start + ROUND);
                    for (vector, first) in round.clone().zip(&mut firsts) {
                        let (a, b) = ends(vector);
                        *first = Some(B::first(a, b));
                    }
                    for (first, second) in firsts[..round.len()].iter().flatten().zip(&mut seconds)
                    {
                        *second = Some(B::second(first));
                    }
                    for (vector, second) in round.zip(seconds.iter().flatten()) {
                        let (a, b) = ends(vector);
                        B::last(a, b, second).store(&mut output[vector * lanes..]);
                    }
                }
            },
        );
        count * lanes
    }
    #[cfg(target_feature = "sse2")]
    if let Some(avx2) = super::cpu::avx2() {
        return match super::cpu::avx512() {
            Some(avx512) => on::<B, _>(avx512, a, b, output),
            None => on::<B, _>(avx2, a, b, output),
        };
    }
    on::<B, _>(baseline(), a, b, output)
}
