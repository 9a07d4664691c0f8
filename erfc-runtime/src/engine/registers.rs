//! Runs a chain of kernels on a vector that the caller holds.

use fearless_simd::prelude::*;

use super::kernel::{Kernel, settled};
use super::lanes::{Isa, Lanes, Vector, baseline, seldom};
use super::real::Real;
use super::single::scalar_on;

/// The function `K` of each lane of a vector of any width.
///
/// It has the bits that [`scalar`](super::scalar) gives on a processor whose best level is `S`. It
/// is inlined, so call it where `S` is enabled, as under `fearless_simd::dispatch!`. A chain of one
/// kernel does not branch. With AVX2 or better, a 128-bit vector costs as much as one of 256 bits.
#[inline(always)]
pub fn simd<K: Kernel<W::Element>, S: Simd, W: SimdFloat<S, Element: Real>>(vector: W) -> W {
    // The sizes name the level to the compiler, which then builds the kernel for that one alone.
    #[cfg(target_feature = "sse2")]
    if const { size_of::<S::u8s>() > 16 } {
        let level = vector.token().level();
        return if const { size_of::<S::u8s>() == 64 && size_of::<W>() == 64 } {
            simd_on::<K, S, W, _>(level.as_avx512().expect("the level has 512 bits"), vector)
        } else {
            simd_on::<K, S, W, _>(level.as_avx2().expect("the level has 256 bits"), vector)
        };
    }
    simd_on::<K, S, W, _>(baseline(), vector)
}

/// Cuts `vector` into the vectors of `isa`, or repeats it to fill one.
#[inline(always)]
fn simd_on<K: Kernel<W::Element>, S: Simd, W: SimdFloat<S, Element: Real>, I: Isa>(
    isa: I,
    mut vector: W,
) -> W {
    if const { cfg!(unoptimised) } {
        vector.as_mut_slice().iter_mut().for_each(|x| *x = scalar_on::<K, _, I>(isa, *x));
        return vector;
    }
    let count = W::LEN.min(Vector::<W::Element, I>::LEN);
    for part in vector.as_mut_slice().chunks_exact_mut(count) {
        let x = Vector::<W::Element, I>(SimdBase::from_fn(
            isa,
            #[inline(always)]
            |lane| part[lane % count],
        ));
        part.copy_from_slice(&chain::<K, _, I>(x).0.as_slice()[..count]);
    }
    vector
}

/// The chain from `K` on.
#[inline(always)]
pub(super) fn chain<K: Kernel<T>, T: Real, I: Isa>(x: Vector<T, I>) -> Vector<T, I> {
    let y = one::<K, T, I>(x);
    rest::<K::Rest, T, I>(x, y, !settled::<K, _>(x, y), K::MAY_DECLINE)
}

/// The kernel `K` alone. Outside a release profile the caller may be unoptimised, and a frame of
/// the kernel's own then keeps the caller's from growing with every call that it makes.
#[inline(always)]
fn one<K: Kernel<T>, T: Real, I: Isa>(x: Vector<T, I>) -> Vector<T, I> {
    let kernel = {
        #[inline(always)]
        move || K::finish(x, &K::prepare(x))
    };
    if const { cfg!(release_profile) } { kernel() } else { x.0.token().vectorize(kernel) }
}

/// `y`, with the chain from `K` on in the `open` lanes. A kernel runs only if some lane is its own.
#[inline(always)]
fn rest<K: Kernel<T>, T: Real, I: Isa>(
    x: Vector<T, I>,
    mut y: Vector<T, I>,
    open: <Vector<T, I> as Lanes>::Mask,
    follows_declining: bool,
) -> Vector<T, I> {
    if const { K::IS_END } {
        return Vector::select(open, K::finish(x, &K::prepare(x)), y);
    }
    if open.all_false() {
        return y;
    }
    seldom();
    let mut own = open & K::covers(x);
    if own.any_true() {
        // A kernel that takes declined arguments may be slow for each lane that is not NaN.
        let result = one::<K, T, I>(if follows_declining {
            Vector::select(own, x, x.number(f32::NAN))
        } else {
            x
        });
        own &= settled::<K, _>(x, result);
        y = Vector::select(own, result, y);
    }
    rest::<K::Rest, T, I>(x, y, open & !own, K::MAY_DECLINE)
}
