//! The upper tails of erfc and of the normal distribution, from x = 6 on.
//!
//! Both are (C/x) · (1 + t·P(t)) · exp(−σx²) with t = (C/x)². One polynomial serves the whole tail,
//! and needs no lookup.

use core::marker::PhantomData;

use crate::kernel::{Kernel, Undefined};
use crate::lanes::Lanes;
use crate::math::exp::{Exp, LIFT, lowered};
use crate::math::polynomial::Polynomial;
use crate::math::rows::Table;
use crate::math::wide::{Factored, product_minus_near, short};
use crate::real::Real;
use crate::tables;

/// Where the fine tables end and the tails begin.
pub(super) const START: f32 = 6.0;

/// The constants of one tail.
pub(crate) struct Asymptote<T: 'static> {
    /// C as head and tail.
    pub(super) numerator: (T, T),
    pub(super) polynomial: Polynomial<T>,
    /// From here on the tail rounds to zero.
    pub(super) vanishes: T,
}

/// A function that falls like exp(−σx²), with f(x) + f(−x) = `TOTAL`.
///
/// Its table runs from zero to [`START`], and on to where `TOTAL` less it rounds to `TOTAL`.
pub(crate) trait Bell: Table {
    const SIGMA: f32;
    const TOTAL: f32;
    fn asymptote<T: Real>() -> Asymptote<T>;
}

impl Bell for tables::Erfc {
    const SIGMA: f32 = 1.0;
    const TOTAL: f32 = 2.0;

    #[inline(always)]
    fn asymptote<T: Real>() -> Asymptote<T> {
        Asymptote {
            numerator: (T::ERFC_NUMERATOR_HEAD, T::ERFC_NUMERATOR_TAIL),
            polynomial: T::ERFC_TAIL,
            vanishes: T::ERFC_VANISHES,
        }
    }
}

impl Bell for tables::Normal {
    const SIGMA: f32 = 0.5;
    const TOTAL: f32 = 1.0;

    #[inline(always)]
    fn asymptote<T: Real>() -> Asymptote<T> {
        Asymptote {
            numerator: (T::NORMAL_NUMERATOR_HEAD, T::NORMAL_NUMERATOR_TAIL),
            polynomial: T::NORMAL_TAIL,
            vanishes: T::NORMAL_VANISHES,
        }
    }
}

/// C/x, roughly: the slow first step of [`scaled`].
#[inline(always)]
pub(super) fn quotient<B: Bell, V: Lanes>(x: V) -> V {
    x.splat(B::asymptote().numerator.0) / x
}

/// The tail without its Gaussian, for finite x ≥ [`START`].
#[inline(always)]
pub(super) fn scaled<B: Bell, V: Lanes>(x: V, quotient: V) -> Factored<V> {
    let Asymptote { numerator: (head, tail), polynomial, .. } = B::asymptote::<V::Real>();
    // With e = 1 − scale·x/C, C/x = scale · (1 + e + e² + …), and e³ is far below the last bit.
    let scale = short(quotient);
    let e = product_minus_near(scale, x, x.splat(head))
        .mul_add(x.splat(V::Real::from(-1f32) / head), x.splat(tail / head));
    let e = e.mul_add(e, e);
    let t = quotient.mul_no_underflow(quotient);
    Factored { scale, excess: polynomial.at(t).mul_add(t.mul_add(e, t), e) }
}

/// The tail of `B` at |x|.
pub(crate) struct Tail<B>(PhantomData<B>);

impl<B: Bell> Tail<B> {
    /// The tail times 2^LIFT, unrounded.
    #[inline(always)]
    pub(super) fn lifted<V: Lanes>((a, quotient, gaussian): &(V, V, Exp<V>)) -> Factored<V> {
        scaled::<B, V>(*a, *quotient).times(gaussian.value())
    }
}

impl<B: Bell> Kernel for Tail<B> {
    type Rest = Undefined;
    type Stage<V: Lanes> = (V, V, Exp<V>);

    #[inline(always)]
    fn covers<V: Lanes>(x: V) -> V::Mask {
        x.is_number()
    }

    #[inline(always)]
    fn prepare<V: Lanes>(x: V) -> Self::Stage<V> {
        let a = x.abs().at_most(x.splat(B::asymptote().vanishes));
        (a, quotient::<B, V>(a), Exp::of_product(a, a * x.number(-B::SIGMA), LIFT))
    }

    #[inline(always)]
    fn finish<V: Lanes>(x: V, stage: &Self::Stage<V>) -> V {
        if V::LEN == 1 && V::all(x.splat(B::asymptote().vanishes).le(x.abs())) {
            return x.number(0.0);
        }
        lowered(Self::lifted(stage).round())
    }
}
