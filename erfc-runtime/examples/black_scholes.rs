//! Black–Scholes prices of European calls.

use erfc_runtime::normal_cdf;

fn call(spot: f64, strike: f64, rate: f64, volatility: f64, years: f64) -> f64 {
    let spread = volatility * years.sqrt();
    let d1 = ((spot / strike).ln() + rate * years) / spread + spread / 2.0;
    spot * normal_cdf(d1) - strike * (-rate * years).exp() * normal_cdf(d1 - spread)
}

fn main() {
    for strike in [80.0, 100.0, 120.0] {
        println!("strike {strike}: {:.6}", call(100.0, strike, 0.05, 0.2, 1.0));
    }
}
