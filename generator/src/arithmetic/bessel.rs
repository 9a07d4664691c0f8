//! Bessel functions of the first kind.

use rug::Float;

use crate::arithmetic::interval::Interval;
use crate::arithmetic::series::Series;
use crate::arithmetic::size::Size;

/// The Taylor coefficients of Jₙ, for n = `order`, about every point of a finite `x`.
///
/// Since 2Jₘ′ = Jₘ₋₁ − Jₘ₊₁ and |Jₘ| ≤ 1, no derivative exceeds 1. So each differs from its value at
/// the middle of `x` by no more than the distance.
pub fn series(order: usize, x: &Interval, terms: usize) -> Series {
    let (precision, middle) = (x.precision(), x.middle());
    let distance = (x.clone() - &Interval::point(precision, &middle)).abs();
    let drift = (-distance.clone()).hull(&distance);
    let mut row = values(&middle, order + terms);
    let mut factorial = Interval::integer(precision, 1);
    let coefficient = |k: usize| {
        if k > 0 {
            // J₋₁ = −J₁, and so are its derivatives.
            let before = |m: usize| if m == 0 { -row[1].clone() } else { row[m - 1].clone() };
            row = (0..row.len() - 1).map(|m| (before(m) - &row[m + 1]).over(2)).collect();
            factorial = factorial.clone().times(k);
        }
        let mut derivative = row[order].with_precision(precision) + &drift;
        derivative.intersect(&Interval::new(precision, -1, 1));
        &derivative / &factorial
    };
    (0..terms).map(coefficient).collect()
}

/// Jₘ(x) for every m below `count`.
fn values(x: &Float, count: usize) -> Series {
    // MPFR would take as long to reduce a huge argument as to compute π to that many bits.
    if Size::of(x).log2() > 16384.0 {
        return vec![Interval::new(x.prec(), -1, 1); count];
    }
    // Where m < |x|, the recurrence widens an interval by less than two bits a step.
    let precision = x.prec() + 2 * count as u32;
    let mut values = Series::new();
    for m in 0..count {
        values.push(if m >= 2 && *x.as_abs() > m {
            let ratio = &values[m - 1] / &Interval::point(precision, x);
            ratio.times(2 * (m - 1)) - &values[m - 2]
        } else {
            Interval::of_value(precision, x.jn_ref(m as i32))
        });
    }
    values
}
