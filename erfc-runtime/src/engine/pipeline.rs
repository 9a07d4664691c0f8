//! Runs a kernel over a slice, with its first step some vectors ahead of its second.

use core::mem::MaybeUninit;
use core::slice::{from_raw_parts, from_raw_parts_mut};

use fearless_simd::prelude::*;

use super::kernel::{Kernel, chain, settled};
use super::lanes::{Isa, Lanes, Vector, prefetch, seldom};
use super::real::Real;
use super::{mixed, single};

/// How many stages are kept, which is about how many vectors the first step runs ahead.
const RING: usize = 16;

/// Memory is asked for so many bytes ahead, while so many are left. Slices that fit in a cache only
/// lose by it.
const PREFETCH_AHEAD: usize = 4096;
const PREFETCH_WHILE: usize = 1 << 20;

/// A kernel's slice form. As a method it is compiled with its kernel's module, so that kernels
/// build in parallel.
pub(super) trait Pipeline<T: Real>: Kernel<T> + Sized {
    /// Writes the function of `input`, or of `output` itself if there is none, to `output`.
    /// They have the same length, which is zero or at least one vector.
    #[inline(never)]
    fn run<S: Isa>(isa: S, input: Option<&[T]>, output: &mut [T]) {
        if !output.is_empty() {
            isa.vectorize(
                #[inline(always)]
                move || run_parts::<Self, T, S>(isa, input, output),
            );
        }
    }
}

impl<K: Kernel<T>, T: Real> Pipeline<T> for K {}

/// Does a body of whole vectors, aligned if it is long, and then one overlapping vector at each end
/// that the body does not reach.
#[inline(always)]
fn run_parts<K: Kernel<T>, T: Real, S: Isa>(isa: S, input: Option<&[T]>, output: &mut [T]) {
    let (lanes, length) = (Vector::<T, S>::LEN, output.len());
    // Set aside before any of them can be overwritten.
    let arguments = input.unwrap_or(output);
    let first = Vector::<T, S>::load(isa, arguments).0;
    let last = Vector::<T, S>::load(isa, &arguments[length - lanes..]).0;

    let misalignment = output.as_ptr().addr().wrapping_neg() / size_of::<T>() % lanes;
    let mut done = if length > 64 * lanes { misalignment } else { 0 };
    let mut first_is_due = done > 0;
    while first_is_due || done < length {
        let (input, places) = match (length - done) / lanes * lanes {
            0 if done == length => (Some(first.as_slice()), 0..lanes),
            0 => (Some(last.as_slice()), length - lanes..length),
            whole => (input.map(|input| &input[done..]), done..done + whole),
        };
        first_is_due &= done < length;
        done = done.max(places.start + run_vectors::<K, T, S>(isa, input, &mut output[places]));
    }
}

/// Does the start of `output`, which is whole vectors, and says how much it did.
#[inline(always)]
fn run_vectors<K: Kernel<T>, T: Real, S: Isa>(
    isa: S,
    input: Option<&[T]>,
    output: &mut [T],
) -> usize {
    let (lanes, length) = (Vector::<T, S>::LEN, output.len());
    let count = length / lanes;
    // With 16 registers, the two steps would compete for them unless one ends before the other starts.
    let is_first_step_first = size_of::<Vector<T, S>>() < 64;
    let lead = RING - usize::from(is_first_step_first);
    let target = output.as_mut_ptr();
    let source = input.map_or(target.cast_const(), |input| input[..length].as_ptr());
    // Pointers let one loop serve in place or not, without bounds checks.
    let load = {
        #[inline(always)]
        |vector: usize| {
            // SAFETY: every call has `vector < count`.
            let arguments = unsafe { from_raw_parts(source.add(vector * lanes), lanes) };
            Vector::<T, S>::load(isa, arguments)
        }
    };

    // Arguments that only give NaN, as a whole pile of missing values does, skip the last kernel.
    let mut skipped = 0;
    while K::Rest::IS_END && skipped < count && K::covers(load(skipped)).all_false() {
        let y = chain::<K::Rest, _>(load(skipped));
        // SAFETY: `skipped < count`, and no slice of `source` is alive.
        y.store(unsafe { from_raw_parts_mut(target.add(skipped * lanes), lanes) });
        skipped += 1;
    }
    if skipped > 0 {
        return skipped * lanes;
    }

    let mut ring = [const { MaybeUninit::<K::Stage<Vector<T, S>>>::uninit() }; RING];
    for (vector, stage) in ring[..lead.min(count)].iter_mut().enumerate() {
        stage.write(K::prepare(load(vector)));
    }
    let prefetch_end = count.saturating_sub(PREFETCH_WHILE / size_of::<Vector<T, S>>());
    let look_ahead = {
        #[inline(always)]
        |vector: usize, stage: &mut MaybeUninit<_>| {
            if vector + lead < count {
                stage.write(K::prepare(load(vector + lead)));
            } else {
                seldom();
            }
            if vector < prefetch_end {
                prefetch(source.wrapping_add(vector * lanes).wrapping_byte_add(PREFETCH_AHEAD));
                prefetch(target.wrapping_add(vector * lanes).wrapping_byte_add(PREFETCH_AHEAD));
            }
        }
    };
    let mut strays = 0;
    for vector in 0..count {
        if is_first_step_first {
            look_ahead(vector, &mut ring[(vector + lead) % RING]);
        }
        let (x, stage) = (load(vector), &mut ring[vector % RING]);
        // SAFETY: the first step has been taken for this vector, and the slices do not outlive it.
        let (y, results) = unsafe {
            (
                K::finish(x, stage.assume_init_ref()),
                from_raw_parts_mut(target.add(vector * lanes), lanes),
            )
        };
        if !is_first_step_first {
            look_ahead(vector, stage);
        }
        if K::Rest::IS_END {
            Vector::select(K::covers(x), y, chain::<K::Rest, _>(x)).store(results);
            continue;
        }
        if settled::<K, _>(x, y).all_true() {
            y.store(results);
            continue;
        }
        let others = (!K::covers(x)).to_bitmask();
        // A long run without strays must not hide a mixture after it.
        strays = strays.max(vector / 8) + others.count_ones() as usize;
        if mixed::is_worth_sorting(strays, vector) {
            let done = vector * lanes;
            let input = input.map(|input| &input[done..]);
            let runs: [mixed::Run<T, S>; 2] = [K::run, K::Rest::run];
            return done + mixed::run::<K, T, S>(isa, runs, input, &mut output[done..]);
        }
        y.store(results);
        replace::<K::Rest, T>(
            (!settled::<K, _>(x, y)).to_bitmask(),
            x.0.to_array().as_ref(),
            results,
        );
    }
    length
}

/// Puts `K` of `arguments` in `results` at the places of the bits set in `places`.
#[cold]
#[inline(never)]
fn replace<K: Kernel<T>, T: Real>(mut places: u64, arguments: &[T], results: &mut [T]) {
    while places != 0 {
        let place = places.trailing_zeros() as usize;
        results[place] = single::scalar::<K, T>(arguments[place]);
        places &= places - 1;
    }
}
