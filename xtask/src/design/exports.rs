// Not part of xtask: `compile.rs` appends this to a copy of the runtime's `lib.rs`, with an `export!`
// for each function to measure. `harness/src/designs.rs` calls them.

macro_rules! export {
    ($number:literal, $name:ident $(in $module:ident)?) => {
        export!(@ concat!("slice_", $number), $($module::)?slice::$name);
        export!(@ concat!("scalar_", $number), |input, output| {
            for (y, &x) in output.iter_mut().zip(input) {
                *y = $($module::)?$name(x);
            }
        });
    };
    (@ $symbol:expr, $run:expr) => {
        const _: () = {
            #[unsafe(export_name = $symbol)]
            unsafe extern "C" fn call(input: *const Measured, output: *mut Measured, length: usize) {
                use core::slice::{from_raw_parts, from_raw_parts_mut};
                let run: fn(&[Measured], &mut [Measured]) = $run;
                // SAFETY: the harness passes two distinct slices of this length.
                unsafe { run(from_raw_parts(input, length), from_raw_parts_mut(output, length)) }
            }
        };
    };
}

#[unsafe(no_mangle)]
extern "C" fn hold_vector_width(bits: u32) -> bool {
    testing::hold_vector_width(bits)
}
