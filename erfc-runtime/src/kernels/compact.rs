//! erfc(x) = erfcx(|x|) · exp(−x²) for x ≥ 0, and 2 less that for x < 0.
//!
//! Both factors come as a short scale times 1 + excess. The scales multiply exactly, so only the
//! last rounding is of the result's size.

use crate::kernel::{Kernel, Undefined};
use crate::lanes::Lanes;
use crate::math::exp::{Exp, LIFT, lowered};
use crate::math::octaves;
use crate::tables::Tables;

pub(crate) struct Compact;

impl Kernel for Compact {
    type Rest = Undefined;
    type Stage<V: Lanes> = (V, V, Exp<V>);

    #[inline(always)]
    fn covers<V: Lanes>(x: V) -> V::Mask {
        x.is_number()
    }

    #[inline(always)]
    fn prepare<V: Lanes>(x: V) -> Self::Stage<V> {
        let a = x.abs().at_most(x.splat(V::Real::ERFC_VANISHES));
        (a, octaves::piece(a), Exp::of_product(a, -a, LIFT))
    }

    #[inline(always)]
    fn finish<V: Lanes>(x: V, (a, piece, gaussian): &Self::Stage<V>) -> V {
        let lifted = octaves::erfcx(*a, piece).times(gaussian.value());
        let y = lowered(lifted.round());
        // Exact at zero, however coarse the table's design.
        let y = V::select(x.number(0.0).lt(*a), y, x.number(1.0));
        V::select(x.lt(x.number(0.0)), x.number(2.0) - y, y)
    }
}
