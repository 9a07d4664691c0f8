//! Builds copies of the runtime around other erfcx tables, and has the harness measure them.

use std::collections::HashMap;
use std::fs;
use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::Stdio;

use anyhow::{Context, Result, ensure};
use serde::Deserialize;
use serde_json::Value;
use toml_edit::{DocumentMut, value};

use super::Editable;
use crate::tables::{self, Built};

#[derive(Clone, Copy, PartialEq)]
pub enum Depth {
    /// `compact::erfc` on a sample.
    Quick,
    /// Both functions on the table: a larger sample for `f64`, and every `f32` that matters.
    Thorough,
}

#[derive(Deserialize)]
pub struct Measured {
    /// The function with the worst error.
    pub function: String,
    pub max_ulp: f64,
    pub worst_input: String,
    pub ns: f64,
    pub scalar_ns: f64,
}

/// For each table, the measurements or the compiler's complaint. Writes only below `target/`.
pub fn measure(
    spec: &Editable,
    built: &[&Built],
    depth: Depth,
) -> Result<Vec<Result<Measured, String>>> {
    if built.is_empty() {
        return Ok(Vec::new());
    }
    let folder = crate::root().join("target/designs");
    fs::create_dir_all(&folder)?;
    let lock = fs::File::create(folder.join("lock"))?;
    lock.lock()?;

    let names: Vec<_> = (0..built.len()).map(|number| format!("design_{number}")).collect();
    fs::copy(crate::root().join("Cargo.lock"), folder.join("Cargo.lock"))?;
    let mut workspace: DocumentMut = tables::read(Path::new("Cargo.toml"))?.parse()?;
    workspace["workspace"]["members"] = value(toml_edit::Array::from_iter(&names));
    fs::write(folder.join("Cargo.toml"), workspace.to_string())?;
    for (name, built) in names.iter().zip(built) {
        copy_runtime(&folder.join(name), name, spec, built, depth)?;
    }
    let mut outcomes = build(&folder, &names)?;
    let libraries: Vec<_> =
        names.iter().map(|name| outcomes.remove(name).expect("each has an outcome")).collect();

    let _progress = crate::progress("Measuring", 1);
    let mut command = crate::harness("designs");
    command.args(["--type", spec.float()]).args((depth == Depth::Thorough).then_some("--thorough"));
    let output = command.args(libraries.iter().flatten()).stderr(Stdio::inherit()).output()?;
    ensure!(
        output.status.success(),
        "the harness failed; if tables are missing, run `cargo xtask regen-coeffs` first"
    );
    let mut measured = serde_json::from_slice::<Vec<Measured>>(&output.stdout)?.into_iter();
    for name in &names {
        fs::remove_dir_all(folder.join(name))?;
    }
    Ok(libraries
        .into_iter()
        .map(|library| library.map(|_| measured.next().expect("one per library")))
        .collect())
}

/// The search that decides whether one table may be adopted.
pub fn measure_thoroughly(spec: &Editable, built: &Built) -> Result<Measured> {
    measure(spec, &[built], Depth::Thorough)?.remove(0).map_err(anyhow::Error::msg)
}

fn copy_runtime(to: &Path, name: &str, spec: &Editable, built: &Built, depth: Depth) -> Result<()> {
    dircpy::CopyBuilder::new(crate::root().join("erfc-runtime"), to).overwrite(true).run()?;
    fs::write(to.join(format!("src/generated/{}.rs", spec.name)), &built.rust)?;

    let library = fs::read_to_string(to.join("src/lib.rs"))?;
    let exports = include_str!("exports.rs");
    fs::write(
        to.join("src/lib.rs"),
        format!("{library}\ntype Measured = {};\n{exports}", spec.float()),
    )?;

    let mut manifest: DocumentMut = fs::read_to_string(to.join("Cargo.toml"))?.parse()?;
    manifest["package"]["name"] = value(name);
    manifest["lib"]["crate-type"] = value(toml_edit::Array::from_iter(["cdylib"]));
    manifest["features"]["thorough"] = value(toml_edit::Array::new());
    if depth == Depth::Thorough {
        manifest["features"]["default"] = value(toml_edit::Array::from_iter(["std", "thorough"]));
    }
    Ok(fs::write(to.join("Cargo.toml"), manifest.to_string())?)
}

/// Each package's shared library, or the first error in it.
fn build(folder: &Path, names: &[String]) -> Result<HashMap<String, Result<String, String>>> {
    let progress = crate::progress("Compiling", names.len());
    let mut command = crate::cargo();
    command.args([
        "build",
        "--quiet",
        "--release",
        "--keep-going",
        "--message-format=json",
        "--target-dir=target",
    ]);
    let mut child =
        command.current_dir(folder).stdout(Stdio::piped()).spawn().context("cannot run cargo")?;
    let mut outcomes = HashMap::new();
    for line in BufReader::new(child.stdout.take().expect("piped")).lines() {
        let message: Value = serde_json::from_str(&line?)?;
        let Some(name) = names.iter().find(|&name| message["target"]["name"] == **name) else {
            continue;
        };
        let outcome = match (message["filenames"][0].as_str(), &message["message"]) {
            (Some(library), _) => Ok(library.into()),
            (None, note) if note["level"] == "error" => {
                Err(format!("does not compile: {}", note["message"]))
            }
            _ => continue,
        };
        outcomes.entry(name.clone()).or_insert(outcome);
        progress.set_position(outcomes.len() as u64);
    }
    child.wait()?;
    ensure!(
        outcomes.len() == names.len(),
        "cargo could not build the designs in {}",
        folder.display()
    );
    Ok(outcomes)
}
