// Generated from coeffs/exp_f32.toml by `cargo xtask regen-coeffs`. Do not edit.
//
// (expm1(x)-x)/x^2 on [-0.0225, 0.0225], degree 1
// Worst weighted error: 2^-29.01, a proved bound

#[rustfmt::skip]
const EXP: Polynomial<f32> = Polynomial(&[
    0.50001746,
    0.16667089,
]);

// 2^(x/16)
#[rustfmt::skip]
const EXP_POWERS: &[f32] = &[
    1.0,
    1.0444336,
    1.090332,
    1.1386719,
    1.1889648,
    1.2416992,
    1.296875,
    1.3544922,
    1.4140625,
    1.4770508,
    1.5419922,
    1.6103516,
    1.6816406,
    1.7563477,
    1.8339844,
    1.9150391,
];

// log(2^(x/16)/exp_powers)
#[rustfmt::skip]
const EXP_CORRECTIONS: &[f32] = &[
    0.0,
    -0.00015302414,
    0.00016113189,
    0.00010253504,
    0.00020374579,
    0.00012771467,
    -2.7331727e-5,
    -0.00017472322,
    0.00010682293,
    -0.00015209524,
    0.0001417792,
    8.6169675e-5,
    9.050603e-5,
    -5.437333e-5,
    1.2928821e-5,
    8.746118e-5,
];

// 16/log(2)
#[rustfmt::skip]
const EXP_STEPS_PER_UNIT: f32 = 23.08312;

// log(2)/16
#[rustfmt::skip]
const EXP_STEP_HEAD: f32 = 0.043319702;

// log(2)/16-exp_step_head
#[rustfmt::skip]
const EXP_STEP_TAIL: f32 = 1.9966365e-6;

// Figures for the documentation.
#[rustfmt::skip]
macro_rules! exp_f32 {
    (bytes) => { 148 };
}
