//! Any function is refused, or fitted with a bound that holds against MPFR at sample points.

#![no_main]

#[path = "../../generator/tests/suite/random_fit.rs"]
mod random_fit;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    random_fit::check(bytes);
});
