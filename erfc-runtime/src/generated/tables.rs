// Generated from the specs in coeffs/ by `cargo xtask regen-coeffs`. Do not edit.

//! The generated tables and constants, under one name for both float types.

use crate::engine;

pub(crate) trait Tables: engine::Real {
    const CORRECT_BITS: Self;
    const CORRECT_BODY: engine::Polynomial<Self>;
    const CORRECT_BODY_END: Self;
    const CORRECT_BODY_FLOOR: Self;
    const CORRECT_BODY_RATE: Self;
    const CORRECT_ERFC_NORMAL: Self;
    const CORRECT_ERF_FLOOR: Self;
    const CORRECT_ERF_HEAD: Self;
    const CORRECT_ERF_SUBNORMAL: Self;
    const CORRECT_ERF_TAIL: Self;
    const CORRECT_LIFT: Self;
    const CORRECT_REACH: Self;
    const CORRECT_SLOPE_HEADS: &'static [Self];
    const CORRECT_SLOPE_TAILS: &'static [Self];
    const CORRECT_VALUE_HEADS: &'static [Self];
    const CORRECT_VALUE_TAILS: &'static [Self];
    const ERFCX_OVERFLOWS: Self;
    const ERFC_NUMERATOR_HEAD: Self;
    const ERFC_NUMERATOR_TAIL: Self;
    const ERFC_TAIL: engine::Polynomial<Self>;
    const ERFC_VANISHES: Self;
    const EXP: engine::Polynomial<Self>;
    const EXP_CORRECTIONS: &'static [Self];
    const EXP_POWERS: &'static [Self];
    const EXP_STEPS_PER_UNIT: Self;
    const EXP_STEP_HEAD: Self;
    const EXP_STEP_TAIL: Self;
    const HALF_LN_4_PI: Self;
    const LN_2: Self;
    const NORMAL_NUMERATOR_HEAD: Self;
    const NORMAL_NUMERATOR_TAIL: Self;
    const NORMAL_TAIL: engine::Polynomial<Self>;
    const NORMAL_TAIL_START: Self;
    const NORMAL_VANISHES: Self;
    const SQRT_2_HEAD: Self;
    const SQRT_2_TAIL: Self;
    type Erf: engine::Fine<Real = Self>;
    type Erfc: engine::Fine<Real = Self>;
    type Erfcx: engine::Octaves<Real = Self>;
    type Inverse: engine::Fine<Real = Self>;
    type InverseTail: engine::Fine<Real = Self>;
    type LnErfc: engine::Fine<Real = Self>;
    type LnNormal: engine::Fine<Real = Self>;
    type Log2: engine::Fine<Real = Self>;
    type Normal: engine::Fine<Real = Self>;
    type QuantileNearOne: engine::Fine<Real = Self>;
    type Root: engine::Fine<Real = Self>;
}

pub(crate) trait DoubleTables: engine::Real {
    const CORRECT_FIRST: &'static [Self];
    const CORRECT_SECOND: &'static [Self];
    const CORRECT_TAIL_MARGIN: Self;
    const CORRECT_THIRD: &'static [Self];
    const LN_2_HEAD: Self;
    const LN_2_REST: Self;
    const LN_SQRT_2_PI: Self;
    const SLOW_SLOPE_HIGHS: &'static [Self];
    const SLOW_SLOPE_LOWS: &'static [Self];
    const SLOW_SLOPE_MIDDLES: &'static [Self];
    const SLOW_VALUE_HIGHS: &'static [Self];
    const SLOW_VALUE_LOWS: &'static [Self];
    const SLOW_VALUE_MIDDLES: &'static [Self];
    type CorrectTail: engine::Fine<Real = Self>;
    type Log1p: engine::Fine<Real = Self>;
}

/// The kernel of the specs `density`. `Rest` takes the arguments outside their domain.
pub(crate) struct Density<Rest>(core::marker::PhantomData<Rest>);

/// The kernel of the specs `gelu`. `Rest` takes the arguments outside their domain.
pub(crate) struct Gelu<Rest>(core::marker::PhantomData<Rest>);

/// The kernel of the specs `gelu_derivative`. `Rest` takes the arguments outside their domain.
pub(crate) struct GeluDerivative<Rest>(core::marker::PhantomData<Rest>);

/// The kernel of the specs `hazard`. `Rest` takes the arguments outside their domain.
pub(crate) struct Hazard<Rest>(core::marker::PhantomData<Rest>);

/// The kernel of the specs `quantile_from_ln`. `Rest` takes the arguments outside their domain.
pub(crate) struct QuantileFromLn<Rest>(core::marker::PhantomData<Rest>);

#[allow(clippy::approx_constant, reason = "a fit can come near any number")]
#[macro_use]
#[rustfmt::skip]
mod f32 {
    use crate::engine::{self, *};

