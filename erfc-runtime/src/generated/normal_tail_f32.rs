// Generated from coeffs/normal_tail_f32.toml by `cargo xtask regen-coeffs`. Do not edit.
//
// (erfcx(1/sqrt(4*pi*x))/sqrt(4*x)-1)/x on [1.4551915e-11, 0.0044209706], degree 4
// Worst weighted error: 2^-29.96, a proved bound

#[rustfmt::skip]
const NORMAL_TAIL: Polynomial<f32> = Polynomial(&[
    -6.2831755,
    118.40156,
    -3682.9243,
    144450.63,
    -4384801.5,
]);

// 1/sqrt(2*pi)
#[rustfmt::skip]
const NORMAL_NUMERATOR_HEAD: f32 = 0.3989423;

// 1/sqrt(2*pi)-normal_numerator_head
#[rustfmt::skip]
const NORMAL_NUMERATOR_TAIL: f32 = -1.133517e-8;

// sqrt(294*log(2))
#[rustfmt::skip]
const NORMAL_VANISHES: f32 = 14.275338;

// Figures for the documentation.
#[rustfmt::skip]
macro_rules! normal_tail_f32 {
    (bytes) => { 32 };
}
