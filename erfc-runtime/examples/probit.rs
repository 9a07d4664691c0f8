//! Fits a probit model, P(yes) = Φ(intercept + slope · dose), by Newton's method on its likelihood.
//!
//! The first guess is so bad that Φ underflows, and neither the likelihood nor its gradient minds.

use erfc_runtime::{normal_hazard, normal_ln_cdf};

/// A dose, and how many answered yes and no.
const TRIALS: [(f64, f64, f64); 5] =
    [(0.0, 2.0, 48.0), (1.0, 9.0, 41.0), (2.0, 24.0, 26.0), (3.0, 42.0, 8.0), (4.0, 49.0, 1.0)];

/// The logarithm of the likelihood, its gradient, and minus its second derivatives.
fn likelihood([intercept, slope]: [f64; 2]) -> (f64, [f64; 2], [f64; 3]) {
    let (mut ln, mut gradient, mut curvature) = (0.0, [0.0; 2], [0.0; 3]);
    for (dose, yes, no) in TRIALS {
        for (count, sign) in [(yes, 1.0), (no, -1.0)] {
            let z = sign * (intercept + slope * dose);
            // The derivative of ln Φ at z.
            let ratio = normal_hazard(-z);
            ln += count * normal_ln_cdf(z);
            for (sum, factor) in gradient.iter_mut().zip([1.0, dose]) {
                *sum += count * sign * ratio * factor;
            }
            for (sum, factor) in curvature.iter_mut().zip([1.0, dose, dose * dose]) {
                *sum += count * ratio * (ratio + z) * factor;
            }
        }
    }
    (ln, gradient, curvature)
}

fn main() {
    let mut guess = [50.0, 10.0];
    for _ in 0..8 {
        let ([intercept, slope], (ln, [g, h], [a, b, c])) = (guess, likelihood(guess));
        println!(
            "intercept {intercept:9.5}  slope {slope:8.5}  ln L {ln:14.5}  gradient {:.1e}",
            g.hypot(h)
        );
        let determinant = a * c - b * b;
        guess = [intercept + (c * g - b * h) / determinant, slope + (a * h - b * g) / determinant];
    }
}
