//! Sorts a mixture of arguments by kernel, so that each kernel runs on full vectors of its own.

use fearless_simd::prelude::*;

use crate::dispatch;
use crate::kernel::Kernel;
use crate::lanes::{Isa, Lanes, MAX_LANES, Vector};
use crate::real::Real;

/// Arguments sorted at a time.
const ROUND: usize = 512;

/// Whether sorting so many vectors is faster than scalar calls for the `others` among their lanes.
#[inline(always)]
pub(crate) fn is_worth_sorting(others: usize, vectors: usize) -> bool {
    others > 4 + vectors / 4
}

/// Writes `K` of `input`, or of `output` itself, to `output`, which is whole vectors.
/// Stops once the arguments are no longer mixed, and says how many it did.
#[inline(never)]
pub(crate) fn run<K: Kernel, T: Real, S: Isa>(
    isa: S,
    input: Option<&[T]>,
    output: &mut [T],
) -> usize {
    isa.vectorize(
        #[inline(always)]
        move || {
            let mut piles = [[T::from(0f32); ROUND + MAX_LANES]; 2];
            let mut done = 0;
            for output in output.chunks_mut(ROUND) {
                let others =
                    round::<K, T, S>(isa, input.map(|input| &input[done..]), output, &mut piles);
                done += output.len();
                if !is_worth_sorting(others, output.len() / Vector::<T, S>::LEN) {
                    break;
                }
            }
            done
        },
    )
}

/// Says how many arguments went to the next kernel.
#[inline(always)]
fn round<K: Kernel, T: Real, S: Isa>(
    isa: S,
    input: Option<&[T]>,
    output: &mut [T],
    [own, others]: &mut [[T; ROUND + MAX_LANES]; 2],
) -> usize {
    let (lanes, length) = (Vector::<T, S>::LEN, output.len());
    let mut owned = 0;
    for (number, x) in input.unwrap_or(output)[..length]
        .chunks_exact(lanes)
        .enumerate()
    {
        let x = Vector::<T, S>::load(isa, x);
        let covered = K::covers(x);
        Vector::<T, S>(x.0.compress(covered)).store(&mut own[owned % ROUND..]);
        Vector::<T, S>(x.0.compress(!covered))
            .store(&mut others[(number * lanes - owned) % ROUND..]);
        owned += covered.to_bitmask().count_ones() as usize;
    }

    dispatch::slice::<K, T>(None, padded(own, owned, lanes));
    dispatch::slice::<K::Rest, T>(None, padded(others, length - owned, lanes));

    let mut taken = 0;
    for (number, y) in output.chunks_exact_mut(lanes).enumerate() {
        let covered = K::covers(Vector::<T, S>::load(
            isa,
            input.map_or(y, |input| &input[number * lanes..]),
        ));
        let other = Vector::<T, S>::load(isa, &others[(number * lanes - taken).min(ROUND)..])
            .0
            .expand(!covered);
        Vector::<T, S>(
            Vector::<T, S>::load(isa, &own[taken.min(ROUND)..])
                .0
                .expand_merge(covered, other),
        )
        .store(y);
        taken += covered.to_bitmask().count_ones() as usize;
    }
    length - owned
}

/// The first `count` of `pile`, with the first one repeated to fill the last vector.
#[inline(always)]
fn padded<T: Copy>(pile: &mut [T], count: usize, lanes: usize) -> &mut [T] {
    let first = pile[0];
    pile[count..count + lanes].fill(first);
    &mut pile[..count.next_multiple_of(lanes)]
}
