// Generated from coeffs/erfc_tail_f32.toml by `cargo xtask regen-coeffs`. Do not edit.
//
// (erfcx(1/sqrt(pi*x))/sqrt(x)-1)/x on [1.4551915e-11, 0.008841941], degree 3
// Worst weighted error: 2^-30.34, a proved bound

#[rustfmt::skip]
const ERFC_TAIL: Polynomial<f32> = Polynomial(&[
    -1.5707937,
    7.3992505,
    -57.077087,
    484.02817,
]);

// 1/sqrt(pi)
#[rustfmt::skip]
const ERFC_NUMERATOR_HEAD: f32 = 0.5641896;

// 1/sqrt(pi)-erfc_numerator_head
#[rustfmt::skip]
const ERFC_NUMERATOR_TAIL: f32 = -2.9317691e-8;

// sqrt(147*log(2))
#[rustfmt::skip]
const ERFC_VANISHES: f32 = 10.094188;

// Figures for the documentation.
#[rustfmt::skip]
macro_rules! erfc_tail_f32 {
    (bytes) => { 28 };
}