    include!("correct_body_f32.rs");
    #[macro_use]
    mod density { include!("density_f32.rs"); }
    include!("erf_f32.rs");
    include!("erfc_f32.rs");
    include!("erfc_tail_f32.rs");
    include!("erfcx_f32.rs");
    include!("exp_f32.rs");
    #[macro_use]
    mod gelu { include!("gelu_f32.rs"); }
    #[macro_use]
    mod gelu_derivative { include!("gelu_derivative_f32.rs"); }
    #[macro_use]
    mod hazard { include!("hazard_f32.rs"); }
    include!("inverse_f32.rs");
    include!("inverse_tail_f32.rs");
    include!("ln_erfc_f32.rs");
    include!("ln_normal_f32.rs");
    include!("log2_f32.rs");
    include!("normal_f32.rs");
    include!("normal_tail_f32.rs");
    #[macro_use]
    mod quantile_from_ln { include!("quantile_from_ln_f32.rs"); }
    include!("quantile_near_one_f32.rs");
    include!("root_f32.rs");

    impl super::Tables for f32 {
        const CORRECT_BITS: Self = CORRECT_BITS;
        const CORRECT_BODY: engine::Polynomial<Self> = CORRECT_BODY;
        const CORRECT_BODY_END: Self = CORRECT_BODY_END;
        const CORRECT_BODY_FLOOR: Self = CORRECT_BODY_FLOOR;
        const CORRECT_BODY_RATE: Self = CORRECT_BODY_RATE;
        const CORRECT_ERFC_NORMAL: Self = CORRECT_ERFC_NORMAL;
        const CORRECT_ERF_FLOOR: Self = CORRECT_ERF_FLOOR;
        const CORRECT_ERF_HEAD: Self = CORRECT_ERF_HEAD;
        const CORRECT_ERF_SUBNORMAL: Self = CORRECT_ERF_SUBNORMAL;
        const CORRECT_ERF_TAIL: Self = CORRECT_ERF_TAIL;
        const CORRECT_LIFT: Self = CORRECT_LIFT;
        const CORRECT_REACH: Self = CORRECT_REACH;
        const CORRECT_SLOPE_HEADS: &'static [Self] = CORRECT_SLOPE_HEADS;
        const CORRECT_SLOPE_TAILS: &'static [Self] = CORRECT_SLOPE_TAILS;
        const CORRECT_VALUE_HEADS: &'static [Self] = CORRECT_VALUE_HEADS;
        const CORRECT_VALUE_TAILS: &'static [Self] = CORRECT_VALUE_TAILS;
        const ERFCX_OVERFLOWS: Self = ERFCX_OVERFLOWS;
        const ERFC_NUMERATOR_HEAD: Self = ERFC_NUMERATOR_HEAD;
        const ERFC_NUMERATOR_TAIL: Self = ERFC_NUMERATOR_TAIL;
        const ERFC_TAIL: engine::Polynomial<Self> = ERFC_TAIL;
        const ERFC_VANISHES: Self = ERFC_VANISHES;
        const EXP: engine::Polynomial<Self> = EXP;
        const EXP_CORRECTIONS: &'static [Self] = EXP_CORRECTIONS;
        const EXP_POWERS: &'static [Self] = EXP_POWERS;
        const EXP_STEPS_PER_UNIT: Self = EXP_STEPS_PER_UNIT;
        const EXP_STEP_HEAD: Self = EXP_STEP_HEAD;
        const EXP_STEP_TAIL: Self = EXP_STEP_TAIL;
        const HALF_LN_4_PI: Self = HALF_LN_4_PI;
        const LN_2: Self = LN_2;
        const NORMAL_NUMERATOR_HEAD: Self = NORMAL_NUMERATOR_HEAD;
        const NORMAL_NUMERATOR_TAIL: Self = NORMAL_NUMERATOR_TAIL;
        const NORMAL_TAIL: engine::Polynomial<Self> = NORMAL_TAIL;
        const NORMAL_TAIL_START: Self = NORMAL_TAIL_START;
        const NORMAL_VANISHES: Self = NORMAL_VANISHES;
        const SQRT_2_HEAD: Self = SQRT_2_HEAD;
        const SQRT_2_TAIL: Self = SQRT_2_TAIL;
        type Erf = Erf;
        type Erfc = Erfc;
        type Erfcx = Erfcx;
        type Inverse = Inverse;
        type InverseTail = InverseTail;
        type LnErfc = LnErfc;
        type LnNormal = LnNormal;
        type Log2 = Log2;
        type Normal = Normal;
        type QuantileNearOne = QuantileNearOne;
        type Root = Root;
    }
}

#[allow(clippy::approx_constant, reason = "a fit can come near any number")]
#[macro_use]
#[rustfmt::skip]
mod f64 {
    use crate::engine::{self, *};

