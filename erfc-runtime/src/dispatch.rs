//! Runs a chain of kernels with the best instruction set that the processor has.

use crate::kernel::Kernel;
use crate::lanes::{Isa, Scalar, baseline};
use crate::pipeline::Pipeline;
use crate::real::Real;

/// The function `K` of one number.
#[inline(always)]
pub(crate) fn scalar<K: Kernel, T: Real>(x: T) -> T {
    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    if let Some(isa) = crate::cpu::known_avx2() {
        return scalar_on::<K, T, _>(isa, x);
    }
    scalar_otherwise::<K, T>(x)
}

/// Keeps detection, and the registers that it would have to save, off the usual path.
#[inline(never)]
fn scalar_otherwise<K: Kernel, T: Real>(x: T) -> T {
    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    if let Some(isa) = crate::cpu::avx2() {
        return scalar_on::<K, T, _>(isa, x);
    }
    scalar_on::<K, T, _>(baseline(), x)
}

#[inline(always)]
fn scalar_on<K: Kernel, T: Real, S: Isa>(isa: S, x: T) -> T {
    isa.vectorize(
        #[inline(always)]
        move || {
            let x = Scalar(x, isa);
            if K::covers(x) {
                K::finish(x, &K::prepare(x)).0
            } else {
                scalar_rest::<K::Rest, T, S>(isa, x.0)
            }
        },
    )
}

#[inline(never)]
fn scalar_rest<K: Kernel, T: Real, S: Isa>(isa: S, x: T) -> T {
    scalar_on::<K, T, S>(isa, x)
}

/// The shortest slice for which vectors pay. Only the widest vectors have more lanes.
pub(crate) const SHORTEST: usize = 8;

/// Writes the function `K` of `input`, or of `output` itself if there is none, to `output`.
/// They have the same length, which is at least [`SHORTEST`].
#[inline(always)]
pub(crate) fn slice<K: Kernel, T: Real>(input: Option<&[T]>, output: &mut [T]) {
    // Unoptimised, the vector code gains nothing, builds slowly and needs megabytes of stack.
    // Debug assertions are the only sign of such a build that a crate can see.
    if cfg!(debug_assertions) {
        for (at, y) in output.iter_mut().enumerate() {
            *y = scalar::<K, T>(input.map_or(*y, |input| input[at]));
        }
        return;
    }
    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    if let Some(avx2) = crate::cpu::avx2() {
        return match crate::cpu::avx512() {
            Some(avx512) if size_of_val(output) >= 64 => K::run(avx512, input, output),
            _ => K::run(avx2, input, output),
        };
    }
    K::run(baseline(), input, output);
}
