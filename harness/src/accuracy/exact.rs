//! True values, from MPFR. Nothing here uses the runtime or the generator.

use rug::Float;
use rug::float::{Constant, Special};

/// Takes an argument, and gives a result of the same precision that is wrong in the last 24 bits at most.
pub type Exact = fn(&Float) -> Float;

/// Past this, erfcx comes from its asymptotic series: erfc itself soon underflows even in MPFR.
const FAR: u32 = 64;

fn root_pi(like: &Float) -> Float {
    Float::with_val(like.prec(), Constant::Pi).sqrt()
}

fn root_two(like: &Float) -> Float {
    Float::with_val(like.prec(), 2).sqrt()
}

pub fn erfc(x: &Float) -> Float {
    x.clone().erfc()
}

pub fn erf(x: &Float) -> Float {
    x.clone().erf()
}

pub fn erfcx(x: &Float) -> Float {
    let square = x.clone().square();
    if *x < FAR || x.is_nan() {
        return square.exp() * erfc(x);
    }
    // The series alternates, so its error is below the first term left out, which is under 2^-150.
    let mut sum = Float::with_val(x.prec(), 1);
    for k in (1..=16).rev() {
        sum = 1 - sum * (2 * k - 1) / 2 / &square;
    }
    sum / x / root_pi(x)
}

pub fn ln_erfc(x: &Float) -> Float {
    if *x >= FAR {
        erfcx(x).ln() - x.clone().square()
    } else if *x > 0.5 {
        erfc(x).ln()
    } else {
        (-erf(x)).ln_1p()
    }
}

pub fn normal_cdf(x: &Float) -> Float {
    (-x.clone() / root_two(x)).erfc() / 2
}

pub fn normal_ln_cdf(x: &Float) -> Float {
    if *x > 0 {
        (-normal_cdf(&x.as_neg())).ln_1p()
    } else {
        ln_erfc(&(-x.clone() / root_two(x))) - Float::with_val(x.prec(), Constant::Log2)
    }
}

pub fn erf_inv(y: &Float) -> Float {
    if y.is_zero() || y.is_nan() {
        y.clone()
    } else if *y.as_abs() > 0.5 {
        erfc_inv(&(1 - y.clone().abs())).copysign(y)
    } else {
        newton(y.clone() * root_pi(y) / 2, |x| {
            (erf(x) - y) * x.clone().square().exp() * root_pi(y) / 2
        })
    }
}

pub fn erfc_inv(y: &Float) -> Float {
    if y.is_nan() || *y < 0 || *y > 2 {
        Float::with_val(y.prec(), Special::Nan)
    } else if y.is_zero() {
        Float::with_val(y.prec(), Special::Infinity)
    } else if *y > 1.5 {
        -erfc_inv(&(2 - y.clone()))
    } else if *y >= 0.5 {
        erf_inv(&(1 - y.clone()))
    } else {
        // ln erfc is concave, so Newton's method converges on it from any start.
        let log = y.clone().ln();
        let start = -log.clone() - (1u32 - log.clone() * 3u32).ln() / 2u32;
        newton(start.sqrt(), |x| {
            let value = erfc(x);
            (&log - value.clone().ln()) * value * x.clone().square().exp() * root_pi(y) / 2
        })
    }
}

pub fn normal_quantile(y: &Float) -> Float {
    -erfc_inv(&(y.clone() * 2)) * root_two(y)
}

/// Subtracts `correction` until it is so small that the next would be lost to rounding.
fn newton(mut x: Float, correction: impl Fn(&Float) -> Float) -> Float {
    for _ in 0..50 {
        let step = correction(&x);
        x -= &step;
        if step.abs() << (x.prec() / 2) <= *x.as_abs() {
            return x;
        }
    }
    panic!("Newton's method did not converge near {x}")
}