    include!("correct_body_f64.rs");
    include!("correct_slow_f64.rs");
    include!("correct_tail_f64.rs");
    #[macro_use]
    mod density { include!("density_f64.rs"); }
    include!("erf_f64.rs");
    include!("erfc_f64.rs");
    include!("erfc_tail_f64.rs");
    include!("erfcx_f64.rs");
    include!("exp_f64.rs");
    #[macro_use]
    mod gelu { include!("gelu_f64.rs"); }
    #[macro_use]
    mod gelu_derivative { include!("gelu_derivative_f64.rs"); }
    #[macro_use]
    mod hazard { include!("hazard_f64.rs"); }
    include!("inverse_f64.rs");
    include!("inverse_tail_f64.rs");
    include!("ln_erfc_f64.rs");
    include!("ln_normal_f64.rs");
    include!("log1p_f64.rs");
    include!("log2_f64.rs");
    include!("normal_f64.rs");
    include!("normal_tail_f64.rs");
    #[macro_use]
    mod quantile_from_ln { include!("quantile_from_ln_f64.rs"); }
    include!("quantile_near_one_f64.rs");
    include!("root_f64.rs");

    impl super::Tables for f64 {
        const CORRECT_BITS: Self = CORRECT_BITS;
        const CORRECT_BODY: engine::Polynomial<Self> = CORRECT_BODY;
        const CORRECT_BODY_END: Self = CORRECT_BODY_END;
        const CORRECT_BODY_FLOOR: Self = CORRECT_BODY_FLOOR;
        const CORRECT_BODY_RATE: Self = CORRECT_BODY_RATE;
        const CORRECT_ERFC_NORMAL: Self = CORRECT_ERFC_NORMAL;
        const CORRECT_ERF_FLOOR: Self = CORRECT_ERF_FLOOR;
        const CORRECT_ERF_HEAD: Self = CORRECT_ERF_HEAD;
        const CORRECT_ERF_SUBNORMAL: Self = CORRECT_ERF_SUBNORMAL;
        const CORRECT_ERF_TAIL: Self = CORRECT_ERF_TAIL;
        const CORRECT_LIFT: Self = CORRECT_LIFT;
        const CORRECT_REACH: Self = CORRECT_REACH;
        const CORRECT_SLOPE_HEADS: &'static [Self] = CORRECT_SLOPE_HEADS;
        const CORRECT_SLOPE_TAILS: &'static [Self] = CORRECT_SLOPE_TAILS;
        const CORRECT_VALUE_HEADS: &'static [Self] = CORRECT_VALUE_HEADS;
        const CORRECT_VALUE_TAILS: &'static [Self] = CORRECT_VALUE_TAILS;
        const ERFCX_OVERFLOWS: Self = ERFCX_OVERFLOWS;
        const ERFC_NUMERATOR_HEAD: Self = ERFC_NUMERATOR_HEAD;
        const ERFC_NUMERATOR_TAIL: Self = ERFC_NUMERATOR_TAIL;
        const ERFC_TAIL: engine::Polynomial<Self> = ERFC_TAIL;
        const ERFC_VANISHES: Self = ERFC_VANISHES;
        const EXP: engine::Polynomial<Self> = EXP;
        const EXP_CORRECTIONS: &'static [Self] = EXP_CORRECTIONS;
        const EXP_POWERS: &'static [Self] = EXP_POWERS;
        const EXP_STEPS_PER_UNIT: Self = EXP_STEPS_PER_UNIT;
        const EXP_STEP_HEAD: Self = EXP_STEP_HEAD;
        const EXP_STEP_TAIL: Self = EXP_STEP_TAIL;
        const HALF_LN_4_PI: Self = HALF_LN_4_PI;
        const LN_2: Self = LN_2;
        const NORMAL_NUMERATOR_HEAD: Self = NORMAL_NUMERATOR_HEAD;
        const NORMAL_NUMERATOR_TAIL: Self = NORMAL_NUMERATOR_TAIL;
        const NORMAL_TAIL: engine::Polynomial<Self> = NORMAL_TAIL;
        const NORMAL_TAIL_START: Self = NORMAL_TAIL_START;
        const NORMAL_VANISHES: Self = NORMAL_VANISHES;
        const SQRT_2_HEAD: Self = SQRT_2_HEAD;
        const SQRT_2_TAIL: Self = SQRT_2_TAIL;
        type Erf = Erf;
        type Erfc = Erfc;
        type Erfcx = Erfcx;
        type Inverse = Inverse;
        type InverseTail = InverseTail;
        type LnErfc = LnErfc;
        type LnNormal = LnNormal;
        type Log2 = Log2;
        type Normal = Normal;
        type QuantileNearOne = QuantileNearOne;
        type Root = Root;
    }

