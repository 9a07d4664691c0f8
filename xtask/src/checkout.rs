//! The checkout: where it is, its files, and cargo in it.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};

/// A path below the [`root`], and the text that belongs there.
pub type File = (PathBuf, String);

/// The checkout that this program was built in. What is compiled around other tables is built here,
/// so that a test's copy need not build the dependencies.
pub fn home() -> &'static Path {
    above(env!("CARGO_MANIFEST_DIR").as_ref())
}

/// The checkout to work on, which cargo names when it runs us. Only a test's copy is not [`home`].
pub fn root() -> PathBuf {
    std::env::var_os("CARGO_MANIFEST_DIR").map_or(home().into(), |own| above(own.as_ref()).into())
}

fn above(package: &Path) -> &Path {
    package.parent().expect("xtask is in the checkout")
}

/// Reads a file below the [`root`], with any line endings.
pub fn read(path: impl AsRef<Path>) -> Result<String> {
    let text = fs::read_to_string(root().join(&path))
        .with_context(|| format!("cannot read {}", path.as_ref().display()))?;
    Ok(text.replace("\r\n", "\n"))
}

/// Replaces a file whole, or not at all.
pub fn write(path: &Path, text: &str) -> Result<()> {
    erfc_generator::write_atomically(path, text)
        .with_context(|| format!("cannot write {}", path.display()))
}

/// The stems, in order, of a folder's files with this extension.
pub fn stems(folder: &str, extension: &str) -> Result<Vec<String>> {
    let mut stems = Vec::new();
    for entry in
        fs::read_dir(root().join(folder)).with_context(|| format!("cannot list {folder}"))?
    {
        let name = entry?.file_name().to_string_lossy().into_owned();
        let stem = name.strip_suffix(extension).filter(|stem| !stem.starts_with('.'));
        stems.extend(stem.map(String::from));
    }
    stems.sort();
    Ok(stems)
}

pub fn template(name: &str) -> Result<String> {
    read(Path::new("templates").join(name))
}

/// Runs a file of `templates/`.
pub fn render(name: &str, context: &serde_json::Value) -> Result<String> {
    let context = tera::Context::from_serialize(context)?;
    Ok(tera::Tera::one_off(&template(name)?, &context, name.ends_with(".html.tera"))?)
}

/// A folder of [`home`]'s `target/`, which no other command enters while the file is open.
pub fn workshop(name: &str) -> Result<(PathBuf, fs::File)> {
    let folder = home().join("target").join(name);
    fs::create_dir_all(&folder)?;
    let lock = fs::File::create(folder.join("lock"))?;
    lock.lock()?;
    Ok((folder, lock))
}

/// The folder that cargo built this program in.
pub fn target() -> Result<PathBuf> {
    let program = std::env::current_exe()?;
    Ok(program.ancestors().nth(2).context("xtask is not in a folder of cargo's")?.into())
}

/// One of cargo's commands, on a release build of the `workspace`.
///
/// With no package named, each dependency has the features that it has in the tests and in this
/// program, so it is built once.
pub fn cargo(verb: &str, workspace: &Path) -> Command {
    let mut command = Command::new(std::env::var_os("CARGO").unwrap_or("cargo".into()));
    command.args([verb, "--quiet", "--release", "--manifest-path"]);
    command.arg(workspace.join("Cargo.toml"));
    command
}
