//! erfc and the normal distribution, straight from a fine table of the function at |x|.
//!
//! The other half of the line follows from f(−x) = f(−∞) − f(x). The normal distribution has tables
//! of its own, so x/√2 is never formed.

use core::marker::PhantomData;

use super::tail::{self, Bell, Tail};
use crate::kernel::Kernel;
use crate::lanes::Lanes;
use crate::math::exp::lowered;
use crate::math::rows::Place;
use crate::real::Real;
use crate::tables;

pub(crate) type Erfc = Body<tables::Erfc, false>;
pub(crate) type NormalSf = Body<tables::Normal, false>;
pub(crate) type NormalCdf = Body<tables::Normal, true>;

/// `B` at x, or at −x if `MIRRORED`, short of the tail.
pub(crate) struct Body<B, const MIRRORED: bool>(PhantomData<B>);

/// A table that goes on until the function vanishes needs no tail. It is 2^LIFT too large.
#[inline(always)]
fn is_whole<B: Bell, T: Real>() -> bool {
    B::rows::<T>().hi >= B::asymptote::<T>().vanishes
}

impl<B: Bell, const MIRRORED: bool> Kernel for Body<B, MIRRORED> {
    type Rest = Tail<B>;
    type Stage<V: Lanes> = Place<V, B>;

    #[inline(always)]
    fn covers<V: Lanes>(x: V) -> V::Mask {
        let end = if is_whole::<B, V::Real>() { f32::INFINITY } else { tail::START };
        if MIRRORED { x.number(-end).le(x) } else { x.le(x.number(end)) }
    }

    #[inline(always)]
    fn prepare<V: Lanes>(x: V) -> Self::Stage<V> {
        Place::of_magnitude(x)
    }

    #[inline(always)]
    fn finish<V: Lanes>(x: V, place: &Self::Stage<V>) -> V {
        let mut y = place.value().round();
        if is_whole::<B, V::Real>() {
            y = lowered(y);
        }
        let is_reflected = if MIRRORED { x.number(0.0).lt(x) } else { x.lt(x.number(0.0)) };
        V::select(is_reflected, x.number(B::TOTAL) - y, y)
    }
}
