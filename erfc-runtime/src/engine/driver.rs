//! Runs a chain of kernels over a slice of any length and alignment, on one instruction set.

use super::kernel::Kernel;
use super::lanes::{Isa, Lanes, Vector};
use super::mixed::Link;
use super::real::Real;
use super::span::Span;
use super::{pipeline, registers};

/// Beyond so many vectors, it pays to align the stores.
const MANY: usize = 64;

/// The most arguments in one call of a kernel's loop. A wasm engine starts with slow code, and swaps
/// in the optimised only between calls.
const LONGEST: usize = if cfg!(target_arch = "wasm32") { 4096 } else { usize::MAX / 2 };

/// A kernel's loops. As methods they are compiled with their kernel's module, so that kernels build
/// in parallel.
pub(super) trait Driver<T: Real>: Kernel<T> + Sized {
    /// Does `span`, which is at least one vector.
    #[inline(always)]
    fn run<S: Isa>(isa: S, span: &mut Span<T>) {
        let lanes = Vector::<T, S>::LEN;
        // A pipeline pays from three vectors on, unless a stray is likely to stop it.
        let few = if Self::Rest::IS_END { 2 } else { 4 };
        if span.len() <= few * lanes {
            Self::one_by_one(isa, span);
        } else if span.len().is_multiple_of(lanes) && span.len() <= MANY * lanes {
            Self::whole(isa, span);
        } else {
            in_parts(isa, span, Self::whole, Self::one_by_one);
        }
    }

    /// Does `span`, which is whole vectors.
    #[inline(always)]
    fn whole<S: Isa>(isa: S, span: &mut Span<T>) {
        let done = Self::sweep(isa, span, None);
        if const { !Self::Rest::IS_END } && done < span.len() {
            let link = const {
                &Link {
                    sweep: Self::sweep,
                    survey: Self::survey,
                    one_by_one: Self::one_by_one,
                    rest: Self::Rest::whole,
                    is_rest_last: <Self::Rest as Kernel<T>>::Rest::IS_END,
                }
            };
            link.resume(isa, span, done);
        }
    }

    /// Takes each vector through the chain, in registers. The last overlaps the one before.
    #[inline(never)]
    fn one_by_one<S: Isa>(isa: S, span: &mut Span<T>) {
        isa.vectorize(
            #[inline(always)]
            move || {
                let (lanes, mut span) = (Vector::<T, S>::LEN, span.part(0..span.len()));
                let Some(last) = span.len().checked_sub(lanes) else { return };
                let (mut at, mut x) = (0, Vector::<T, S>::load(isa, span.arguments()));
                loop {
                    let next = last.min(at + lanes);
                    // SAFETY: `next <= last`.
                    let following = unsafe { span.part_unchecked(next, lanes) };
                    // Read before it can be overwritten.
                    let following = Vector::load(isa, following.arguments());
                    // SAFETY: `at <= last`.
                    let mut part = unsafe { span.part_unchecked(at, lanes) };
                    registers::chain::<Self, T, S>(x).store(part.results());
                    if at == last {
                        return;
                    }
                    (at, x) = (next, following);
                }
            },
        );
    }

    /// [`pipeline::sweep`], compiled once.
    #[inline(never)]
    fn sweep<S: Isa>(isa: S, span: &mut Span<T>, strays: Option<&mut [u64]>) -> usize {
        isa.vectorize(
            #[inline(always)]
            move || pipeline::sweep::<Self, T, S>(isa, span, strays),
        )
    }

    /// [`pipeline::survey`], likewise.
    #[inline(never)]
    fn survey<S: Isa>(isa: S, arguments: &[T], strays: &mut [u64]) {
        isa.vectorize(
            #[inline(always)]
            move || pipeline::survey::<Self, T, S>(isa, arguments, strays),
        );
    }
}

impl<K: Kernel<T>, T: Real> Driver<T> for K {}

/// Runs a chain of kernels.
type Run<T, S> = fn(S, &mut Span<T>);

/// Gives `body` whole vectors, aligned if they are many, and `end` what that leaves on either side,
/// with a vector more.
#[inline(never)]
fn in_parts<T: Real, S: Isa>(isa: S, span: &mut Span<T>, body: Run<T, S>, end: Run<T, S>) {
    let (lanes, length) = (Vector::<T, S>::LEN, span.len());
    let widened = |count: usize| if count > 0 { count + lanes } else { 0 };
    let misalignment = span.results().as_ptr().addr().wrapping_neg() / size_of::<T>() % lanes;
    let start = if length > MANY * lanes { widened(misalignment) } else { 0 };
    let stop = length - widened((length - start) % lanes);
    if start > 0 {
        end(isa, &mut span.part(0..start));
    }
    for at in (start..stop).step_by(LONGEST) {
        body(isa, &mut span.part(at..stop.min(at + LONGEST)));
    }
    if stop < length {
        end(isa, &mut span.part(stop..length));
    }
}
