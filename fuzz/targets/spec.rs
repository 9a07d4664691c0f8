//! Any text is refused, or is a spec whose table can be saved and read again.

#![no_main]

use erfc_generator::{Spec, Table};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let Ok(mut spec) = Spec::from_toml(text) else {
        return;
    };
    // A cheap function, and no search, keep the time in the reader and the checks.
    spec.target_error = None;
    spec.expression = spec.expression.map(|_| "1 + x^3/3".to_owned());
    if let Ok(table) = spec.fit() {
        assert_eq!(Table::from_json(&table.to_json()).unwrap(), table);
    }
});
