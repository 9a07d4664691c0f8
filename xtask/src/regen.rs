//! `cargo xtask regen-coeffs`.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use erfc_generator::Table;
use rayon::prelude::*;

use crate::design::adopt;
use crate::tables::{self, Built, File, GENERATED, SPECS};
use crate::{assumptions, index, proofs};

/// Fits the specs in coeffs/, proves the functions whose tables change, and writes the JSON and the runtime's Rust
#[derive(clap::Args)]
pub struct Options {
    /// A spec's name, such as erfc_f64 [default: all]
    table: Option<String>,
    /// Write nothing, and fail if any file is out of date
    #[arg(long, conflicts_with = "Changes")]
    check: bool,
    #[command(flatten)]
    changes: adopt::Changes,
}

pub fn run(options: &Options) -> Result<()> {
    let names = tables::names(options.table.as_deref())?;
    let (mut files, mut adopted) = (Vec::new(), None);
    let built = if options.changes.is_empty() {
        fit_all(&names)?
    } else {
        let adopt::Adoption { files: edited, built, report } =
            adopt::prepare(&names[0], &options.changes)?;
        adopted = Some(report);
        files.extend(edited);
        vec![built]
    };
    check_hand_overs(&built)?;
    if adopted.is_none() && !options.check {
        proofs::check_stated_errors(&built)?;
    }
    files.extend(built.iter().flat_map(Built::files));
    files.extend([index::file()?, proofs::ledger_with(&built)]);
    files.retain(|(path, text)| tables::read(path).ok().as_ref() != Some(text));

    if options.check {
        summarise(&built, &files);
        let stale: Vec<_> = files.iter().map(|(path, _)| path.display().to_string()).collect();
        ensure!(
            stale.is_empty(),
            "out of date: {}; run `cargo xtask regen-coeffs`",
            stale.join(", ")
        );
        return check_for_orphans();
    }
    // Nothing is written until every table has succeeded, and then each file whole or not at all.
    fs::create_dir_all(crate::root().join(GENERATED))?;
    for (path, text) in &files {
        erfc_generator::write_atomically(&crate::root().join(path), text)
            .with_context(|| format!("cannot write {}", path.display()))?;
    }
    summarise(&built, &files);
    if let Some(report) = adopted {
        println!("{report}");
    }
    Ok(())
}

fn fit_all(names: &[String]) -> Result<Vec<Built>> {
    let progress = crate::progress("Fitting", names.len());
    let fit = |name: &String| {
        let path = tables::spec_path(name);
        let built = Built::from_spec(name, &tables::read(&path)?);
        progress.inc(1);
        built.with_context(|| format!("{} failed, so nothing was written", path.display()))
    };
    // Collected in two steps, so that the first failure by name is the one reported.
    names.par_iter().map(fit).collect::<Vec<_>>().into_iter().collect()
}

/// Checks each new table beside the other new ones, or else the ones that the runtime has now.
fn check_hand_overs(built: &[Built]) -> Result<()> {
    let find = |name: &str| match built.iter().find(|built| built.table.name == name) {
        Some(built) => Some(built.table.clone()),
        // A missing one is checked when it is made again.
        None => Table::from_json(&tables::read(&tables::json_path(name)).ok()?).ok(),
    };
    for Built { table, .. } in built {
        assumptions::check_hand_overs(table, find).context("nothing was written")?;
    }
    Ok(())
}

fn summarise(built: &[Built], stale: &[File]) {
    let mut summary =
        crate::table(&["table", "pieces", "degree", "bytes", "proved error", "files"]);
    for built in built {
        let table = &built.table;
        let is_stale = stale.iter().any(|(path, _)| path.file_stem() == Some(table.name.as_ref()));
        summary.add_row([
            table.name.clone(),
            table.pieces.len().to_string(),
            table.degree.to_string(),
            built.bytes().to_string(),
            match (table.worst_error().log2() * 100.0).ceil() / 100.0 {
                _ if table.pieces.is_empty() => "constants only".into(),
                bits => format!("2^{bits:.2} {}", table.measure),
            },
            if is_stale { "changed" } else { "up to date" }.into(),
        ]);
    }
    println!("{summary}");
}

fn check_for_orphans() -> Result<()> {
    let mut specs = tables::names(None)?;
    specs.push(index::STEM.into());
    for (folder, extension) in [(SPECS, ".json"), (GENERATED, ".rs")] {
        for stem in tables::stems(folder, extension)? {
            let path = Path::new(folder).join(format!("{stem}{extension}"));
            ensure!(specs.contains(&stem), "{} has no spec in {SPECS}/; delete it", path.display());
        }
    }
    Ok(())
}
