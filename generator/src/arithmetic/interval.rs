//! Interval arithmetic with MPFR's directed rounding. Every proof rests on this file.

use std::cmp::Ordering;
use std::ops::{Add, AddAssign, Div, Mul, Neg, Sub};

use rug::Float;
use rug::float::{self, Constant, Round, Special};
use rug::ops::{AddAssignRound, AssignRound, DivAssignRound, MulAssignRound, Pow};

use crate::arithmetic::real;
use crate::arithmetic::size::Size;

/// The reals from `lo` to `hi`. An end may be infinite. A NaN at either end means that the value
/// may not exist.
#[derive(Clone, Debug)]
pub struct Interval {
    pub lo: Float,
    pub hi: Float,
}

/// An MPFR function that rounds in place, such as `Float::exp_round`.
pub type MpfrFunction = fn(&mut Float, Round) -> Ordering;

impl Interval {
    /// `lo` rounded down and `hi` rounded up.
    pub fn new<L, H>(precision: u32, lo: L, hi: H) -> Self
    where
        Float: AssignRound<L, Round = Round, Ordering = Ordering>,
        Float: AssignRound<H, Round = Round, Ordering = Ordering>,
    {
        Self {
            lo: Float::with_val_round(precision, lo, Round::Down).0,
            hi: Float::with_val_round(precision, hi, Round::Up).0,
        }
    }

    pub fn point(precision: u32, x: &Float) -> Self {
        Self::new(precision, x, x)
    }

    pub fn zero(precision: u32) -> Self {
        Self { lo: Float::new(precision), hi: Float::new(precision) }
    }

    pub fn integer(precision: u32, n: i32) -> Self {
        Self::new(precision, n, n)
    }

    pub fn pi(precision: u32) -> Self {
        Self::of_value(precision, Constant::Pi)
    }

    pub fn undefined(precision: u32) -> Self {
        Self::new(precision, Special::Nan, Special::Nan)
    }

    /// Encloses the number whose rounding to `value` compared with it as `rounding`.
    fn around(value: Float, rounding: Ordering) -> Self {
        let (mut lo, mut hi) = (value.clone(), value);
        match rounding {
            Ordering::Less => hi.next_up(),
            Ordering::Greater => lo.next_down(),
            Ordering::Equal => {}
        }
        Self { lo, hi }
    }

    /// Encloses the result of an MPFR operation, which it works out only once.
    pub fn of_value<T>(precision: u32, value: T) -> Self
    where
        Float: AssignRound<T, Round = Round, Ordering = Ordering>,
    {
        let (value, rounding) = Float::with_val_round(precision, value, Round::Nearest);
        Self::around(value, rounding)
    }

    /// Encloses `function(x)`, at the precision of `x`.
    pub fn of(function: MpfrFunction, x: &Float) -> Self {
        let mut value = x.clone();
        let rounding = function(&mut value, Round::Nearest);
        Self::around(value, rounding)
    }

    pub fn precision(&self) -> u32 {
        self.lo.prec()
    }

    pub fn with_precision(&self, precision: u32) -> Self {
        Self::new(precision, &self.lo, &self.hi)
    }

    pub fn is_undefined(&self) -> bool {
        self.lo.is_nan() || self.hi.is_nan()
    }

    pub fn is_finite(&self) -> bool {
        self.lo.is_finite() && self.hi.is_finite()
    }

    /// The exponent of an end that has reached either limit of MPFR's range.
    pub fn out_of_range(&self) -> Option<i32> {
        let exponents = [&self.lo, &self.hi].map(Float::get_exp);
        exponents.into_iter().flatten().find(|&e| e == float::exp_min() || e == float::exp_max())
    }

    pub fn is_point(&self) -> bool {
        self.lo == self.hi
    }

    pub fn is_zero(&self) -> bool {
        self.lo.is_zero() && self.hi.is_zero()
    }

    pub fn may_be_zero(&self) -> bool {
        !(self.lo > 0 || self.hi < 0)
    }

    pub fn contains(&self, x: &Float) -> bool {
        self.lo <= *x && *x <= self.hi
    }

    pub fn middle(&self) -> Float {
        Float::with_val(self.precision(), &self.lo + &self.hi) >> 1
    }

    pub fn width(&self) -> Float {
        Float::with_val_round(53, &self.hi - &self.lo, Round::Up).0
    }

