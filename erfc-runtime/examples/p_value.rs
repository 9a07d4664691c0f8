//! Two-sided p-values of z-scores, far into the tail.

use std::f64::consts::{LN_2, LN_10};

use erfc_runtime::{normal_ln_sf, normal_sf};

fn main() {
    for z in [1.96_f64, 5.0, 37.0, 100.0] {
        // The p-value underflows past z = 38.5, but its logarithm does not.
        let log10 = (LN_2 + normal_ln_sf(z.abs())) / LN_10;
        println!("z = {z:6}: p = {:.6e}, log10 p = {log10:.4}", 2.0 * normal_sf(z.abs()));
    }
}
