//! Any text is refused, or fitted with a bound that holds at sample points.

#![no_main]

use erfc_generator::{Measure, Spec};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let spec = Spec {
        expression: Some(text.to_owned()),
        domain: Some(["0".into(), "1.5".into()]),
        degree: Some(2),
        error: Some([Measure::Absolute, Measure::Relative][text.len() % 2]),
        ..Spec::default()
    };
    if let Ok(table) = spec.fit() {
        let curves = table.error_curves(9).unwrap();
        let bound = table.worst_error() * (1.0 + 1e-5);
        assert!(curves[0].iter().all(|(_, error)| error.abs() <= bound));
    }
});
