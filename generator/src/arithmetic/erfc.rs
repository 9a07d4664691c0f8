//! Enclosures of erfcx(x) = exp(x²)·erfc(x), which MPFR lacks, and of erfc, at which it is slow.

use rug::Float;

use crate::arithmetic::interval::Interval;
use crate::arithmetic::series::Series;
use crate::arithmetic::size::Size;

/// 2/√π, the slope of erf at zero.
pub fn erf_slope(precision: u32) -> Interval {
    &Interval::integer(precision, 2) / &Interval::pi(precision).sqrt()
}

/// Whether Laplace's continued fraction beats the Taylor series of erf.
fn in_tail(x: &Float) -> bool {
    *x > (f64::from(x.prec()) / 4.0).sqrt()
}

/// exp(x²). The square is exact, unless it overflows or underflows.
pub fn exp_square(x: &Float) -> Interval {
    let square = Interval::of_value(2 * x.prec(), x.square_ref());
    square.between(|square| Interval::of_value(x.prec(), square.exp_ref()))
}

pub fn erfc(x: &Float) -> Interval {
    if in_tail(x) {
        return &erfcx(x) / &exp_square(x);
    } else if in_tail(&x.as_neg()) {
        return Interval::integer(x.prec(), 2) - &erfc(&x.as_neg());
    }
    // 1 − erf(x) cancels about x²·log2(e) bits.
    let positive = x.to_f64().max(0.0);
    let precision = x.prec() + (1.5 * positive * positive) as u32 + 8;
    let erf = Interval::of(Float::erf_round, &Float::with_val(precision, x));
    (Interval::integer(precision, 1) - &erf).with_precision(x.prec())
}

pub fn erfcx(x: &Float) -> Interval {
    erfcx_about(x, 1).swap_remove(0)
}

/// Taylor coefficients of erfcx about every point of `x`. Each is monotone, because erfcx is a
/// Laplace transform of a positive function, so the two ends enclose it.
pub fn erfcx_series(x: &Interval, terms: usize) -> Series {
    let first = erfcx_about(&x.lo, terms);
    if x.is_point() {
        return first;
    }
    let ends = first.into_iter().zip(erfcx_about(&x.hi, terms));
    ends.map(|(lo, hi)| lo.hull(&hi)).collect()
}

/// From y′ = 2xy − 2/√π, the coefficients obey k·aₖ = 2x·aₖ₋₁ + 2aₖ₋₂, with a₋₁ = −1/√π.
fn erfcx_about(x: &Float, terms: usize) -> Series {
    let before_first = |precision| -erf_slope(precision).over(2);
    if in_tail(x) {
        let mut coefficient = before_first(x.prec());
        let next = |tail: &Interval| {
            coefficient = -(&coefficient / tail);
            coefficient.clone()
        };
        return laplace_tails(x, terms).iter().map(next).collect();
    }
    // Upwards, the recurrence cancels up to log2(2x²) bits a step.
    let lost = (terms - 1) as f64 * (2.0 * Size::of(x).log2() + 1.0).clamp(0.0, 12.0);
    let wide = Interval::point(x.prec() + lost as u32, x);
    let mut series = vec![before_first(wide.precision()), &erfc(&wide.lo) * &exp_square(&wide.lo)];
    for k in 1..terms {
        series.push((&wide * &series[k] + &series[k - 1]).times(2).over(k));
    }
    series[1..].iter().map(|c| c.with_precision(x.prec())).collect()
}

/// The first tails Tₖ = x + ((k + 1)/2)/Tₖ₊₁ of Laplace's continued fraction, which are the ratios
/// −aₖ₋₁/aₖ. Every tail is at least x, so a start from [x, ∞] encloses them at any depth. The depth
/// only sets the width.
fn laplace_tails(x: &Float, count: usize) -> Series {
    let precision = x.prec();
    let (rough, mut depth, mut bits) = (x.to_f64().min(1e100), count + 1, 0.0);
    while bits < f64::from(precision) {
        let sum = (rough * rough + 2.0 * depth as f64).sqrt() + rough;
        bits += libm::log2(sum * sum / (2.0 * depth as f64));
        depth += 1;
    }
    let x = Interval::point(precision, x);
    let mut tails = vec![Interval::new(precision, &x.lo, f64::INFINITY)];
    for k in (1..=depth).rev() {
        let (half, tail) = (k as f64 / 2.0, &tails[depth - k]);
        tails.push(Interval::new(precision, half / &tail.hi, half / &tail.lo) + &x);
    }
    tails.into_iter().rev().take(count).collect()
}