    impl super::DoubleTables for f64 {
        const CORRECT_FIRST: &'static [Self] = CORRECT_FIRST;
        const CORRECT_SECOND: &'static [Self] = CORRECT_SECOND;
        const CORRECT_TAIL_MARGIN: Self = CORRECT_TAIL_MARGIN;
        const CORRECT_THIRD: &'static [Self] = CORRECT_THIRD;
        const LN_2_HEAD: Self = LN_2_HEAD;
        const LN_2_REST: Self = LN_2_REST;
        const LN_SQRT_2_PI: Self = LN_SQRT_2_PI;
        const SLOW_SLOPE_HIGHS: &'static [Self] = SLOW_SLOPE_HIGHS;
        const SLOW_SLOPE_LOWS: &'static [Self] = SLOW_SLOPE_LOWS;
        const SLOW_SLOPE_MIDDLES: &'static [Self] = SLOW_SLOPE_MIDDLES;
        const SLOW_VALUE_HIGHS: &'static [Self] = SLOW_VALUE_HIGHS;
        const SLOW_VALUE_LOWS: &'static [Self] = SLOW_VALUE_LOWS;
        const SLOW_VALUE_MIDDLES: &'static [Self] = SLOW_VALUE_MIDDLES;
        type CorrectTail = CorrectTail;
        type Log1p = Log1p;
    }
}

// A row of the documentation's table of sizes.
#[rustfmt::skip]
macro_rules! sizes {
    (correct_body) => { concat!("| `correct_body` | ", correct_body_f64!(bytes), " | ", correct_body_f32!(bytes), " | ") };
    (correct_slow) => { concat!("| `correct_slow` | ", correct_slow_f64!(bytes), " | ", " | ") };
    (correct_tail) => { concat!("| `correct_tail` | ", correct_tail_f64!(bytes), " | ", " | ") };
    (density) => { concat!("| `density` | ", density_f64!(bytes), " | ", density_f32!(bytes), " | ") };
    (erf) => { concat!("| `erf` | ", erf_f64!(bytes), " | ", erf_f32!(bytes), " | ") };
    (erfc) => { concat!("| `erfc` | ", erfc_f64!(bytes), " | ", erfc_f32!(bytes), " | ") };
    (erfc_tail) => { concat!("| `erfc_tail` | ", erfc_tail_f64!(bytes), " | ", erfc_tail_f32!(bytes), " | ") };
    (erfcx) => { concat!("| `erfcx` | ", erfcx_f64!(bytes), " | ", erfcx_f32!(bytes), " | ") };
    (exp) => { concat!("| `exp` | ", exp_f64!(bytes), " | ", exp_f32!(bytes), " | ") };
    (gelu) => { concat!("| `gelu` | ", gelu_f64!(bytes), " | ", gelu_f32!(bytes), " | ") };
    (gelu_derivative) => { concat!("| `gelu_derivative` | ", gelu_derivative_f64!(bytes), " | ", gelu_derivative_f32!(bytes), " | ") };
    (hazard) => { concat!("| `hazard` | ", hazard_f64!(bytes), " | ", hazard_f32!(bytes), " | ") };
    (inverse) => { concat!("| `inverse` | ", inverse_f64!(bytes), " | ", inverse_f32!(bytes), " | ") };
    (inverse_tail) => { concat!("| `inverse_tail` | ", inverse_tail_f64!(bytes), " | ", inverse_tail_f32!(bytes), " | ") };
    (ln_erfc) => { concat!("| `ln_erfc` | ", ln_erfc_f64!(bytes), " | ", ln_erfc_f32!(bytes), " | ") };
    (ln_normal) => { concat!("| `ln_normal` | ", ln_normal_f64!(bytes), " | ", ln_normal_f32!(bytes), " | ") };
    (log1p) => { concat!("| `log1p` | ", log1p_f64!(bytes), " | ", " | ") };
    (log2) => { concat!("| `log2` | ", log2_f64!(bytes), " | ", log2_f32!(bytes), " | ") };
    (normal) => { concat!("| `normal` | ", normal_f64!(bytes), " | ", normal_f32!(bytes), " | ") };
    (normal_tail) => { concat!("| `normal_tail` | ", normal_tail_f64!(bytes), " | ", normal_tail_f32!(bytes), " | ") };
    (quantile_from_ln) => { concat!("| `quantile_from_ln` | ", quantile_from_ln_f64!(bytes), " | ", quantile_from_ln_f32!(bytes), " | ") };
    (quantile_near_one) => { concat!("| `quantile_near_one` | ", quantile_near_one_f64!(bytes), " | ", quantile_near_one_f32!(bytes), " | ") };
    (root) => { concat!("| `root` | ", root_f64!(bytes), " | ", root_f32!(bytes), " | ") };
}
