//! Runs a kernel over a slice, with its first step some vectors ahead of its second.

use core::mem::MaybeUninit;
use core::slice::{from_raw_parts, from_raw_parts_mut};

use fearless_simd::prelude::*;

use crate::kernel::Kernel;
use crate::lanes::{Isa, Lanes, Vector};
use crate::real::Real;
use crate::{dispatch, mixed};

/// How many vectors the first step runs ahead.
const LEAD: usize = 16;

/// Writes `K` of `input`, or of `output` itself if there is none, to `output`.
/// They have the same length, which is at least one vector.
#[inline(always)]
pub(crate) fn run<K: Kernel, T: Real, S: Isa>(isa: S, input: Option<&[T]>, output: &mut [T]) {
    let (lanes, length) = (Vector::<T, S>::LEN, output.len());
    // A remainder is done as one more vector, which overlaps the one before it. Its arguments are
    // set aside before any of them can be overwritten.
    let last = Vector::<T, S>::load(isa, &input.unwrap_or(output)[length - lanes..]).0;
    let mut done = 0;
    while done < length {
        let (input, places) = match (length - done) / lanes * lanes {
            0 => (Some(last.as_slice()), length - lanes..length),
            whole => (input.map(|input| &input[done..]), done..done + whole),
        };
        done = places.start + run_vectors::<K, T, S>(isa, input, &mut output[places]);
    }
}

/// Does the start of `output`, which is whole vectors, and says how much it did.
#[inline(always)]
fn run_vectors<K: Kernel, T: Real, S: Isa>(isa: S, input: Option<&[T]>, output: &mut [T]) -> usize {
    let (lanes, length) = (Vector::<T, S>::LEN, output.len());
    let count = length / lanes;
    let lead = LEAD.min(count);
    let target = output.as_mut_ptr();
    let source = input.map_or(target.cast_const(), |input| input[..length].as_ptr());
    // Pointers let one loop serve in place or not, without bounds checks.
    let load = {
        #[inline(always)]
        // SAFETY: every call below has `vector < count`.
        |vector: usize| {
            Vector::<T, S>::load(isa, unsafe {
                from_raw_parts(source.add(vector * lanes), lanes)
            })
        }
    };

    let mut ring = [MaybeUninit::<K::Stage<Vector<T, S>>>::uninit(); LEAD];
    for (vector, stage) in ring[..lead].iter_mut().enumerate() {
        stage.write(K::prepare(load(vector)));
    }
    let mut strays = 0;
    for vector in 0..count {
        let (x, stage) = (load(vector), &mut ring[vector % LEAD]);
        // SAFETY: the first step has been taken for this vector, and the slices do not outlive it.
        let (y, results) = unsafe {
            (
                K::finish(x, stage.assume_init_ref()),
                from_raw_parts_mut(target.add(vector * lanes), lanes),
            )
        };
        if vector + LEAD < count {
            stage.write(K::prepare(load(vector + LEAD)));
        }
        if K::covers(x).all_true() {
            y.store(results);
            continue;
        }
        let others = (!K::covers(x)).to_bitmask();
        // A long run without strays must not hide a mixture after it.
        strays = strays.max(vector / 4) + others.count_ones() as usize;
        if mixed::is_worth_sorting(strays, vector) {
            let done = vector * lanes;
            return done
                + mixed::run::<K, T, S>(
                    isa,
                    input.map(|input| &input[done..]),
                    &mut output[done..],
                );
        }
        y.store(results);
        replace::<K::Rest, T>(others, x.0.to_array().as_ref(), results);
    }
    length
}

/// Puts `K` of `arguments` in `results` at the places of the bits set in `places`.
#[cold]
#[inline(never)]
fn replace<K: Kernel, T: Real>(mut places: u64, arguments: &[T], results: &mut [T]) {
    while places != 0 {
        let place = places.trailing_zeros() as usize;
        results[place] = dispatch::scalar::<K, T>(arguments[place]);
        places &= places - 1;
    }
}
