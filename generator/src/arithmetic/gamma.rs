//! Enclosures of ln |Γ| and its Taylor coefficients.

use std::{cell::RefCell, collections::HashMap, rc::Rc};

use rug::Float;

use crate::arithmetic::interval::Interval;
use crate::arithmetic::series::Series;
use crate::arithmetic::size::Size;

/// Whether `x` holds no pole of Γ, and is not so far below zero that [`lgamma_series`] would take
/// too long. Digamma rises on such an interval.
pub fn suits_gamma(x: &Interval) -> bool {
    x.is_finite() && (x.lo > 0 || (x.lo > -10_000 && x.lo.clone().ceil() > x.hi))
}

/// The Taylor coefficients of ln |Γ| about every point of an `x` that suits Γ, given the first.
///
/// Coefficient k ≥ 2 is (−1)^k ζ(k, x)/k. Hurwitz's ζ comes from the Euler–Maclaurin formula, whose
/// remainder lies between zero and the first term left out, since t^−k is completely monotone.
pub fn lgamma_series(x: &Interval, value: Interval, terms: usize) -> Series {
    let precision = x.precision();
    let integer = |n: usize| Interval::integer(precision, n as i32);
    let mut series = vec![value, x.monotone(Float::digamma_round)];
    if terms <= 2 {
        return series;
    }
    let mut sums = vec![integer(0); terms];
    let mut shifted = x.clone();
    while shifted.lo < precision / 2 + terms as u32 {
        let inverse = &integer(1) / &shifted;
        let mut power = inverse.clone();
        for sum in sums.iter_mut().skip(2) {
            power = &power * &inverse;
            *sum += &power;
        }
        shifted += &integer(1);
    }
    let inverse = &integer(1) / &shifted;
    // B₂ⱼ/(2j)!/a^2j = −2ζ(2j)·(−1/(2πa)²)^j, for a = `shifted`.
    let ratio = -(&inverse / &Interval::pi(precision).times(2)).powi(2);
    let mut power = -integer(2);
    let factor = |zeta: &Interval| {
        power = &power * &ratio;
        &power * zeta
    };
    let bernoulli = Series::from_iter(even_zetas(precision | 63).iter().map(factor));
    for (k, sum) in sums.into_iter().enumerate().skip(2) {
        let mut tail = integer(1).over(k - 1) + &inverse.clone().over(2);
        let mut rising = integer(k);
        for (j, factor) in bernoulli.iter().enumerate() {
            let term = factor * &rising;
            if j + 1 == bernoulli.len() || term.max_size() < Size::ONE >> f64::from(precision) {
                tail += &term.hull(&integer(0));
                break;
            }
            tail += &term;
            rising = rising.times((k + 2 * j + 1) * (k + 2 * j + 2));
        }
        let size = (sum + &(&tail * &inverse.powi(k as u32 - 1))).over(k);
        series.push(if k % 2 == 0 { size } else { -size });
    }
    series
}

/// ζ(2), ζ(4) and so on, as far as that formula may need them. They cost more than all the rest.
fn even_zetas(precision: u32) -> Rc<Series> {
    thread_local!(static KEPT: RefCell<HashMap<u32, Rc<Series>>> = RefCell::default());
    let zeta = |j: u32| Interval::of_value(precision, Float::zeta_u(2 * j));
    let make = || Rc::new((1..=precision / 4).map(zeta).collect());
    KEPT.with_borrow_mut(|kept| kept.entry(precision).or_insert_with(make).clone())
}
