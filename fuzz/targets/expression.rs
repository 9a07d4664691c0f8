//! Any text is refused, or is an expression with finite values.

#![no_main]

use erfc_generator::{ConstantSpec, Spec};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let constant =
        ConstantSpec { name: "c".to_owned(), value: text.to_owned(), count: Some(2), bits: None };
    let spec = Spec { constants: vec![constant], ..Spec::default() };
    if let Ok(table) = spec.fit() {
        let values = table.constants[0].values.as_ref().unwrap();
        assert!(values.iter().all(|value| value.is_finite()));
    }
});
