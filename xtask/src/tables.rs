//! The way from a spec in `coeffs/` to its JSON and its Rust.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use erfc_generator::{Spec, Table};

use crate::{assumptions, layout};

pub const SPECS: &str = "coeffs";
pub const GENERATED: &str = "erfc-runtime/src/generated";

/// A path below the checkout's top, and the text that belongs there.
pub type File = (PathBuf, String);

/// A fitted table, and what it becomes.
pub struct Built {
    pub table: Table,
    pub rust: String,
}

impl Built {
    pub fn from_spec(name: &str, text: &str) -> Result<Self> {
        let mut spec = Spec::from_toml(text)?;
        spec.name = Some(name.into());
        let table = spec.fit()?;
        ensure!(
            table.pieces.iter().all(|piece| piece.proved),
            "no proof of the error was found, and the runtime ships only proved tables"
        );
        layout::check(&table)?;
        assumptions::check(&table)?;
        let template = read(Path::new("templates/runtime.rs.tera"))?;
        let rust =
            table.render(&format!("{{% set lift = {} %}}{template}", layout::lift(&table)))?;
        Ok(Self { table, rust })
    }

    pub fn files(&self) -> [File; 2] {
        let name = &self.table.name;
        [
            (json_path(name), self.table.to_json()),
            (Path::new(GENERATED).join(format!("{name}.rs")), self.rust.clone()),
        ]
    }

    /// The size of the pieces, without the constants.
    pub fn bytes(&self) -> usize {
        let size = if self.table.float_type == erfc_generator::FloatType::F32 { 4 } else { 8 };
        // A piece with a scale stores its centre, too.
        let numbers = self
            .table
            .pieces
            .iter()
            .map(|piece| piece.coefficients.len() + piece.scale.map_or(0, |_| 2));
        size * numbers.sum::<usize>()
    }
}

pub fn spec_path(name: &str) -> PathBuf {
    Path::new(SPECS).join(format!("{name}.toml"))
}

pub fn json_path(name: &str) -> PathBuf {
    spec_path(name).with_extension("json")
}

/// Reads a file below the checkout's top, with any line endings.
pub fn read(path: &Path) -> Result<String> {
    let text = fs::read_to_string(crate::root().join(path))
        .with_context(|| format!("cannot read {}", path.display()))?;
    Ok(text.replace("\r\n", "\n"))
}

/// Runs a file of `templates/`.
pub fn render(template: &str, context: &serde_json::Value) -> Result<String> {
    let template = read(&Path::new("templates").join(template))?;
    Ok(tera::Tera::one_off(&template, &tera::Context::from_serialize(context)?, false)?)
}

/// The stems, in order, of a folder's files with this extension.
pub fn stems(folder: &str, extension: &str) -> Result<Vec<String>> {
    let mut stems = Vec::new();
    for entry in
        fs::read_dir(crate::root().join(folder)).with_context(|| format!("cannot list {folder}"))?
    {
        let name = entry?.file_name().to_string_lossy().into_owned();
        let stem = name.strip_suffix(extension).filter(|stem| !stem.starts_with('.'));
        stems.extend(stem.map(String::from));
    }
    stems.sort();
    Ok(stems)
}

/// The name of every spec, or of the one that was asked for.
pub fn names(wanted: Option<&str>) -> Result<Vec<String>> {
    let names = stems(SPECS, ".toml")?;
    let Some(wanted) = wanted else {
        return Ok(names);
    };
    match names.iter().find(|name| name.eq_ignore_ascii_case(wanted)) {
        Some(name) => Ok(vec![name.clone()]),
        None => bail!("there is no spec {wanted:?} in {SPECS}/; choose from {}", names.join(", ")),
    }
}
