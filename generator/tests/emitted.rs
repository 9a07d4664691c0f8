//! Emitted Rust and C compile without warnings, and compute the function.

mod support;

use std::fmt::Write;
use std::process::Command;

use erfc_generator::{C_TEMPLATE, FloatType, REPORT_TEMPLATE, RUST_TEMPLATE, Table};
use rug::Float;
use support::*;

const HOSTILE: &str = "a */ \" ' \\\n#error <b> {{ 1 }} /* ??/";

/// Tables of every form, type and partition, each with the function that it stands for.
fn tables() -> Vec<(Table, Oracle)> {
    let mut tables: Vec<(Table, Oracle)> = Vec::new();
    let mut partitions =
        ["log:4", "uniform:5", "binade:2", "grid:3", "adaptive'; target_error = '1e-7"]
            .iter()
            .cycle();
    for (float_type, degree) in [("f64", 11), ("f32", 5)] {
        let constants = "constants = [{ name = 'one', value = 'pi' }, { name = 'many', value = 'x/3', count = 3 }]";
        for form in ["plain", "split", "packed", "factored"] {
            let partition = partitions.next().unwrap();
            let keys = format!(
                "type = '{float_type}'; constant_term = '{form}'; degree = {degree}; partition = '{partition}'"
            );
            tables.push((fit("exp(x^2)*erfc(x)", "0.25,3", &keys), erfcx));
        }
        let keys = format!("type = '{float_type}'; monomials = [1, 3, 5, 9]; {constants}");
        tables.push((fit("sin(x)", "-1,1", &keys), Float::sin));
        tables.push((
            fit("exp(x)", "0,0.1", &format!("type = '{float_type}'; degree = 0")),
            Float::exp,
        ));
    }
    let names = [HOSTILE, "", "fn", "int", "expf", "9 lives", "Table"];
    for (index, (table, _)) in tables.iter_mut().enumerate() {
        table.name = names.get(index).map_or(format!("table{index}"), |&name| name.to_owned());
    }
    tables[0].0.expression = Some(HOSTILE.to_owned());
    tables
}

fn inputs(table: &Table) -> impl Iterator<Item = f64> {
    let places = table.pieces.iter().flat_map(|piece| points(piece, 7));
    places.map(|x| if table.float_type == FloatType::F32 { f64::from(x as f32) } else { x })
}

/// Builds and runs a program that prints each table's value at each of its inputs.
fn assert_computes(
    template: &str,
    file: &str,
    compiler: &[&str],
    main: [&str; 2],
    print: fn(&str, &Table, f64) -> String,
) {
    let tables = tables();
    let (mut source, mut body) = (String::new(), String::new());
    for (table, _) in &tables {
        source += &table.render(template).unwrap();
        let name = table.render("{{ identifier }}").unwrap();
        inputs(table).for_each(|x| writeln!(body, "{}", print(&name, table, x)).unwrap());
    }
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join(file), format!("{source}{}{body}{}", main[0], main[1]))
        .unwrap();
    let program = folder.path().join("program");
    let built = Command::new(compiler[0])
        .args(&compiler[1..])
        .arg(folder.path().join(file))
        .arg("-o")
        .arg(&program)
        .output()
        .unwrap();
    assert!(built.status.success(), "{}", String::from_utf8_lossy(&built.stderr));
    let output = String::from_utf8(Command::new(program).output().unwrap().stdout).unwrap();
    let mut values = output.lines().map(|line| line.parse::<f64>().unwrap());
    for (table, oracle) in &tables {
        let epsilon =
            if table.float_type == FloatType::F32 { f32::EPSILON.into() } else { f64::EPSILON };
        for x in inputs(table) {
            let error = (values.next().unwrap() / oracle(real(x)) - 1_u32).abs();
            assert!(
                error <= table.worst_error() + epsilon,
                "{} at {x}: {:e}",
                table.name,
                error.to_f64()
            );
        }
    }
}

#[test]
fn emitted_rust_agrees_with_mpfr() {
    let main = [
        "pub fn main() {\nlet _ = (TABLE10_ONE, TABLE10_MANY, APPROX_EXPF_ONE, APPROX_EXPF_MANY);\n",
        "}\n",
    ];
    assert_computes(RUST_TEMPLATE, "main.rs", &["rustc", "-Dwarnings"], main, |name, table, x| {
        format!("println!(\"{{:e}}\", {name}({x:?}_f64 as {}) as f64);", table.float_type)
    });
}

#[test]
fn emitted_c_agrees_with_mpfr() {
    let compiler = [
        "cc",
        "-std=c99",
        "-pedantic",
        "-Wall",
        "-Wextra",
        "-Wdouble-promotion",
        "-Wmissing-prototypes",
        "-Werror",
    ];
    let main = ["#include <stdio.h>\nint main(void) {\n", "}\n"];
    assert_computes(C_TEMPLATE, "main.c", &compiler, main, |name, _, x| {
        format!("printf(\"%.17g\\n\", (double){name}({x:?}));")
    });
}

#[test]
fn a_template_gets_exact_literals_and_text_that_stays_text() {
    let mut table = fit("exp(x)", "0,1e-20", "degree = 1; type = 'f32'; partition = 'uniform:1'");
    table.name = HOSTILE.to_owned();
    let template = "{{ hi }} {{ pieces[0].coefficients[0] }} {{ pieces[0].hex.lo }} {{ partition_kind }} {{ partition_parameter }}";
    assert_eq!(table.render(template).unwrap(), "1e-20 1.0 0x0.0p0 uniform 1");
    let name = table.render("{{ name }}").unwrap();
    assert!(
        !name.contains(['"', '\'', '\\', '\n', '<'])
            && !name.contains("*/")
            && !name.contains("/*")
    );
    assert!(table.render("{{ nonsense }}").unwrap_err().to_string().contains("nonsense"));
    assert!(table.render(REPORT_TEMPLATE).unwrap().contains("a proved bound"));
}
