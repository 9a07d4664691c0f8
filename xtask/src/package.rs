//! `cargo xtask package`: uses both crates as someone outside the checkout would.

use std::path::Path;

use anyhow::{Result, ensure};
use toml_edit::Value;
use xshell::{Shell, cmd};

const VERSION: &str = env!("CARGO_PKG_VERSION");

const CALLER: &str = r#"fn main() {
    let mut values = [0.5_f64; 100];
    erfc_runtime::slice::erfc_in_place(&mut values);
    println!("{:.12} {:.5}", values[99], erfc_runtime::erfc(0.5_f32));
}"#;

pub fn run() -> Result<()> {
    let (root, shell) = (crate::root(), Shell::new()?);
    let target = root.join("target/outside");
    shell.set_var("CARGO_TARGET_DIR", &target);
    shell.change_dir(&root);
    cmd!(
        shell,
        "cargo package --quiet --allow-dirty --package erfc-runtime --package erfc-generator"
    )
    .run()?;

    let outside = tempfile::tempdir()?;
    let outside = outside.path();
    shell.change_dir(outside);
    for name in ["erfc-runtime", "erfc-generator"] {
        let archive = target.join(format!("package/{name}-{VERSION}.crate"));
        cmd!(shell, "tar -xzf {archive}").run()?;
    }
    let unpacked = |name| outside.join(format!("{name}-{VERSION}")).display().to_string();
    let url = format!("file://{}", root.display());

    call_runtime(&shell, "from_package", "path", &unpacked("erfc-runtime"))?;
    call_runtime(&shell, "from_git", "git", &url)?;
    run_generator(&shell, &outside.join("package"), &["--path", &unpacked("erfc-generator")])?;
    run_generator(&shell, &outside.join("git"), &["--git", &url, "erfc-generator"])?;
    println!("Both crates work from their packages, and from the last commit by git.");
    Ok(())
}

fn call_runtime(shell: &Shell, name: &str, kind: &str, source: &str) -> Result<()> {
    let source = Value::from(source);
    let manifest = format!(
        "package = {{ name = '{name}', edition = '2024' }}\ndependencies.erfc-runtime.{kind} = {source}\n"
    );
    shell.write_file(format!("{name}/Cargo.toml"), manifest)?;
    shell.write_file(format!("{name}/src/main.rs"), CALLER)?;
    let printed =
        cmd!(shell, "cargo run --quiet --release --manifest-path {name}/Cargo.toml").read()?;
    ensure!(printed == "0.479500122187 0.47950", "{name}: erfc(0.5) came out as {printed}");
    Ok(())
}

fn run_generator(shell: &Shell, prefix: &Path, source: &[&str]) -> Result<()> {
    cmd!(shell, "cargo install --quiet --root {prefix} {source...}").run()?;
    let (program, root) = (prefix.join("bin/erfc-gen"), crate::root());
    cmd!(shell, "{program} fit --spec {root}/coeffs/erfcx_f64.toml --json -o table.json").run()?;
    ensure!(
        shell.read_file("table.json")? == shell.read_file(root.join("coeffs/erfcx_f64.json"))?,
        "the installed generator's table differs from coeffs/erfcx_f64.json"
    );
    cmd!(shell, "{program} kernel exp(x) --domain=0,1 --name exp -o exp.rs").run()?;
    cmd!(shell, "{program} emit table.json --emit rust -o table.rs").run()?;
    Ok(cmd!(shell, "rustc --edition=2024 --crate-type=lib --deny=warnings table.rs").run()?)
}
