//! The generated tables and constants, under one name for both float types.

use crate::lanes::Aligned;
use crate::math::octaves::Octaves;
use crate::math::polynomial::Polynomial;
use crate::math::rows::{Partition, Rows, Table};
use crate::real::Real;

/// Includes `generated/FILE_f32.rs` and `generated/FILE_f64.rs`, and makes the listed items of each
/// pair members of [`Tables`]. `as Name` adds a type that stands for a fine table.
macro_rules! tables {
    ($($file:ident { $($item:ident: $kind:ty $(as $name:ident)?),* $(,)? })*) => {
        pub(crate) trait Tables: Sized + 'static {
            $($(const $item: $kind;)*)*
        }

        tables!(@include f32 $($file { $($item: $kind),* })*);
        tables!(@include f64 $($file { $($item: $kind),* })*);

        $($($(
            pub(crate) struct $name;

            impl Table for $name {
                #[inline(always)]
                fn rows<T: Real>() -> Rows<T> {
                    T::$item
                }
            }
        )?)*)*
    };
    (@include $float:ident $($file:ident { $($item:ident: $kind:ty),* })*) => {
        #[allow(clippy::approx_constant, reason = "a fit can come near any number")]
        #[macro_use]
        mod $float {
            use super::{Aligned, Octaves, Partition, Polynomial, Rows};

            $(include!(concat!("generated/", stringify!($file), "_", stringify!($float), ".rs"));)*

            impl super::Tables for $float {
                $($(const $item: $kind = $item;)*)*
            }
        }
    };
}

tables! {
    erf { ERF: Rows<Self> as Erf }
    erfc { ERFC: Rows<Self> as Erfc }
    erfc_tail {
        ERFC_TAIL: Polynomial<Self>,
        ERFC_NUMERATOR_HEAD: Self,
        ERFC_NUMERATOR_TAIL: Self,
        ERFC_VANISHES: Self,
    }
    erfcx { ERFCX: Octaves<Self>, ERFCX_OVERFLOWS: Self }
    exp {
        EXP: Polynomial<Self>,
        EXP_POWERS: &'static [Self],
        EXP_CORRECTIONS: &'static [Self],
        EXP_STEPS_PER_UNIT: Self,
        EXP_STEP_HEAD: Self,
        EXP_STEP_TAIL: Self,
    }
    inverse { INVERSE: Rows<Self> as Inverse, SQRT_2_HEAD: Self, SQRT_2_TAIL: Self }
    inverse_tail { INVERSE_TAIL: Rows<Self> as InverseTail }
    ln_erfc { LN_ERFC: Rows<Self> as LnErfc }
    ln_normal { LN_NORMAL: Rows<Self> as LnNormal }
    log2 { LOG2: Rows<Self> as Log2, LN_2: Self }
    normal { NORMAL: Rows<Self> as Normal }
    normal_tail {
        NORMAL_TAIL: Polynomial<Self>,
        NORMAL_NUMERATOR_HEAD: Self,
        NORMAL_NUMERATOR_TAIL: Self,
        NORMAL_VANISHES: Self,
    }
}
