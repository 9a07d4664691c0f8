//! Any text is refused, or is a table that no built-in template stumbles on.

#![no_main]

use erfc_generator::{C_TEMPLATE, ErrorKind, REPORT_TEMPLATE, RUST_TEMPLATE, Table};

libfuzzer_sys::fuzz_target!(|text: &str| {
    if let Ok(table) = Table::from_json(text) {
        assert_eq!(Table::from_json(&table.to_json()).unwrap(), table);
        for template in [C_TEMPLATE, REPORT_TEMPLATE, RUST_TEMPLATE] {
            assert!(
                !table.render(template).is_err_and(|error| error.kind() == ErrorKind::Template)
            );
        }
    }
});
