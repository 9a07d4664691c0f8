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
        x.le(x.splat(T::CORRECT_BODY_END))
    }

    #[inline(always)]
    fn prepare<V: Lanes<Real = T>>(x: V) -> Point<V> {
        Point::of(x, T::CORRECT_BODY_END)
    }

    #[inline(always)]
    fn finish<V: Lanes<Real = T>>(x: V, point: &Point<V>) -> V {
        point.erfc().normal(T::LIFT, x.number(1.0))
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
        Point::of(-x.abs(), 0.0.into())
    }

    #[inline(always)]
    fn finish<V: Lanes<Real = T>>(x: V, point: &Point<V>) -> V {
        point.erfc_less_one().normal(T::LIFT, x)
    }
}
