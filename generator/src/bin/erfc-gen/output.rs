//! The output flags, which `fit`, `check` and `emit` share.

use std::path::{Path, PathBuf};

use anyhow::Result;
use clap::Args;
use erfc_generator::{Language, REPORT_TEMPLATE, Table};

use crate::destination::{self, Destination};
use crate::{input, watchdog};

#[derive(Args)]
#[command(next_help_heading = "Output (a short report by default)")]
pub struct Output {
    /// Write a table with its evaluator
    #[arg(long, value_name = "LANGUAGE", group = "kind", ignore_case = true)]
    emit: Option<Language>,
    /// Write through your own Tera template
    #[arg(long, value_name = "FILE", group = "kind")]
    template: Option<PathBuf>,
    /// Write the table as JSON
    #[arg(long, group = "kind")]
    json: bool,
    /// Write to this file [default: -, which is standard output]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Also draw the error curve
    #[arg(long, value_name = "FILE.svg")]
    plot: Option<PathBuf>,
}

impl Output {
    /// Writes nothing until every text is ready, and never over `source` or the template.
    pub fn write(self, source: Option<&Path>, table: impl FnOnce() -> Result<Table>) -> Result<()> {
        let mut taken = Destination::of_inputs(source.into_iter().chain(self.template.as_deref()));
        let main = Destination::new(self.output.as_deref(), &taken)?;
        taken.push(main.clone());
        let plot = self.plot.map(|path| Destination::new(Some(&path), &taken)).transpose()?;
        let template = self.template.as_deref().map(input::template).transpose()?;

        let table = table()?;
        let text = match (self.emit, template) {
            (Some(language), _) => table.emit(language)?,
            (None, Some(template)) => watchdog::render(&table, &template)?,
            (None, None) if self.json => table.to_json(),
            (None, None) => table.render(REPORT_TEMPLATE)?,
        };
        let mut texts = vec![(main, text)];
        if let Some(plot) = plot {
            texts.push((plot, table.plot()?));
        }
        destination::write_all(texts)
    }
}
