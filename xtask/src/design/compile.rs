//! Builds the runtime's kernels around other tables, and has the harness measure them.

use std::collections::HashMap;
use std::fs;
use std::io::BufReader;
use std::path::Path;
use std::process::Stdio;

use anyhow::{Context, Result, ensure};
use cargo_metadata::Message;
use cargo_metadata::diagnostic::DiagnosticLevel;
use serde::Deserialize;
use serde_json::{Value, json};
use toml_edit::{DocumentMut, value};

use super::Editable;
use crate::functions::Function;
use crate::tables::Built;
use crate::{checkout, terminal};

#[derive(Clone, Copy, PartialEq)]
pub enum Depth {
    /// A sample.
    Quick,
    /// A larger sample for `f64`, and every `f32` that matters.
    Thorough,
}

/// A table, and the functions to compile and measure with it.
pub struct Job<'a> {
    pub built: &'a Built,
    pub functions: &'a [Function],
}

#[derive(Deserialize)]
pub struct Measured {
    pub function: String,
    pub max_ulp: f64,
    pub worst_input: String,
    pub ns: f64,
    pub scalar_ns: f64,
    /// A promise, other than the error, that the function breaks.
    pub fault: Option<String>,
}

/// For each job, its functions' measurements or the compiler's complaint. `spec` gives the type and
/// the arguments to time. Writes only below `target/`.
pub fn measure(
    spec: &Editable,
    jobs: &[Job],
    depth: Depth,
) -> Result<Vec<Result<Vec<Measured>, String>>> {
    let (folder, _lock) = checkout::workshop("designs")?;

    let names: Vec<_> = (0..jobs.len()).map(|number| format!("design_{number}")).collect();
    fs::copy(checkout::root().join("Cargo.lock"), folder.join("Cargo.lock"))?;
    let mut workspace: DocumentMut = checkout::read("Cargo.toml")?.parse()?;
    workspace["workspace"]["members"] = value(toml_edit::Array::from_iter(&names));
    workspace["workspace"]["default-members"] = toml_edit::Item::None;
    fs::write(folder.join("Cargo.toml"), workspace.to_string())?;
    for (name, job) in names.iter().zip(jobs) {
        write_crate(&folder.join(name), name, job)?;
    }
    let mut libraries = build(&folder, &names)?;
    let orders = names.iter().zip(jobs).filter_map(|(name, job)| {
        let (library, table) =
            (libraries[name].as_ref().ok()?, folder.join(name).join("table.json"));
        let functions = Vec::from_iter(job.functions.iter().map(|function| &function.name));
        Some(json!({ "library": library, "table": table, "functions": functions }))
    });
    fs::write(folder.join("jobs.json"), Value::from_iter(orders).to_string())?;

    let _progress = terminal::progress("Measuring", 1);
    // Neither the harness nor the engine depends on the tables here.
    let mut command = checkout::cargo("run", checkout::home());
    command.arg("--target-dir").arg(checkout::target()?).args([
        "--bin=erfc-harness",
        "--",
        "designs",
    ]);
    command.args(["--type", &spec.float.to_string()]).arg(folder.join("jobs.json"));
    command.args((depth == Depth::Thorough).then_some("--thorough"));
    command.args(spec.readers.in_tail.then_some("--tail"));
    let output = command.stderr(Stdio::inherit()).output()?;
    ensure!(
        output.status.success(),
        "the harness failed; if tables are missing, run `cargo xtask regen-coeffs` first"
    );
    let mut measured = serde_json::from_slice::<Vec<Measured>>(&output.stdout)?.into_iter();
    for name in &names {
        fs::remove_dir_all(folder.join(name))?;
    }
    let outcome = |(name, job): (&String, &Job)| {
        let library = libraries.remove(name).expect("each has an outcome");
        library.map(|_| measured.by_ref().take(job.functions.len()).collect())
    };
    Ok(names.iter().zip(jobs).map(outcome).collect())
}

/// The search that decides whether one table may be adopted.
pub fn measure_thoroughly(spec: &Editable, built: &Built) -> Result<Vec<Measured>> {
    let job = Job { built, functions: &spec.readers.functions };
    measure(spec, &[job], Depth::Thorough)?.remove(0).map_err(anyhow::Error::msg)
}

/// A shared library of the runtime's kernels and tables, which has the engine from the runtime itself.
/// It compiles only what it exports.
fn write_crate(to: &Path, name: &str, job: &Job) -> Result<()> {
    let (table, runtime) = (&job.built.table, checkout::root().join("erfc-runtime"));
    for folder in ["src/generated", "src/kernels"] {
        dircpy::CopyBuilder::new(runtime.join(folder), to.join(folder)).overwrite(true).run()?;
    }
    fs::write(to.join(format!("src/generated/{}.rs", table.name)), &job.built.rust)?;
    fs::write(to.join("table.json"), table.to_json())?;

    let kernels = job.functions.iter().map(|function| &function.kernel);
    let context = json!({ "type": table.float_type, "kernels": Vec::from_iter(kernels) });
    fs::write(to.join("src/lib.rs"), checkout::render("runtime_design.rs.tera", &context)?)?;
    let manifest = format!(
        "package = {{ name = '{name}', edition = '2024' }}
         lib.crate-type = ['cdylib']
         dependencies.erfc-runtime.path = {}",
        toml_edit::Value::from(checkout::home().join("erfc-runtime").display().to_string())
    );
    Ok(fs::write(to.join("Cargo.toml"), manifest)?)
}

/// Each package's shared library, or the first error in it.
fn build(folder: &Path, names: &[String]) -> Result<HashMap<String, Result<String, String>>> {
    let progress = terminal::progress("Compiling", names.len());
    let mut command = checkout::cargo("build", folder);
    command.args(["--keep-going", "--message-format=json"]);
    command.arg("--target-dir").arg(checkout::home().join("target/dependents"));
    let mut child = command.stdout(Stdio::piped()).spawn().context("cannot run cargo")?;
    let mut outcomes = HashMap::new();
    for message in Message::parse_stream(BufReader::new(child.stdout.take().expect("piped"))) {
        let (target, outcome) = match message? {
            Message::CompilerArtifact(built) => (built.target, Ok(built.filenames[0].to_string())),
            Message::CompilerMessage(note) if note.message.level == DiagnosticLevel::Error => {
                (note.target, Err(format!("does not compile: {}", note.message.message)))
            }
            _ => continue,
        };
        if names.contains(&target.name) {
            outcomes.entry(target.name).or_insert(outcome);
            progress.set_position(outcomes.len() as u64);
        }
    }
    child.wait()?;
    ensure!(
        outcomes.len() == names.len(),
        "cargo could not build the designs in {}",
        folder.display()
    );
    Ok(outcomes)
}
