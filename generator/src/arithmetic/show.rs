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
    if error == 0.0 { "0".to_owned() } else { format!("2^{}", show_log2(error)) }
}
