//! Names and templates.

use erfc_generator::{REPORT_TEMPLATE, Table};

use super::compiled::Compiled;
use crate::support::*;

const HOSTILE: &str = "a */ \" ' \\\n#error <b> {{ 1 }} /* ??/";

#[test]
fn any_name_compiles_beside_its_constants() {
    let keys = "degree = 2; constants = [{ name = 'one', value = 'pi' }, { name = 'many', value = 'x/3', count = 3 }]";
    let named = |(name, float): (&str, &str)| {
        let mut table = fit("2**x", "0,1", &format!("{keys}; type = '{float}'"));
        table.name = name.to_owned();
        table
    };
    let names = [HOSTILE, "", "fn", "int", "expf", "9 lives", "Table", "row", "z"];
    let tables: Vec<Table> =
        names.into_iter().zip(["f32", "f64"].into_iter().cycle()).map(named).collect();
    let compiled = Compiled::new(&Vec::from_iter(&tables));
    for index in 0..tables.len() {
        assert!(compiled.function(index)(0.5).iter().all(|y| (y - 2_f64.sqrt()).abs() < 0.01));
    }
}

#[test]
fn a_template_for_horners_rule_sees_its_steps() {
    let table = fit("sin(x)", "0,1", "monomials = [1, 3, 7]");
    let template = "{% for step in horner %}{{ step.power }}-{{ step.gap }} {% endfor %}{{ powers }} \
                    {% for key, value in pieces[0] %}{{ key }} {% endfor %}";
    let text = table.render(template).unwrap();
    assert!(
        text.starts_with("7-4 3-2 1-1 [2, 4] ") && text.contains("nearest_error_log2"),
        "{text}"
    );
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

#[test]
fn a_typeset_formula_is_spelt_out() {
    let table = fit("x²·π − 10⁻¹²", "1,2", "degree = 1");
    assert_eq!(table.render("{{ expression }}").unwrap(), "x^2*pi - 10^-12");
}
