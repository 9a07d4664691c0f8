//! The `erfc-gen` binary, as a user runs it.

use std::fs;
use std::path::Path;
use std::process::{Command, Output};

use erfc_generator::Table;

fn command(folder: &Path, arguments: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_erfc-gen"));
    command.current_dir(folder).args(arguments.split(' ').map(|word| word.trim_matches('\'')));
    command
}

fn stdout(command: &mut Command) -> String {
    let Output { status, stdout, stderr } = command.output().unwrap();
    assert!(status.success() && stderr.is_empty(), "{}", String::from_utf8_lossy(&stderr));
    String::from_utf8(stdout).unwrap()
}

fn run(arguments: &str) -> String {
    stdout(&mut command(Path::new(env!("CARGO_MANIFEST_DIR")), arguments))
}

#[test]
fn help_starts_with_examples_that_work() {
    let help = run("--help");
    let examples =
        Vec::from_iter(help.lines().skip(1).map_while(|line| line.strip_prefix("  erfc-gen ")));
    assert_eq!(examples.len(), 3);
    assert!(examples.iter().all(|example| run(example).contains("proved")));
}

#[test]
fn an_expression_and_a_domain_may_start_with_a_minus_sign() {
    let table = Table::from_json(&run("fit -x^2 --domain -2,-1 --degree 2 --json")).unwrap();
    assert_eq!(table.pieces[0].coefficients, [0.0, 0.0, -1.0]);
}

#[test]
fn flags_override_a_spec() {
    let table =
        Table::from_json(&run("fit --spec examples/exp.toml --monomials 0,1 --type F32 --json"))
            .unwrap();
    assert_eq!((&*table.name, table.degree, table.pieces.len()), ("exp_unit", 1, 4));
}

#[test]
fn the_output_is_the_same_on_any_number_of_threads() {
    let on = |threads| {
        let arguments =
            "fit erfc(x) --domain=0,3 --degree 7 --partition grid:5 --constant-term packed --json";
        stdout(command(Path::new("."), arguments).env("RAYON_NUM_THREADS", threads))
    };
    assert_eq!(on("1"), on("5"));
}

#[test]
fn a_saved_table_emits_what_the_fit_would() {
    let folder = tempfile::tempdir().unwrap();
    let run = |arguments: &str| stdout(&mut command(folder.path(), arguments));
    let fit = "fit exp(x) --domain=0,1 --degree 4 --partition uniform:3";
    run(&format!("{fit} --json -o table.json --plot error.svg"));
    assert_eq!(run("emit table.json --emit c"), run(&format!("{fit} --emit c")));
    fs::write(
        folder.path().join("own.tera"),
        "\u{feff}{{ pieces | length }} of degree {{ degree }}",
    )
    .unwrap();
    assert_eq!(run("emit table.json --template own.tera"), "3 of degree 4");
    let plot = fs::read_to_string(folder.path().join("error.svg")).unwrap();
    assert!(plot.contains("exp(x), degree 4") && plot.contains("relative error"));
}

#[test]
fn a_failure_overwrites_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let spec = include_str!("../examples/exp.toml");
    fs::write(folder.path().join("kept"), spec).unwrap();
    fs::write(folder.path().join("broken.tera"), "{% if").unwrap();
    for (arguments, words) in [
        ("fit 1/x --domain=-1,1 --degree 3 -o kept", "pole"),
        ("fit x --domain=0,1 --degree 1 --template broken.tera --plot kept", "in the template"),
        ("fit x --domain=0,1 --degree 1 --plot kept -o nowhere/out", "no existing folder"),
        ("fit x --domain=0,1 --degree 1 --plot kept -o .", "not a regular file"),
        ("fit --spec kept -o ./kept", "used twice"),
        ("fit --domain=0,1 --degre 3 -o kept", "--degre"),
        ("emit absent.json -o kept", "cannot read absent.json"),
    ] {
        let output = command(folder.path(), arguments).output().unwrap();
        let message = String::from_utf8_lossy(&output.stderr);
        assert!(!output.status.success() && message.contains(words), "{arguments}: {message}");
        assert_eq!(fs::read_to_string(folder.path().join("kept")).unwrap(), spec);
    }
}
