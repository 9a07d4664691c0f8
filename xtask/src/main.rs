//! The maintainer's commands.

mod assumptions;
mod builds;
mod design;
mod functions;
mod index;
mod layout;
#[path = "../../harness/src/markdown.rs"]
mod markdown;
mod package;
mod proofs;
mod regen;
mod sweep;
mod tables;

use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};

use anyhow::Result;
use clap::Parser;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use crate::markdown::table;

#[derive(Parser)]
#[command(bin_name = "cargo xtask", about)]
enum Task {
    RegenCoeffs(regen::Options),
    Sweep(sweep::Options),
    /// Reports each function's worst error against MPFR
    Ulp(Passed),
    /// Proves a bound on each function's error, for every argument
    Prove(Passed),
    /// Times the runtime beside other libraries
    Bench(Passed),
    /// Checks every function on every supported target
    Targets(Passed),
    Builds(builds::Options),
    /// Compiles 1,000 random fits as Rust and C, and checks their code errors against MPFR
    Emitted,
    /// Adopts, proves and restores several designs, in a copy of the checkout
    Adoptions,
    /// Checks that both crates work outside the checkout, from their packages and from git
    Package,
}

/// Arguments that the harness reads, `--help` among them.
#[derive(clap::Args)]
#[command(disable_help_flag = true)]
struct Passed {
    #[arg(trailing_var_arg = true, allow_hyphen_values = true)]
    arguments: Vec<std::ffi::OsString>,
}

fn main() -> ExitCode {
    run().unwrap_or_else(|error| {
        eprintln!("error: {error:#}");
        ExitCode::FAILURE
    })
}

fn run() -> Result<ExitCode> {
    let finish = |command: &mut Command| Ok(ExitCode::from(u8::from(!command.status()?.success())));
    let pass = |task, passed: Passed| finish(harness(&root(), &[], task).args(passed.arguments));
    let long_test = |package, test| {
        let options = ["--package", package, "--test", test, "--", "--ignored", "--nocapture"];
        finish(cargo().current_dir(root()).args(["test", "--quiet", "--release"]).args(options))
    };
    match Task::parse() {
        Task::RegenCoeffs(options) => regen::run(&options)?,
        Task::Sweep(options) => sweep::run(&options)?,
        Task::Builds(options) => builds::run(&options)?,
        Task::Package => package::run()?,
        Task::Emitted => return long_test("erfc-generator", "suite"),
        Task::Adoptions => return long_test("xtask", "commands"),
        Task::Ulp(passed) => return pass("ulp", passed),
        Task::Prove(passed) => return pass("prove", passed),
        Task::Bench(passed) => return pass("bench", passed),
        Task::Targets(passed) => return pass("targets", passed),
    }
    Ok(ExitCode::SUCCESS)
}

/// The top of the checkout. Cargo says where when it runs us, so a copy of the checkout works on itself.
fn root() -> PathBuf {
    let manifest =
        std::env::var_os("CARGO_MANIFEST_DIR").unwrap_or(env!("CARGO_MANIFEST_DIR").into());
    Path::new(&manifest).parent().expect("xtask is in the checkout").into()
}

fn cargo() -> Command {
    Command::new(std::env::var_os("CARGO").unwrap_or("cargo".into()))
}

/// The checkout that this program was built in. It differs from the root only in a test's copy.
fn home() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().expect("xtask is in the checkout")
}

/// Builds and runs one of the harness's commands in a `checkout`, with more `options` for cargo.
///
/// Naming the whole workspace gives each dependency the features that the tests and this program
/// have, so that it is built once.
fn harness(checkout: &Path, options: &[String], task: &str) -> Command {
    let mut command = cargo();
    command.args(["run", "--quiet", "--release", "--bin=erfc-harness", "--manifest-path"]);
    command.arg(checkout.join("Cargo.toml")).args(options);
    command.args((task == "bench").then_some("--features=erfc-harness/peers")).args(["--", task]);
    command
}

fn progress(label: &'static str, length: usize) -> ProgressBar {
    let style = ProgressStyle::with_template("{msg} {wide_bar} {pos}/{len} {elapsed}")
        .expect("a valid template");
    let bar = ProgressBar::new(length as u64).with_style(style).with_message(label);
    bar.enable_steady_tick(std::time::Duration::from_millis(200));
    bar.with_finish(ProgressFinish::AndClear)
}
