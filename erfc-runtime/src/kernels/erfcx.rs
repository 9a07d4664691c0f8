//! erfcx(x) = exp(x²) · erfc(x): the coarse table, its reflection, and the tail beyond it.

use super::tail;
use crate::kernel::{Kernel, Undefined};
use crate::lanes::Lanes;
use crate::math::exp::Exp;
use crate::math::octaves;
use crate::math::wide::Sum;
use crate::tables::{self, Tables};

pub(crate) struct Erfcx;

impl Kernel for Erfcx {
    type Rest = Negative;
    type Stage<V: Lanes> = V;

    #[inline(always)]
    fn covers<V: Lanes>(x: V) -> V::Mask {
        x.number(0.0).lt(x) & x.le(x.splat(V::Real::ERFCX.hi))
    }

    #[inline(always)]
    fn prepare<V: Lanes>(x: V) -> V {
        octaves::piece(x)
    }

    #[inline(always)]
    fn finish<V: Lanes>(x: V, piece: &V) -> V {
        octaves::erfcx(x, piece).round()
    }
}

/// erfcx(x) = 2·exp(x²) − erfcx(−x).
pub(crate) struct Negative;

/// The result is computed 2^DROP too small, so that only the last operation can overflow.
const DROP: i32 = 8;

impl Kernel for Negative {
    type Rest = Large;
    type Stage<V: Lanes> = (V, V, Exp<V>);

    #[inline(always)]
    fn covers<V: Lanes>(x: V) -> V::Mask {
        x.le(x.number(0.0))
    }

    #[inline(always)]
    fn prepare<V: Lanes>(x: V) -> Self::Stage<V> {
        let a = x.abs().at_most(x.splat(V::Real::ERFCX_OVERFLOWS));
        (a, octaves::piece(a), Exp::of_product(a, a, 1 - DROP))
    }

    #[inline(always)]
    fn finish<V: Lanes>(x: V, (a, piece, exp): &Self::Stage<V>) -> V {
        let (exp, table) = (exp.value(), octaves::erfcx(*a, piece));
        let scale = table.scale * x.power_of_two(-DROP);
        let Sum { head, tail } = Sum::difference(exp.scale, scale);
        let tail = table.excess.mul_add(-scale, exp.scale.mul_add(exp.excess, tail));
        // Exact at zero, however coarse the table's design.
        V::select(x.lt(x.number(0.0)), (head + tail) * x.power_of_two(DROP), x.number(1.0))
    }
}

pub(crate) struct Large;

impl Kernel for Large {
    type Rest = Undefined;
    type Stage<V: Lanes> = V;

    #[inline(always)]
    fn covers<V: Lanes>(x: V) -> V::Mask {
        x.is_number()
    }

    #[inline(always)]
    fn prepare<V: Lanes>(x: V) -> V {
        tail::quotient::<tables::Erfc, V>(x)
    }

    #[inline(always)]
    fn finish<V: Lanes>(x: V, quotient: &V) -> V {
        let y = tail::scaled::<tables::Erfc, V>(x, *quotient).round();
        V::select(x.lt(x.number(f32::INFINITY)), y, x.number(0.0))
    }
}
