//! True values, from MPFR. Nothing here uses the runtime or the generator.

use rug::Float;
use rug::float::{Constant, Special};

/// Takes an argument, and gives a result of the same precision that is wrong in the last 24 bits at most.
pub type Exact = fn(&Float) -> Float;

/// Past this, erfcx comes from its asymptotic series: erfc itself soon underflows even in MPFR.
const FAR: u32 = 64;

/// From here on, MPFR's erfc is up to a hundred times slower than a continued fraction. The normal
/// distribution takes that instead.
const STEEP: i32 = 5;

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
    let a = -x.clone() / root_two(x);
    if a <= -STEEP {
        return 1 - normal_cdf(&x.as_neg());
    }
    (if a >= STEEP { steep_erfcx(&a) * (-a.square()).exp() } else { a.erfc() }) / 2
}

pub fn normal_ln_cdf(x: &Float) -> Float {
    let a = -x.clone() / root_two(x);
    if a < 0 {
        (-normal_cdf(&x.as_neg())).ln_1p()
    } else if a >= STEEP {
        (steep_erfcx(&a) / 2_u32).ln() - a.square()
    } else {
        normal_cdf(x).ln()
    }
}

pub fn normal_pdf(x: &Float) -> Float {
    (x.clone().square() / -2_i32).exp() / root_two(x) / root_pi(x)
}

pub fn normal_hazard(x: &Float) -> Float {
    let a = x.clone() / root_two(x);
    if a >= STEEP {
        root_two(x) / root_pi(x) / steep_erfcx(&a)
    } else {
        normal_pdf(x) / normal_cdf(&x.as_neg())
    }
}

pub fn gelu(x: &Float) -> Float {
    let cdf = normal_cdf(x);
    if cdf.is_zero() { -cdf } else { cdf * x }
}

/// The terms cancel beside the zero, by as many bits as the argument has.
pub fn gelu_derivative(x: &Float) -> Float {
    let wide = Float::with_val(x.prec() + if (-1..0).contains(x) { x.prec() } else { 0 }, x);
    let density = normal_pdf(&wide);
    let slope = if density.is_zero() { density } else { density * &wide };
    Float::with_val(x.prec(), normal_cdf(&wide) + slope)
}

pub fn normal_quantile_from_ln(l: &Float) -> Float {
    if *l > -0.25 || l.is_nan() {
        -normal_quantile(&-l.clone().exp_m1())
    } else if *l > -2 {
        let distance = Float::with_val(2 * l.prec(), l).exp() * 2 - 1;
        erf_inv(&Float::with_val(l.prec(), distance)) * root_two(l)
    } else if l.is_infinite() {
        l.clone()
    } else {
        // ln Φ is concave, so Newton's method converges on it from any start.
        let square = l.clone() * -2_i32;
        let start = square.clone() - (square * 4_u32).ln();
        newton(-start.sqrt(), |x| (normal_ln_cdf(x) - l) / normal_hazard(&x.as_neg()))
    }
}

/// For a < b. It loses up to twice the bits of an `f64` to cancellation, so give it that many more.
pub fn normal_ln_interval(a: &Float, b: &Float) -> Float {
    if *b.as_neg() > *a {
        return normal_ln_interval(&b.as_neg(), &a.as_neg());
    }
    let [a, b] = [a, b].map(|x| x.clone() / root_two(x));
    let log_two = Float::with_val(a.prec(), Constant::Log2);
    if a <= -1 {
        (-(ln_far_erfc(&a.as_neg()).exp() + ln_far_erfc(&b).exp()) / 2_u32).ln_1p()
    } else if b < 1 {
        (erf(&b) - erf(&a)).ln() - log_two
    } else {
        let ln = ln_far_erfc(&a);
        (-(ln_far_erfc(&b) - &ln).exp_m1()).ln() + ln - log_two
    }
}

/// ln erfc to an absolute 2^-150.
fn ln_far_erfc(x: &Float) -> Float {
    if *x < STEEP { (1_u32 - erf(x)).ln() } else { steep_erfcx(x).ln() - x.clone().square() }
}

/// erfcx from [`STEEP`] on, by Laplace's continued fraction, to 2^-150.
fn steep_erfcx(x: &Float) -> Float {
    let mut divisor = x.clone();
    for k in (1..=12 + (480.0 / x.to_f64()) as u32).rev() {
        divisor.recip_mut();
        divisor *= k;
        divisor >>= 1;
        divisor += x;
    }
    (divisor * root_pi(x)).recip()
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
