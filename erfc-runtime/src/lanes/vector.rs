//! The widest vector of an instruction set.

use core::ops::{Add, Div, Mul, Neg, Sub};

use fearless_simd::prelude::*;

use super::{Isa, Lanes, entry, index};
use crate::real::Real;

#[derive(Clone, Copy)]
pub(crate) struct Vector<T: Real, S: Isa>(pub(crate) T::Wide<S>);

impl<T: Real, S: Isa> Vector<T, S> {
    pub(crate) const LEN: usize = <T::Wide<S>>::LEN;

    #[inline(always)]
    pub(crate) fn load(isa: S, values: &[T]) -> Self {
        Self(SimdBase::from_slice(isa, &values[..Self::LEN]))
    }

    #[inline(always)]
    pub(crate) fn store(self, values: &mut [T]) {
        self.0.store_slice(&mut values[..Self::LEN]);
    }
}

macro_rules! operators {
    ($($operator:ident $method:ident),*) => {$(
        impl<T: Real, S: Isa> $operator for Vector<T, S> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self(self.0.$method(other.0))
            }
        }
    )*};
}

operators!(Add add, Sub sub, Mul mul, Div div);

impl<T: Real, S: Isa> Neg for Vector<T, S> {
    type Output = Self;

    #[inline(always)]
    fn neg(self) -> Self {
        Self(-self.0)
    }
}

impl<T: Real, S: Isa> Lanes for Vector<T, S> {
    type Real = T;
    type Mask = <T::Wide<S> as SimdBase<S>>::Mask;
    const FUSED: bool = S::FUSED;

    #[inline(always)]
    fn splat(self, value: T) -> Self {
        Self(SimdBase::splat(self.0.token(), value))
    }

    #[inline(always)]
    fn mul_add(self, factor: Self, addend: Self) -> Self {
        if S::FUSED {
            Self(self.0.mul_add(factor.0, addend.0))
        } else {
            self * factor + addend
        }
    }

    #[inline(always)]
    fn abs(self) -> Self {
        Self(self.0.abs())
    }

    #[inline(always)]
    fn copysign(self, sign: Self) -> Self {
        Self(self.0.copysign(sign.0))
    }

    #[inline(always)]
    fn lt(self, other: Self) -> Self::Mask {
        self.0.simd_lt(other.0)
    }

    #[inline(always)]
    fn le(self, other: Self) -> Self::Mask {
        self.0.simd_le(other.0)
    }

    #[inline(always)]
    fn select(mask: Self::Mask, yes: Self, no: Self) -> Self {
        Self(mask.select(yes.0, no.0))
    }

    #[inline(always)]
    fn and_bits(self, other: Self) -> Self {
        Self((self.0.to_bits() & other.0.to_bits()).bitcast())
    }

    #[inline(always)]
    fn or_bits(self, other: Self) -> Self {
        Self((self.0.to_bits() | other.0.to_bits()).bitcast())
    }

    #[inline(always)]
    fn add_bits(self, other: Self) -> Self {
        Self((self.0.to_bits() + other.0.to_bits()).bitcast())
    }

    #[inline(always)]
    fn shl_bits(self, count: u32) -> Self {
        Self((self.0.to_bits() << count).bitcast())
    }

    #[inline(always)]
    fn shr_bits(self, count: u32) -> Self {
        Self((self.0.to_bits() >> count).bitcast())
    }

    #[inline(always)]
    fn lookup(&self, column: &[T]) -> Self {
        let isa = self.0.token();
        Self(match isa.permute(column, self.0.bitcast()) {
            Some(entries) => entries.bitcast(),
            None => SimdBase::from_fn(
                isa,
                #[inline(always)]
                |lane| entry(column, self.0[lane]),
            ),
        })
    }

    #[inline(always)]
    unsafe fn four_columns(&self, first: *const T, stride: usize) -> [Self; 4] {
        let [a, b, c, d] = self.0.token().transpose(
            #[inline(always)]
            // SAFETY: the caller vouches for these four numbers.
            |lane| unsafe { &*first.add(index(self.0[lane]) * stride).cast::<[T; 4]>() },
        );
        [
            Self(a.bitcast()),
            Self(b.bitcast()),
            Self(c.bitcast()),
            Self(d.bitcast()),
        ]
    }
}
