//! Sorts a mixture of arguments by kernel, so that each kernel runs on full vectors of its own.

use core::mem::MaybeUninit;

use fearless_simd::prelude::*;

use super::kernel::Kernel;
use super::lanes::{Isa, Lanes, MAX_LANES, Vector};
use super::real::Real;

/// Arguments sorted at a time.
const ROUND: usize = 512;
/// A round's first arguments, which decide how it is sorted.
const SAMPLE: usize = 64;

/// Starts on a cache line, so that no vector in it straddles two.
#[repr(align(64))]
struct Aligned<T>(T);

/// Runs a chain of kernels over whole vectors: from an input, or else in place.
pub(super) type Run<T, S> = fn(S, Option<&[T]>, &mut [T]);

/// Whether sorting so many vectors is faster than scalar calls for the `others` among their lanes.
#[inline(always)]
pub(super) fn is_worth_sorting(others: usize, vectors: usize) -> bool {
    others > 4 + vectors / 8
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
    runs: [Run<T, S>; 2],
    input: Option<&[T]>,
    output: &mut [T],
    piles: &mut [T],
) -> usize {
    let (lanes, length) = (Vector::<T, S>::LEN, output.len());
    let arguments = &input.unwrap_or(output)[..length];
    let covered = {
        #[inline(always)]
        |x: &[T]| K::covers(Vector::<T, S>::load(isa, x)).to_bitmask()
    };
    let Some(first) = arguments.chunks_exact(lanes).find(
        #[inline(always)]
        |x| covered(x) != 0,
    ) else {
        runs[1](isa, input.map(|input| &input[..length]), output);
        return length;
    };
    let sample = &arguments[..length.min(SAMPLE)];
    let mut owned = 0;
    for x in sample.chunks_exact(lanes) {
        owned += covered(x).count_ones() as usize;
    }
    if 4 * owned >= 3 * sample.len() {
        let stand_in = first[covered(first).trailing_zeros() as usize];
        pick_out::<K, T, S>(isa, runs, stand_in, input, output, piles)
    } else {
        split::<K, T, S>(isa, runs, input, output, piles)
    }
}

/// For few others: only they go to a pile. The first kernel sees `stand_in`, one of its own
/// arguments, in their places.
#[inline(always)]
fn pick_out<K: Kernel<T>, T: Real, S: Isa>(
    isa: S,
    [run_own, run_rest]: [Run<T, S>; 2],
    stand_in: T,
    input: Option<&[T]>,
    output: &mut [T],
    piles: &mut [T],
) -> usize {
    let lanes = Vector::<T, S>::LEN;
    let (others, places) = piles.split_at_mut(piles.len() / 2);
    // Places are kept as bit patterns, so that they are packed as the arguments are.
    let mut place = Vector::<T, S>(SimdBase::from_fn(isa, |lane| T::from_pattern(lane as u64)));
    let mut count = 0;
    for (number, y) in output.chunks_exact_mut(lanes).enumerate() {
        let x = Vector::<T, S>::load(isa, input.map_or(y, |input| &input[number * lanes..]));
        let covered = K::covers(x);
        x.pack(!covered, &mut others[count..]);
        place.pack(!covered, &mut places[count..]);
        Vector::select(covered, x, x.splat(stand_in)).store(y);
        count += (!covered).to_bitmask().count_ones() as usize;
        place = place.add_bits(place.pattern(lanes as u64));
    }
    run_own(isa, None, output);
    run_rest(isa, None, padded(others, count, lanes));
    for (place, &y) in places[..count].iter().zip(&*others) {
        output[place.pattern() as usize] = y;
    }
    count
}

/// For many others: each kernel gets a pile, and the two are merged again.
#[inline(always)]
fn split<K: Kernel<T>, T: Real, S: Isa>(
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
