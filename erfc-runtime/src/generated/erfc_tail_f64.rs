// Generated from coeffs/erfc_tail_f64.toml by `cargo xtask regen-coeffs`. Do not edit.
//
// (erfcx(1/sqrt(pi*x))/sqrt(x)-1)/x on [5.421010862427522e-20, 0.008841941282883074], degree 9
// Worst weighted error: 2^-57.40, a proved bound

#[rustfmt::skip]
const ERFC_TAIL: Polynomial<f64> = Polynomial(&[
    -1.5707963267948035,
    7.402203300292756,
    -58.136767751161145,
    639.2461650238666,
    -9036.585123558572,
    155954.55642994636,
    -3143874.910526148,
    68367180.044659,
    -1330547499.6733694,
    15489453942.500456,
]);

// 1/sqrt(pi)
#[rustfmt::skip]
const ERFC_NUMERATOR_HEAD: f64 = 0.5641895835477563;

// 1/sqrt(pi)-erfc_numerator_head
#[rustfmt::skip]
const ERFC_NUMERATOR_TAIL: f64 = 7.66772980658294e-18;

// sqrt(1072*log(2))
#[rustfmt::skip]
const ERFC_VANISHES: f64 = 27.259012776699404;

// Figures for the documentation.
#[rustfmt::skip]
macro_rules! erfc_tail_f64 {
    (bytes) => { 104 };
}
