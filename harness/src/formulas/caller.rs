// Not part of the harness: `library.rs` starts a user's crate with this, and adds the modules.

#![no_std]
#![deny(warnings)]

extern crate std;

use erfc_runtime::fearless_simd::{Level, dispatch, prelude::*};

macro_rules! export {
    ($symbol:expr, $float:ident, |$input:ident, $output:ident| $run:expr) => {
        const _: () = {
            #[unsafe(export_name = $symbol)]
            unsafe extern "C" fn run(input: *const $float, output: *mut $float, length: usize) {
                use core::slice::{from_raw_parts, from_raw_parts_mut};
                // SAFETY: the harness passes two distinct slices of this length.
                let ($input, $output) =
                    unsafe { (from_raw_parts(input, length), from_raw_parts_mut(output, length)) };
                $run
            }
        };
    };
}

macro_rules! export_loop {
    ($symbol:expr, $float:ident, $function:expr) => {
        export!($symbol, $float, |input, output| {
            output.iter_mut().zip(input).for_each(|(y, &x)| *y = $function(x))
        });
    };
}

macro_rules! kernel {
    ($module:ident, $float:ident, $vector:ident, $name:ident, $in_place:ident, |$x:ident| $plain:expr) => {
        export!(concat!(stringify!($module), "_slice"), $float, |input, output| {
            $module::slice::$name(input, output)
        });
        export!(concat!(stringify!($module), "_in_place"), $float, |_input, output| {
            $module::slice::$in_place(output)
        });
        export!(concat!(stringify!($module), "_simd"), $float, |input, output| {
            #[inline(always)]
            fn run<S: Simd>(simd: S, input: &[$float], output: &mut [$float]) {
                let lanes = S::$vector::LEN;
                for (x, y) in input.chunks_exact(lanes).zip(output.chunks_exact_mut(lanes)) {
                    $module::simd::$name(S::$vector::from_slice(simd, x)).store_slice(y);
                }
            }
            dispatch!(Level::new(), simd => run(simd, input, output))
        });
        export_loop!(concat!(stringify!($module), "_scalar"), $float, $module::$name);
        const _: () = {
            #[allow(dead_code)]
            type Libm = libm::Libm<$float>;
            fn plain($x: $float) -> $float {
                $plain
            }
            export_loop!(concat!(stringify!($module), "_plain"), $float, plain);
        };
    };
}

export!("erfc_f32_slice", f32, |input, output| erfc_runtime::slice::erfc(input, output));
export!("erfc_f64_slice", f64, |input, output| erfc_runtime::slice::erfc(input, output));
export_loop!("erfc_f32_scalar", f32, erfc_runtime::erfc);
export_loop!("erfc_f64_scalar", f64, erfc_runtime::erfc);

#[unsafe(no_mangle)]
extern "C" fn hold_vector_width(bits: u32) -> bool {
    erfc_runtime::testing::hold_vector_width(bits)
}
