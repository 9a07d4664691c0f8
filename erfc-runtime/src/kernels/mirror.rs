//! A function at −x.

use core::marker::PhantomData;

use crate::engine::{Kernel, Lanes, Real};

/// The whole chain from `K` on, at −x.
pub(crate) struct Mirror<K>(PhantomData<K>);

impl<T: Real, K: Kernel<T>> Kernel<T> for Mirror<K> {
    type Rest = Mirror<K::Rest>;
    type Stage<V: Lanes<Real = T>> = K::Stage<V>;
    const MAY_DECLINE: bool = K::MAY_DECLINE;
    const IS_END: bool = K::IS_END;

    #[inline(always)]
    fn covers<V: Lanes<Real = T>>(x: V) -> V::Mask {
        K::covers(-x)
    }

    #[inline(always)]
    fn prepare<V: Lanes<Real = T>>(x: V) -> Self::Stage<V> {
        K::prepare(-x)
    }

    #[inline(always)]
    fn finish<V: Lanes<Real = T>>(x: V, stage: &Self::Stage<V>) -> V {
        K::finish(-x, stage)
    }

    #[inline(always)]
    fn shortcut<V: Lanes<Real = T>>(x: V) -> Option<V> {
        K::shortcut(-x)
    }
}
