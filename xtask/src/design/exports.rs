// Not part of xtask: `compile.rs` appends this to a copy of the runtime's `lib.rs`.
// `harness/src/designs.rs` calls these functions.

macro_rules! export {
    ($name:ident, $run:expr) => {
        #[unsafe(no_mangle)]
        unsafe extern "C" fn $name(input: *const Measured, output: *mut Measured, length: usize) {
            use core::slice::{from_raw_parts, from_raw_parts_mut};
            let run: fn(&[Measured], &mut [Measured]) = $run;
            // SAFETY: the harness passes two distinct slices of this length.
            unsafe { run(from_raw_parts(input, length), from_raw_parts_mut(output, length)) }
        }
    };
}

export!(erfc_slice, compact::slice::erfc);
export!(erfc_scalar, |input, output| {
    for (y, &x) in output.iter_mut().zip(input) {
        *y = compact::erfc(x);
    }
});
#[cfg(feature = "thorough")]
export!(erfcx_slice, slice::erfcx);

#[unsafe(no_mangle)]
extern "C" fn hold_vector_width(bits: u32) -> bool {
    testing::hold_vector_width(bits)
}
