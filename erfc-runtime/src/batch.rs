//! Runs a chain of kernels over a slice, a batch of vectors at a time.

use core::mem::MaybeUninit;

use fearless_simd::prelude::*;

use crate::dispatch;
use crate::kernel::Kernel;
use crate::lanes::{Isa, Lanes, Vector};
use crate::real::Real;

/// Vectors in a full batch. The last batch may take one more, to avoid a remainder.
const BATCH: usize = 32;

/// Room for a batch's arguments and one vector more, at the greatest lane count.
type Packed<T> = [T; (BATCH + 2) * 16];

/// A vector of arguments after the kernel's first step.
type Staged<K, V> = (V, <K as Kernel>::Stage<V>);

/// Writes `K` of `input`, or of `output` itself if there is none, to `output`.
/// They have the same length, which is at least one vector.
#[inline(always)]
pub(crate) fn run<K: Kernel, T: Real, S: Isa>(
    isa: S,
    mut input: Option<&[T]>,
    mut output: &mut [T],
) {
    let lanes = Vector::<T, S>::LEN;
    let mut packed = None;
    while output.len() >= lanes {
        let is_last = output.len() < (BATCH + 1) * lanes;
        let length = if is_last { output.len() } else { BATCH * lanes };
        let (batch, later) = output.split_at_mut(length);
        run_batch::<K, T, S>(isa, input.map(|input| &input[..length]), batch, &mut packed);
        input = input.map(|input| &input[length..]);
        output = later;
    }
}

#[inline(always)]
fn run_batch<K: Kernel, T: Real, S: Isa>(
    isa: S,
    input: Option<&[T]>,
    output: &mut [T],
    packed: &mut Option<Packed<T>>,
) {
    let lanes = Vector::<T, S>::LEN;
    // The last vector overlaps the one before it. That is harmless in place, too, because every
    // argument is staged before any result is written.
    let last = output.len() - lanes;
    let start = |vector: usize| (vector * lanes).min(last);

    let mut staged = [MaybeUninit::<Staged<K, Vector<T, S>>>::uninit(); BATCH + 1];
    let staged = &mut staged[..output.len().div_ceil(lanes)];
    let arguments = input.unwrap_or(output);
    let mut covered = <Vector<T, S> as Lanes>::Mask::splat(isa, true);
    for (vector, slot) in staged.iter_mut().enumerate() {
        let x = Vector::load(isa, &arguments[start(vector)..]);
        covered &= K::covers(x);
        slot.write((x, K::prepare(x)));
    }
    // SAFETY: the loop wrote every slot, and `MaybeUninit` has the layout of its content.
    let staged = unsafe { &*(core::ptr::from_ref(staged) as *const [Staged<K, Vector<T, S>>]) };

    // Arguments for the next kernel are packed together, so that it runs on full vectors.
    let mut results: &[T] = &[];
    let mut count = 0;
    if !covered.all_true() {
        let packed = packed.get_or_insert_with(|| [T::from(0f32); _]);
        for (x, _) in staged {
            let others = !K::covers(*x);
            Vector::<T, S>(x.0.compress(others)).store(&mut packed[count..]);
            count += others.to_bitmask().count_ones() as usize;
        }
        dispatch::slice::<K::Rest, T>(None, &mut packed[..count]);
        results = packed;
    }

    if count < staged.len() * lanes {
        for (vector, (x, stage)) in staged.iter().enumerate() {
            K::finish(*x, stage).store(&mut output[start(vector)..]);
        }
    }

    if count > 0 {
        for (vector, (x, _)) in staged.iter().enumerate() {
            let others = !K::covers(*x);
            let place = &mut output[start(vector)..];
            let own = Vector::load(isa, place).0;
            Vector::<T, S>(Vector::load(isa, results).0.expand_merge(others, own)).store(place);
            results = &results[others.to_bitmask().count_ones() as usize..];
        }
    }
}
