//! True values, from MPFR. Nothing here uses the runtime or the generator.

use rug::float::{Constant, Special};
use rug::{Assign, Float};

/// Takes an argument, and gives a result of the same precision that is wrong in the last 24 bits at most.
pub type Exact = fn(&Float) -> Float;

/// From here on a continued fraction serves for erfc. MPFR's own is up to a hundred times slower
/// there, and in the end underflows.
const STEEP: i32 = 3;

fn root_pi(like: &Float) -> Float {
    Float::with_val(like.prec(), Constant::Pi).sqrt()
}

fn root_two(like: &Float) -> Float {
    Float::with_val(like.prec(), 2).sqrt()
}

pub fn erfc(x: &Float) -> Float {
    if *x >= STEEP {
        steep_erfcx(x) * (-x.clone().square()).exp()
    } else if *x <= -STEEP {
        2 - erfc(&x.as_neg())
    } else {
        x.clone().erfc()
    }
}

pub fn erf(x: &Float) -> Float {
    if *x.as_abs() >= STEEP { (1_u32 - erfc(&x.as_abs())).copysign(x) } else { x.clone().erf() }
}

pub fn erfcx(x: &Float) -> Float {
    if *x >= STEEP { steep_erfcx(x) } else { x.clone().square().exp() * erfc(x) }
}

/// Laplace's continued fraction: with z = 2x, erfcx is (2/√π) / (z + 2/(z + 4/(z + 6/…))).
fn steep_erfcx(x: &Float) -> Float {
    // The convergents lie on alternate sides of the value, so the gap between two bounds the error.
    let (rough, tolerance) = (2.0 * x.to_f64(), 0.5_f64.powi(x.prec() as i32));
    let (mut count, mut gap, mut ratio) = (0_u32, 1.0, rough);
    while gap > tolerance {
        count += 1;
        let step = f64::from(2 * count) / ratio;
        ratio = rough + step;
        gap *= step / ratio;
    }
    // From the far end, as a quotient, so that only the last step divides.
    let z = x.clone() * 2_u32;
    let [mut above, mut below, mut product] = [z.clone(), Float::with_val(x.prec(), 1), z.clone()];
    for k in (1..count).rev() {
        product.assign(&above * &z);
        below *= 2 * k;
        below += &product;
        std::mem::swap(&mut above, &mut below);
    }
    below / above * 2_u32 / root_pi(x)
}

pub fn ln_erfc(x: &Float) -> Float {
    if *x >= STEEP {
        steep_erfcx(x).ln() - x.clone().square()
    } else if *x > 0.5 {
        erfc(x).ln()
    } else {
        (-erf(x)).ln_1p()
    }
}

pub fn normal_cdf(x: &Float) -> Float {
    erfc(&(-x.clone() / root_two(x))) / 2
}

pub fn normal_ln_cdf(x: &Float) -> Float {
    let a = -x.clone() / root_two(x);
    if a < 0 {
        (-normal_cdf(&x.as_neg())).ln_1p()
    } else {
        ln_erfc(&a) - Float::with_val(x.prec(), Constant::Log2)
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

/// For a < b. It also loses the leading bits that a and b share, so give it that many more.
pub fn normal_ln_interval(a: &Float, b: &Float) -> Float {
    if *b.as_neg() > *a {
        return normal_ln_interval(&b.as_neg(), &a.as_neg());
    }
    let [a, b] = [a, b].map(|x| x.clone() / root_two(x));
    let log_two = Float::with_val(a.prec(), Constant::Log2);
    if a <= -1 {
        (-(erfc(&a.as_neg()) + erfc(&b)) / 2_u32).ln_1p()
    } else if b < 1 {
        (erf(&b) - erf(&a)).ln() - log_two
    } else {
        let ln = ln_erfc(&a);
        (-(ln_erfc(&b) - &ln).exp_m1()).ln() + ln - log_two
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
