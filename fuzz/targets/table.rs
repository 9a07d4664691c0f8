//! Any text is refused, or is a table that every built-in template renders.

#![no_main]

use erfc_generator::{C_TEMPLATE, REPORT_TEMPLATE, RUST_TEMPLATE, Table};

libfuzzer_sys::fuzz_target!(|text: &str| {
    if let Ok(table) = Table::from_json(text) {
        assert_eq!(Table::from_json(&table.to_json()).unwrap(), table);
        for template in [C_TEMPLATE, REPORT_TEMPLATE, RUST_TEMPLATE] {
            table.render(template).unwrap();
        }
    }
});
