// Generated from coeffs/normal_tail_f64.toml by `cargo xtask regen-coeffs`. Do not edit.
//
// (erfcx(1/sqrt(4*pi*x))/sqrt(4*x)-1)/x on [5.421010862427522e-20, 0.004420970641441537], degree 12
// Worst weighted error: 2^-57.79, a proved bound

#[rustfmt::skip]
const NORMAL_TAIL: Polynomial<f64> = Polynomial(&[
    -6.283185307179352,
    118.43525280870708,
    -3720.7531731898043,
    163647.17917289,
    -9253851.75039196,
    639359876.1241436,
    -52039780286.493004,
    4797993287617.731,
    -469096033473129.9,
    4.363851695983871e16,
    -3.344404869039995e18,
    1.7568306738427956e20,
    -4.541283081790142e21,
]);

// 1/sqrt(2*pi)
#[rustfmt::skip]
const NORMAL_NUMERATOR_HEAD: f64 = 0.3989422804014327;

// 1/sqrt(2*pi)-normal_numerator_head
#[rustfmt::skip]
const NORMAL_NUMERATOR_TAIL: f64 = -2.49232720227773e-17;

// sqrt(2144*log(2))
#[rustfmt::skip]
const NORMAL_VANISHES: f64 = 38.55006556570978;

// Figures for the documentation.
#[rustfmt::skip]
macro_rules! normal_tail_f64 {
    (bytes) => { 128 };
}
