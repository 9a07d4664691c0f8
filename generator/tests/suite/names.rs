//! Any name gives code that compiles, and a name that clashes with nothing is kept.

use std::collections::BTreeSet;
use std::fs;
use std::process::Command;

use erfc_generator::{Language, Spec, Table};

use crate::support::*;

const HEADERS: &str =
    "#include <math.h>\n#include <stdint.h>\n#include <string.h>\n#include <float.h>\n";
const COMPILERS: [&str; 2] = ["cc -xc -std=gnu2x -D_GNU_SOURCE", "c++ -xc++ -std=gnu++20"];

/// Names that no header spells out.
const OTHERS: &str = "linux unix class new template this xor std printf exit malloc cabs isalpha \
    sinpi rsqrtf fn match gen async self Self crate main 1st _ é";

fn identifier(table: &Table, name: &str) -> String {
    let mut table = table.clone();
    table.name = name.into();
    table.render("{{ identifier }}").unwrap()
}

/// What a compiler prints for some source, which it has to accept.
fn compile(command: &str, source: &str) -> String {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("source"), source).unwrap();
    let (program, flags) = command.split_once(' ').unwrap();
    let mut compiler = Command::new(program);
    let output =
        compiler.current_dir(&folder).args(flags.split(' ')).arg("source").output().unwrap();
    assert!(output.status.success(), "{:.3000}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

#[test]
#[cfg(all(target_os = "linux", target_env = "gnu"))]
fn every_word_of_the_c_headers_can_name_a_table() {
    let table = Spec::from_toml("format = 1\nconstants = [{ name = 'one', value = 1 }]");
    let table = table.unwrap().fit().unwrap();
    for compiler in COMPILERS {
        let text = compile(&format!("{compiler} -E -P -dD"), HEADERS).to_lowercase();
        let words = BTreeSet::from_iter(text.split(|c: char| !c.is_alphanumeric() && c != '_'));
        let words = words.into_iter().filter(|word| word.starts_with(char::is_alphabetic));
        let names = BTreeSet::from_iter(words.map(|word| identifier(&table, word)));
        assert!(names.len() > 1000);
        let define = |name: String| {
            let rows = name.to_uppercase();
            format!(
                "static const double {rows}[1] = {{1}};\ndouble {name}(double x) {{ return x * {rows}[0]; }}\n"
            )
        };
        let source = HEADERS.to_owned() + &String::from_iter(names.into_iter().map(define));
        compile(&format!("{compiler} -fsyntax-only -Wall -Werror"), &source);
    }
}

#[test]
fn code_under_a_taken_name_compiles_in_every_language() {
    let mut table = fit("exp(x)", "0,1", "degree = 2; constant_term = 'packed'");
    let names = OTHERS.split(' ').chain(["atan2", "ldexp", "uint64_t", "EOF", "M_PI", "infinity"]);
    let (mut c, mut rust, mut seen) = (HEADERS.to_owned(), String::new(), BTreeSet::new());
    for name in names {
        table.name = name.into();
        if seen.insert(identifier(&table, name)) {
            c += &table.emit(Language::C).unwrap();
            rust +=
                &format!("pub mod m{} {{\n{}}}\n", seen.len(), table.emit(Language::Rust).unwrap());
        }
    }
    let limits = "format = 1\nname = 'dbl'\nconstants = [{ name = 'epsilon', value = 1 }]";
    c += &Spec::from_toml(limits).unwrap().fit().unwrap().emit(Language::C).unwrap();
    for compiler in COMPILERS {
        compile(
            &format!("{compiler} -fsyntax-only -Wall -Werror"),
            &format!("#include <stdio.h>\n{c}"),
        );
    }
    compile("rustc --edition=2024 --crate-type=lib --emit=metadata -Dwarnings", &rust);
}

#[test]
fn a_name_that_clashes_with_nothing_is_kept() {
    let table = fit("x", "0,1", "degree = 1");
    for name in
        "student_t exp_f32 log2_f64 sigmoid max min beta sinc classf time select m".split(' ')
    {
        assert_eq!(identifier(&table, name), name);
    }
    for name in ["erfcx", "expf", "sinpi", "exp10m1f32", "domain"] {
        assert_eq!(identifier(&table, name), format!("approx_{name}"));
    }
}