    /// The width, which is infinite unless both ends are finite.
    pub fn width_size(&self) -> Size {
        if self.is_finite() { Size::of(&self.width()) } else { Size::INFINITE }
    }

    /// The greatest magnitude, which is infinite unless both ends are finite.
    pub fn max_size(&self) -> Size {
        if self.is_finite() { Size::of(&self.lo).max(Size::of(&self.hi)) } else { Size::INFINITE }
    }

    /// The least magnitude.
    pub fn min_size(&self) -> Size {
        if self.may_be_zero() { Size::ZERO } else { Size::of(&self.lo).min(Size::of(&self.hi)) }
    }

    /// Whether this is finite, and fixes so many significant bits of its value.
    pub fn is_accurate_to(&self, bits: f64) -> bool {
        self.is_finite() && self.width_size() <= self.min_size() >> bits
    }

    /// A short number near the point that lies the given fraction of the way from `lo` to `hi`,
    /// off by at most `leeway` of the width.
    pub fn near(&self, fraction: f64, leeway: f64) -> Float {
        let precision = self.lo.prec().max(self.hi.prec()).max(53) + 32;
        let at = |fraction: f64| Float::with_val(precision, self.width() * fraction) + &self.lo;
        real::simplest(&at(fraction - leeway), &at(fraction + leeway))
    }

    /// Two parts of comparable width. Kinks and 0/0 favour short numbers, so the cut does too.
    pub fn halves(&self) -> [Self; 2] {
        let cut = self.near(0.5, 0.24);
        [(self.lo.clone(), cut.clone()), (cut, self.hi.clone())].map(|(lo, hi)| Self { lo, hi })
    }

    pub fn hull(self, other: &Self) -> Self {
        if self.is_undefined() || other.is_undefined() {
            return Self::undefined(self.precision());
        }
        let lo = if self.lo < other.lo { &self.lo } else { &other.lo };
        let hi = if self.hi > other.hi { &self.hi } else { &other.hi };
        Self::new(self.precision(), lo, hi)
    }

    /// Narrows this enclosure by another one of the same value.
    pub fn intersect(&mut self, other: &Self) {
        if other.lo > self.lo {
            self.lo.assign_round(&other.lo, Round::Down);
        }
        if other.hi < self.hi {
            self.hi.assign_round(&other.hi, Round::Up);
        }
    }

    /// The image under a function that is monotone here, from enclosures of it at points.
    pub fn between(&self, function: impl Fn(&Float) -> Self) -> Self {
        let first = function(&self.lo);
        if self.is_point() { first } else { first.hull(&function(&self.hi)) }
    }

    /// The image under an MPFR function that is monotone here.
    pub fn monotone(&self, function: MpfrFunction) -> Self {
        self.between(|x| Self::of(function, x))
    }

    pub fn abs(&self) -> Self {
        if self.lo >= 0 {
            self.clone()
        } else if self.hi <= 0 {
            -self.clone()
        } else {
            let mut both = (-self.clone()).hull(self);
            both.lo.assign_round(0, Round::Down);
            both
        }
    }

    pub fn exp(&self) -> Self {
        self.monotone(Float::exp_round)
    }

    pub fn sqrt(&self) -> Self {
        self.monotone(Float::sqrt_round)
    }

    pub fn powi(&self, n: u32) -> Self {
        let base = if n.is_multiple_of(2) { &self.abs() } else { self };
        Self::new(self.precision(), (&base.lo).pow(n), (&base.hi).pow(n))
    }

    /// A power of a base that is not negative, which is monotone in each argument.
    pub fn pow(&self, exponent: &Self) -> Self {
        if self.lo < 0 || self.is_undefined() || exponent.is_undefined() {
            return Self::undefined(self.precision());
        }
        self.between(|base| {
            let base = &*base.as_abs();
            exponent.between(|exponent| Self::of_value(self.precision(), base.pow(exponent)))
        })
    }

    pub fn times(mut self, n: usize) -> Self {
        self.lo.mul_assign_round(n as u32, Round::Down);
        self.hi.mul_assign_round(n as u32, Round::Up);
        self
    }

    pub fn over(mut self, n: usize) -> Self {
        self.lo.div_assign_round(n as u32, Round::Down);
        self.hi.div_assign_round(n as u32, Round::Up);
        self
    }

