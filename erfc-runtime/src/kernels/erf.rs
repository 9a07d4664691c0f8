//! erf(x) = x · G(|x|), with G = erf(x)/x from a fine table.
//!
//! G is tabulated 2^LIFT too large, so that nothing underflows before the last operation.

use crate::kernel::{Kernel, Undefined};
use crate::lanes::Lanes;
use crate::math::exp::LIFT;
use crate::math::rows::Place;
use crate::tables::{self, Tables};

pub(crate) struct Erf;

impl Kernel for Erf {
    type Rest = Undefined;
    type Stage<V: Lanes> = (V, Place<V, tables::Erf>);

    #[inline(always)]
    fn covers<V: Lanes>(x: V) -> V::Mask {
        x.is_number()
    }

    /// erf rounds to one at the table's end, so larger arguments stop there.
    #[inline(always)]
    fn prepare<V: Lanes>(x: V) -> Self::Stage<V> {
        (x.abs().at_most(x.splat(V::Real::ERF.hi)), Place::of_magnitude(x))
    }

    #[inline(always)]
    fn finish<V: Lanes>(x: V, (a, place): &Self::Stage<V>) -> V {
        place.value().round_times(*a) * x.power_of_two(-LIFT).copysign(x)
    }
}
