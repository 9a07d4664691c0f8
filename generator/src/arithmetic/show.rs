//! Numbers as messages and reports write them.

/// A number for a message.
pub fn show(x: f64) -> String {
    format!("{:?}", x + 0.0).trim_end_matches(".0").to_owned()
}

/// log2 of an error to two places, rounded up so that a bound stays one.
pub fn show_log2(error: f64) -> String {
    format!("{:.2}", (libm::log2(error) * 100.0).ceil() / 100.0 + 0.0)
}

/// An error for a message.
pub fn show_error(error: f64) -> String {
    match error {
        0.0 => "0".to_owned(),
        f64::INFINITY => "unbounded".to_owned(),
        _ => format!("2^{}", show_log2(error)),
    }
}

/// A ratio or a count of ULP, rounded up to about three digits.
pub fn show_ulp(ulp: f64) -> String {
    match ulp {
        ..100.0 => format!("{:.2}", (ulp * 100.0).ceil() / 100.0),
        ..1e6 => format!("{}", ulp.ceil()),
        // The factor outweighs the rounding to nearest of the last digit.
        _ => format!("{:.2e}", ulp * 1.005),
    }
}
