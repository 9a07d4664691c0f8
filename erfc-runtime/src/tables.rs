//! The generated tables and constants, under one name for both float types.

use crate::engine::{Fine, Octaves, Partition, Polynomial, Real, Table};

/// Includes `generated/FILE_f32.rs` and `generated/FILE_f64.rs`, and makes the listed items of each
/// pair members of [`Tables`]: the table's type, if it has rows, and then the constants.
macro_rules! tables {
    ($($file:ident $(as $name:ident: $layout:ident)? { $($item:ident: $kind:ty),* $(,)? })*) => {
        pub(crate) trait Tables: Real {
            $($(type $name: $layout<Real = Self>;)? $(const $item: $kind;)*)*
        }

        tables!(@include f32 $($file $($name)? { $($item: $kind),* })*);
        tables!(@include f64 $($file $($name)? { $($item: $kind),* })*);
    };
    (@include $float:ident $($file:ident $($name:ident)? { $($item:ident: $kind:ty),* })*) => {
        #[allow(clippy::approx_constant, reason = "a fit can come near any number")]
        #[macro_use]
        mod $float {
            use super::{Fine, Octaves, Partition, Polynomial, Table};

            $(include!(concat!("generated/", stringify!($file), "_", stringify!($float), ".rs"));)*

            impl super::Tables for $float {
                $($(type $name = $name;)? $(const $item: $kind = $item;)*)*
            }
        }
    };
}

tables! {
    erf as Erf: Fine {}
    erfc as Erfc: Fine {}
    erfc_tail {
        ERFC_TAIL: Polynomial<Self>,
        ERFC_NUMERATOR_HEAD: Self,
        ERFC_NUMERATOR_TAIL: Self,
        ERFC_VANISHES: Self,
    }
    erfcx as Erfcx: Octaves { ERFCX_OVERFLOWS: Self }
    exp {
        EXP: Polynomial<Self>,
        EXP_POWERS: &'static [Self],
        EXP_CORRECTIONS: &'static [Self],
        EXP_STEPS_PER_UNIT: Self,
        EXP_STEP_HEAD: Self,
        EXP_STEP_TAIL: Self,
    }
    inverse as Inverse: Fine { SQRT_2_HEAD: Self, SQRT_2_TAIL: Self }
    inverse_tail as InverseTail: Fine {}
    ln_erfc as LnErfc: Fine {}
    ln_normal as LnNormal: Fine {}
    log2 as Log2: Fine { LN_2: Self }
    normal as Normal: Fine { NORMAL_TAIL_START: Self }
    normal_tail {
        NORMAL_TAIL: Polynomial<Self>,
        NORMAL_NUMERATOR_HEAD: Self,
        NORMAL_NUMERATOR_TAIL: Self,
        NORMAL_VANISHES: Self,
    }
}
