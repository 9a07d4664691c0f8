//! Printed tables. `xtask` includes this file, since it may not link the harness.

/// An empty table that prints as Markdown.
pub fn table(header: &[&str]) -> comfy_table::Table {
    let mut table = comfy_table::Table::new();
    table.load_style(comfy_table::presets::ASCII_MARKDOWN).set_header(header);
    table
}
