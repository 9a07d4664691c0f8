//! The logarithm of erfc, its slope and its inverse, and the same for the normal distribution.
//! None passes through erfc where that would underflow or round to a constant.

use rug::Float;

use crate::arithmetic::erfc::{erf_slope, erfc, erfcx, exp_square};
use crate::arithmetic::interval::Interval;
use crate::arithmetic::real;
use crate::arithmetic::size::Size;

/// Bits beyond the argument's, so that several roundings lose less than one of its own.
const GUARD: u32 = 32;

pub fn root_two(precision: u32) -> Interval {
    Interval::integer(precision, 2).sqrt()
}

fn ln_two(precision: u32) -> Interval {
    Interval::integer(precision, 2).monotone(Float::ln_round)
}

pub fn ln_erfc(x: &Float) -> Interval {
    if *x < 1 {
        return (-Interval::of(Float::erf_round, x)).monotone(Float::ln_1p_round);
    }
    erfcx(x).monotone(Float::ln_round) - &Interval::point(x.prec(), x).powi(2)
}

/// A monotone `function` of x/√2.
fn standardised(x: &Float, function: impl Fn(&Float) -> Interval) -> Interval {
    let precision = x.prec() + GUARD;
    let scaled = &Interval::point(precision, x) / &root_two(precision);
    scaled.between(function).with_precision(x.prec())
}

pub fn ln_sf(x: &Float) -> Interval {
    standardised(x, |u| match *u < 0 {
        true => (-erfc(&u.as_neg()).over(2)).monotone(Float::ln_1p_round),
        false => ln_erfc(u) - &ln_two(u.prec()),
    })
}

/// The density over the survival function.
pub fn hazard(x: &Float) -> Interval {
    standardised(x, |u| {
        let factor = &erf_slope(u.prec()) / &root_two(u.prec());
        if *u < 0 { &(&factor / &erfc(u)) / &exp_square(u) } else { &factor / &erfcx(u) }
    })
}

pub fn quantile_from_ln(logarithm: &Float) -> Interval {
    if !(logarithm.is_finite() && *logarithm < 0) {
        return Interval::undefined(logarithm.prec());
    }
    let precision = logarithm.prec() + GUARD;
    let wide = Interval::point(precision + GUARD, logarithm);
    let ln_twice = wide.clone() + &ln_two(precision + GUARD);
    let root = if ln_twice.hi <= 0 {
        -ln_erfc_root(&ln_twice, precision)
    } else {
        let complement = -wide.monotone(Float::exp_m1_round);
        ln_erfc_root(&complement.times(2).monotone(Float::ln_round), precision)
    };
    (&root * &root_two(precision)).with_precision(logarithm.prec())
}

pub fn erfcinv(u: &Float) -> Interval {
    let precision = u.prec();
    if !(*u > 0 && *u < 2) {
        return Interval::undefined(precision);
    }
    if *u == 1 {
        return Interval::integer(precision, 0);
    }
    if *u > 1 {
        // 2 − u is exact, by Sterbenz's lemma.
        return -erfcinv(&Float::with_val(precision, 2 - u));
    }
    ln_erfc_root(&Interval::point(precision + GUARD, u).monotone(Float::ln_round), precision)
}

/// The y at which ln erfc(y) is `target`, which is at most about 0 and has guard bits.
fn ln_erfc_root(target: &Interval, precision: u32) -> Interval {
    // Newton's method. The left side is concave, so any start converges.
    let guarded = target.precision();
    let slope = erf_slope(guarded);
    let mut y = match target.lo < -1e18 {
        true => target.lo.clone().abs().sqrt(),
        false => Float::with_val(guarded, rough_root(target.lo.to_f64().min(0.0))),
    };
    let margin = real::power_of_two(Size::of(&y).log2().max(0.0) as i32 - precision as i32);
    for _ in 0..32 {
        let (point, scaled) = (Interval::point(guarded, &y), erfcx(&y));
        let excess = scaled.monotone(Float::ln_round) - &point.powi(2) - target;
        let step = &(&excess * &scaled) / &slope;
        // By the mean value theorem, the true step has erfcx from somewhere on the way. From −1/2 up,
        // the slope of ln erfcx is within ±2/max(1, y), so over twice this step erfcx changes by
        // less than `doubt` of itself, if that is small.
        let scale = Interval::point(53, &y.clone().max(&Float::with_val(53, 1)));
        let doubt = (&step.abs().with_precision(53) / &scale).times(8).hi;
        let root = point + &step + &(&step * &Interval::new(53, -&doubt, &doubt));
        let is_enclosed = y > -0.25 && doubt < 0.25;
        y = root.middle();
        if is_enclosed && root.width_size() < Size::of(&margin) >> f64::from(GUARD / 2) {
            return Interval::new(precision, &y - &margin, &y + &margin).hull(&root);
        }
    }
    Interval::undefined(precision)
}

/// A start for the y ≥ 0 that has ln erfc(y) = `logarithm`.
fn rough_root(logarithm: f64) -> f64 {
    let root_pi = std::f64::consts::PI.sqrt();
    (0..6).fold((-logarithm).sqrt(), |y, _| {
        let scaled = if y < 25.0 {
            libm::erfc(y) * libm::exp(y * y)
        } else {
            1.0 / (root_pi * (y + 0.5 / (y + 1.0 / (y + 1.5 / y))))
        };
        y + (libm::log(scaled) - y * y - logarithm) * scaled * root_pi / 2.0
    })
}