    /// `self = a * b`, without allocating.
    pub fn assign_product(&mut self, a: &Self, b: &Self) {
        // 1 if nowhere negative, -1 if nowhere positive, and otherwise 0.
        let sign = |x: &Self| match (x.lo.cmp0(), x.hi.cmp0()) {
            (Some(Ordering::Greater | Ordering::Equal), Some(_)) => 1,
            (Some(_), Some(Ordering::Less | Ordering::Equal)) => -1,
            _ => 0,
        };
        let (lo, hi) = match (sign(a), sign(b)) {
            (1, 1) => (&a.lo * &b.lo, &a.hi * &b.hi),
            (1, -1) => (&a.hi * &b.lo, &a.lo * &b.hi),
            (1, _) => (&a.hi * &b.lo, &a.hi * &b.hi),
            (-1, 1) => (&a.lo * &b.hi, &a.hi * &b.lo),
            (-1, -1) => (&a.hi * &b.hi, &a.lo * &b.lo),
            (-1, _) => (&a.lo * &b.hi, &a.lo * &b.lo),
            (_, 1) => (&a.lo * &b.hi, &a.hi * &b.hi),
            (_, -1) => (&a.hi * &b.lo, &a.lo * &b.lo),
            _ if a.is_undefined() || b.is_undefined() => {
                return *self = Self::undefined(self.precision());
            }
            _ => return self.assign_product_around_zero(a, b),
        };
        self.lo.assign_round(lo, Round::Down);
        self.hi.assign_round(hi, Round::Up);
    }

    /// The two ends that are farther from zero give one end of the product. The other end has the
    /// opposite sign, and comes from one of them and the nearer end of the other factor.
    fn assign_product_around_zero(&mut self, a: &Self, b: &Self) {
        let [[a_far, a_near], [b_far, b_near]] =
            [a, b].map(|x| if *x.lo.as_abs() > x.hi { [&x.lo, &x.hi] } else { [&x.hi, &x.lo] });
        let (far, near, round) = match a_far.is_sign_negative() == b_far.is_sign_negative() {
            true => (&mut self.hi, &mut self.lo, Round::Down),
            false => (&mut self.lo, &mut self.hi, Round::Up),
        };
        near.assign_round(a_far * b_near, round);
        far.assign_round(a_near * b_far, round);
        if *far.as_abs() > *near.as_abs() {
            std::mem::swap(far, near);
        }
        far.assign_round(a_far * b_far, round.reverse());
    }

    /// Σ aᵢbᵢ.
    pub fn dot<'a>(precision: u32, mut pairs: impl Iterator<Item = (&'a Self, &'a Self)>) -> Self {
        let (mut sum, mut product) = (Self::zero(precision), None);
        if let Some((a, b)) = pairs.next() {
            sum.assign_product(a, b);
        }
        for (a, b) in pairs {
            let product = product.get_or_insert_with(|| Self::zero(precision));
            product.assign_product(a, b);
            sum += product;
        }
        sum
    }
}

impl AddAssign<&Interval> for Interval {
    fn add_assign(&mut self, other: &Self) {
        self.lo.add_assign_round(&other.lo, Round::Down);
        self.hi.add_assign_round(&other.hi, Round::Up);
    }
}

impl Add<&Interval> for Interval {
    type Output = Self;
    fn add(mut self, other: &Self) -> Self {
        self += other;
        self
    }
}

impl Neg for Interval {
    type Output = Self;
    fn neg(self) -> Self {
        Self { lo: -self.hi, hi: -self.lo }
    }
}

impl Sub<&Interval> for Interval {
    type Output = Self;
    fn sub(self, other: &Self) -> Self {
        -(-self + other)
    }
}

impl Mul for &Interval {
    type Output = Interval;
    fn mul(self, other: Self) -> Interval {
        let mut product = Interval::zero(self.precision());
        product.assign_product(self, other);
        product
    }
}

impl Div for &Interval {
    type Output = Interval;
    /// A divisor that only ends at zero gives an infinite end.
    fn div(self, divisor: Self) -> Interval {
        if divisor.lo >= 0 && divisor.hi > 0 {
            // The absolute value turns −0 into +0.
            let (least, most) = (&*divisor.lo.as_abs(), &divisor.hi);
            Interval::new(
                self.precision(),
                &self.lo / if self.lo < 0 { least } else { most },
                &self.hi / if self.hi > 0 { least } else { most },
            )
        } else if divisor.lo < 0 && divisor.hi <= 0 {
            -(self / &-divisor.clone())
        } else {
            Interval::undefined(self.precision())
        }
    }
}
