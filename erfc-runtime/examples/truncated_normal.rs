//! Samples a normal distribution truncated to [40, ∞), whose mass of 10⁻³⁵⁰ no `f64` can hold.

use erfc_runtime::{normal_hazard, normal_ln_interval, normal_ln_sf, slice};

const START: f64 = 40.0;
const COUNT: usize = 1_000_000;

fn main() {
    // A sample x leaves a uniform share u of the tail above it: ln Φ(−x) = ln u + ln Φ(−40).
    // Evenly spaced shares stand in for random ones.
    let ln_mass = normal_ln_sf(START);
    let shares = (0..COUNT).map(|n| (n as f64 + 0.5) / COUNT as f64);
    let mut samples = Vec::from_iter(shares.map(|u| u.ln() + ln_mass));
    slice::normal_quantile_from_ln_in_place(&mut samples);
    samples.iter_mut().for_each(|x| *x = -*x);

    let mean = samples.iter().sum::<f64>() / COUNT as f64;
    println!("mean {mean:.6}, and in theory {:.6}", normal_hazard(START));
    for (a, b) in [(40.0, 40.01), (40.01, 40.05), (40.05, f64::INFINITY)] {
        let share = samples.iter().filter(|x| (a..b).contains(x)).count() as f64 / COUNT as f64;
        let expected = (normal_ln_interval(a, b) - ln_mass).exp();
        println!("share from {a} to {b}: {share:.5}, and in theory {expected:.5}");
    }
}
