//! Sorts a mixture of arguments by kernel, so that each kernel runs on full vectors of its own.

use core::mem::MaybeUninit;

use fearless_simd::prelude::*;

use super::kernel::Kernel;
use super::lanes::{Isa, Lanes, MAX_LANES, Vector};
use super::real::Real;

/// Arguments sorted at a time.
const ROUND: usize = 512;

/// Starts on a cache line, so that no vector in it straddles two.
#[repr(align(64))]
struct Aligned<T>(T);

/// Runs a chain of kernels over whole vectors: from an input, or else in place.
pub(super) type Run<T, S> = fn(S, Option<&[T]>, &mut [T]);

/// Whether sorting so many vectors is faster than scalar calls for the `others` among their lanes.
#[inline(always)]
pub(super) fn is_worth_sorting(others: usize, vectors: usize) -> bool {
    others > 4 + vectors / 4
}

/// Writes `K` of `input`, or of `output` itself, to `output`, which is whole vectors.
/// Stops once the arguments are no longer mixed, and says how many it did.
/// `runs` are for the piles: those of `K` and of its rest.
#[inline(never)]
pub(super) fn run<K: Kernel<T>, T: Real, S: Isa>(
    isa: S,
    runs: [Run<T, S>; 2],
    input: Option<&[T]>,
    output: &mut [T],
) -> usize {
    isa.vectorize(
        #[inline(always)]
        move || {
            let mut room = Aligned([MaybeUninit::uninit(); 2 * (ROUND + MAX_LANES)]);
            // Clearing all of it would take longer than a short slice does.
            let room = &mut room.0[..2 * (output.len().min(ROUND) + MAX_LANES)];
            room.fill(MaybeUninit::new(T::from(0f32)));
            // SAFETY: every element was just written.
            let piles = unsafe { &mut *(core::ptr::from_mut(room) as *mut [T]) };
            let mut done = 0;
            for output in output.chunks_mut(ROUND) {
                let others =
                    round::<K, T, S>(isa, runs, input.map(|input| &input[done..]), output, piles);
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
fn round<K: Kernel<T>, T: Real, S: Isa>(
    isa: S,
    [run_own, run_rest]: [Run<T, S>; 2],
    input: Option<&[T]>,
    output: &mut [T],
    piles: &mut [T],
) -> usize {
    let (lanes, length) = (Vector::<T, S>::LEN, output.len());
    let (own, others) = piles.split_at_mut(piles.len() / 2);
    let load = {
        #[inline(always)]
        |values: &[T]| Vector::<T, S>::load(isa, values)
    };
    let arguments = input.unwrap_or(output)[..length].chunks_exact(lanes);
    if arguments.clone().all(
        #[inline(always)]
        |x| K::covers(load(x)).all_false(),
    ) {
        run_rest(isa, input.map(|input| &input[..length]), output);
        return length;
    }

    let mut owned = 0;
    for (number, x) in arguments.enumerate() {
        let (x, covered) = (load(x), K::covers(load(x)));
        x.pack(covered, &mut own[owned..]);
        x.pack(!covered, &mut others[number * lanes - owned..]);
        owned += covered.to_bitmask().count_ones() as usize;
    }

    run_own(isa, None, padded(own, owned, lanes));
    run_rest(isa, None, padded(others, length - owned, lanes));

    let mut taken = 0;
    for (number, y) in output.chunks_exact_mut(lanes).enumerate() {
        let covered = K::covers(load(input.map_or(y, |input| &input[number * lanes..])));
        Vector::<T, S>::unpack(isa, covered, &own[taken..], &others[number * lanes - taken..])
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
