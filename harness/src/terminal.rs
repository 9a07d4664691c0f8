//! Printed tables and progress. `xtask` includes this file, since it may not link the harness.

use std::time::Duration;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

/// An empty table that prints as Markdown.
pub fn table(header: &[&str]) -> comfy_table::Table {
    let mut table = comfy_table::Table::new();
    table.load_style(comfy_table::presets::ASCII_MARKDOWN).set_header(header);
    table
}

/// A bar that leaves no trace.
pub fn progress(label: &str, length: usize) -> ProgressBar {
    let style = ProgressStyle::with_template("{msg:28} {wide_bar} {percent}% {elapsed}");
    let bar = ProgressBar::new(length as u64).with_style(style.expect("a valid template"));
    bar.enable_steady_tick(Duration::from_millis(200));
    bar.with_message(label.to_owned()).with_finish(ProgressFinish::AndClear)
}
