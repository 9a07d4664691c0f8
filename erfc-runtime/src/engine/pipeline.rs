//! Runs one kernel over whole vectors, with its first step some vectors ahead of its second.

use core::mem::MaybeUninit;

use fearless_simd::prelude::*;

use super::kernel::{Kernel, chain};
use super::lanes::{Isa, Lanes, Vector, prefetch, seldom};
use super::real::Real;
use super::single;
use super::span::Span;

/// How many stages are kept, which is about how many vectors the first step runs ahead.
const RING: usize = 16;

/// Memory is asked for so many bytes ahead, while so many are left. Slices that fit in a cache only
/// lose by it.
const PREFETCH_AHEAD: usize = 4096;
const PREFETCH_WHILE: usize = 1 << 20;

/// Runs `K` on the whole vectors of `span`, and says how many arguments it did.
///
/// It stops before a vector with a stray: an argument that `K` does not cover. The last kernel of a
/// chain has none, since it selects NaN for them.
///
/// Given room for a bit for each place, it goes on instead. It then sets the bits of the `strays`, and
/// writes them as their own results.
#[inline(always)]
pub(super) fn sweep<K: Kernel<T>, T: Real, S: Isa>(
    isa: S,
    span: &mut Span<T>,
    mut strays: Option<&mut [u64]>,
) -> usize {
    let lanes = Vector::<T, S>::LEN;
    let skipped = if K::Rest::IS_END { leading_undefined::<K, T, S>(isa, span) } else { 0 };
    // A copy, which the compiler keeps in registers.
    let mut span = span.part(skipped..span.len());
    let count = span.len() / lanes;
    // With 16 registers, the two steps would compete for them unless one ends before the other starts.
    let is_first_step_first = size_of::<Vector<T, S>>() < 64;
    let lead = RING - usize::from(is_first_step_first);
    let load = {
        #[inline(always)]
        |span: &mut Span<T>, vector: usize| {
            // SAFETY: every call has `vector < count`.
            Vector::<T, S>::load(
                isa,
                unsafe { span.part_unchecked(vector * lanes, lanes) }.arguments(),
            )
        }
    };

    let mut ring = [const { MaybeUninit::<K::Stage<Vector<T, S>>>::uninit() }; RING];
    for (vector, stage) in ring[..lead.min(count)].iter_mut().enumerate() {
        stage.write(K::prepare(load(&mut span, vector)));
    }
    let prefetch_end = count.saturating_sub(PREFETCH_WHILE / size_of::<Vector<T, S>>());
    let look_ahead = {
        #[inline(always)]
        |span: &mut Span<T>, vector: usize, stage: &mut MaybeUninit<_>| {
            if vector + lead < count {
                stage.write(K::prepare(load(span, vector + lead)));
                if vector < prefetch_end {
                    let ahead = vector * lanes + PREFETCH_AHEAD / size_of::<T>();
                    prefetch(span.arguments().as_ptr().wrapping_add(ahead));
                    prefetch(span.results().as_ptr().wrapping_add(ahead));
                }
            } else {
                seldom();
            }
        }
    };
    let mut word = 0;
    for vector in 0..count {
        if is_first_step_first {
            look_ahead(&mut span, vector, &mut ring[(vector + lead) % RING]);
        }
        let (x, stage) = (load(&mut span, vector), &mut ring[vector % RING]);
        // SAFETY: the first step has been taken for this vector.
        let mut y = K::finish(x, unsafe { stage.assume_init_ref() });
        if !is_first_step_first {
            look_ahead(&mut span, vector, stage);
        }
        let covered = K::covers(x);
        if K::Rest::IS_END {
            y = Vector::select(covered, y, chain::<K::Rest, _>(x));
        } else if let Some(strays) = &mut strays {
            // The word is never read back, which would stall the loads around it.
            let shift = vector * lanes % 64;
            word = word & ((1 << shift) - 1) | (!covered).to_bitmask() << shift;
            strays[vector * lanes / 64] = word;
            y = Vector::select(covered, y, x);
        } else if !covered.all_true() {
            seldom();
            return vector * lanes;
        }
        // SAFETY: `vector < count`.
        let mut part = unsafe { span.part_unchecked(vector * lanes, lanes) };
        y.store(part.results());
        if K::MAY_DECLINE && (covered & !y.is_number()).any_true() {
            let declined = (covered & !y.is_number()).to_bitmask();
            replace::<K::Rest, T>(declined, x.0.to_array().as_ref(), part.results());
        }
    }
    skipped + count * lanes
}

/// Writes NaN for the vectors at the start of which `K` covers nothing, as in a pile of missing
/// values, and says how many arguments those were.
#[inline(always)]
fn leading_undefined<K: Kernel<T>, T: Real, S: Isa>(isa: S, span: &mut Span<T>) -> usize {
    let (lanes, mut done) = (Vector::<T, S>::LEN, 0);
    while let Some(x) = span.arguments().get(done..done + lanes)
        && let x = Vector::<T, S>::load(isa, x)
        && K::covers(x).all_false()
    {
        chain::<K::Rest, _>(x).store(&mut span.results()[done..]);
        done += lanes;
    }
    done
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

/// Sets a bit of `strays` for each of the `arguments` that `K` does not cover. They are whole vectors.
#[inline(always)]
pub(super) fn survey<K: Kernel<T>, T: Real, S: Isa>(isa: S, arguments: &[T], strays: &mut [u64]) {
    let lanes = Vector::<T, S>::LEN;
    let word = {
        #[inline(always)]
        |arguments: &[T]| {
            let mut bits = 0;
            for (vector, x) in arguments.chunks_exact(lanes).enumerate() {
                bits |= (!K::covers(Vector::<T, S>::load(isa, x))).to_bitmask() << (vector * lanes);
            }
            bits
        }
    };
    let (whole, rest) = arguments.as_chunks::<64>();
    for (bits, arguments) in strays.iter_mut().zip(whole) {
        *bits = word(arguments);
    }
    if let Some(bits) = strays.get_mut(whole.len()) {
        *bits = word(rest);
    }
}
