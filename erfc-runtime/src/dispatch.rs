//! Runs a chain of kernels with the best instruction set that the processor has.

use crate::kernel::Kernel;
use crate::lanes::{Isa, Lanes, Scalar, Vector, baseline};
use crate::pipeline;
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

/// Writes the function `K` of `input`, or of `output` itself if there is none, to `output`.
#[inline(never)]
pub(crate) fn slice<K: Kernel, T: Real>(input: Option<&[T]>, output: &mut [T]) {
    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    if let Some(avx2) = crate::cpu::avx2() {
        return match crate::cpu::avx512() {
            Some(avx512) if fills(avx512, output) => vectors::<K, T, _>(avx512, input, output),
            _ if fills(avx2, output) => vectors::<K, T, _>(avx2, input, output),
            _ => one_by_one::<K, T, _>(avx2, input, output),
        };
    }
    if fills(baseline(), output) {
        vectors::<K, T, _>(baseline(), input, output);
    } else {
        one_by_one::<K, T, _>(baseline(), input, output);
    }
}

/// Whether `values` are enough for vectors to pay.
#[inline(always)]
fn fills<T: Real, S: Isa>(_: S, values: &[T]) -> bool {
    values.len() >= Vector::<T, S>::LEN.max(8)
}

#[inline(never)]
fn vectors<K: Kernel, T: Real, S: Isa>(isa: S, input: Option<&[T]>, output: &mut [T]) {
    isa.vectorize(
        #[inline(always)]
        move || pipeline::run::<K, T, S>(isa, input, output),
    );
}

#[inline(never)]
fn one_by_one<K: Kernel, T: Real, S: Isa>(isa: S, input: Option<&[T]>, output: &mut [T]) {
    for (at, y) in output.iter_mut().enumerate() {
        *y = scalar_on::<K, T, S>(isa, input.map_or(*y, |input| input[at]));
    }
}
