//! The first kernels, which read the grid. Their results are normal.

use super::ends::{Tail, Tiny, tiny};
use super::grid::Point;
use super::tables::Constants;
use crate::engine::{Kernel, Lanes};

pub(crate) struct Erfc;

impl<T: Constants> Kernel<T> for Erfc
where
    Tail: Kernel<T>,
{
    type Rest = Tail;
    type Stage<V: Lanes<Real = T>> = Point<V>;
    const MAY_DECLINE: bool = true;

    #[inline(always)]
    fn covers<V: Lanes<Real = T>>(x: V) -> V::Mask {
        x.le(x.splat(T::END).at_most(x.splat(T::CORRECT_ERFC_NORMAL)))
    }

    #[inline(always)]
    fn prepare<V: Lanes<Real = T>>(x: V) -> Point<V> {
        Point::of(x)
    }

    #[inline(always)]
    fn finish<V: Lanes<Real = T>>(x: V, point: &Point<V>) -> V {
        point.erfc().rounded(
            #[inline(always)]
            |y| y * x.power_of_two(-T::LIFT),
        )
    }
}

/// erf(x) = ±(erfc(−|x|) − 1).
pub(crate) struct Erf;

impl<T: Constants> Kernel<T> for Erf {
    type Rest = Tiny;
    type Stage<V: Lanes<Real = T>> = Point<V>;
    const MAY_DECLINE: bool = true;

    #[inline(always)]
    fn covers<V: Lanes<Real = T>>(x: V) -> V::Mask {
        tiny(x).le(x.abs())
    }

    #[inline(always)]
    fn prepare<V: Lanes<Real = T>>(x: V) -> Point<V> {
        Point::of(-x.abs())
    }

    #[inline(always)]
    fn finish<V: Lanes<Real = T>>(x: V, point: &Point<V>) -> V {
        point.erfc_less_one().rounded(
            #[inline(always)]
            |y| y * x.power_of_two(-T::LIFT).copysign(x),
        )
    }
}
