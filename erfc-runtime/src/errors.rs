//! The error in ULP that each function stays under. The documentation, the tests and the proof read it here.
//!
//! Adopting a design with `cargo xtask regen-coeffs` rewrites the lines of the functions that read
//! that table, so keep each on one line.

macro_rules! errors {
    ($($name:tt: f64 $double:literal, f32 $single:literal;)*) => {
        /// Each function's name, and its stated error in ULP for `f32` and `f64`.
        pub const MAX_ULP: &[(&str, [f64; 2])] = &[$(($name, [$single as f64, $double as f64])),*];

        /// The documentation line on a function's error.
        macro_rules! error {$(
            ($name) => {
                concat!("- Error: under ", $double, " ULP for `f64`, and under ", $single, " ULP for `f32`.")
            };
        )*}
    };
}

errors! {
    "erfc": f64 1, f32 1;
    "compact::erfc": f64 1, f32 1;
    "erfcx": f64 1, f32 1;
    "erf": f64 1, f32 1;
    "ln_erfc": f64 1, f32 1;
    "erf_inv": f64 1, f32 1;
    "erfc_inv": f64 1, f32 1;
    "normal_cdf": f64 1, f32 1;
    "normal_sf": f64 1, f32 1;
    "normal_ln_cdf": f64 1, f32 1;
    "normal_quantile": f64 1, f32 1;
}
