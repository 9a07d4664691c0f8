//! Expressions mean what they should, and constants are correctly rounded.

use erfc_generator::{ConstantSpec, Error, Spec};
use fastrand::Rng;
use proptest::prelude::{Strategy, prop_assert_eq, prop_oneof, proptest};
use proptest::{sample::select, strategy::Union};
use rug::{Float, ops::Pow};

use crate::support::*;

fn value(expression: &str) -> Result<f64, Error> {
    let constant =
        ConstantSpec { name: "c".into(), value: expression.into(), count: None, bits: None };
    let table = Spec { constants: vec![constant], ..Spec::default() }.fit()?;
    Ok(table.constants[0].value.unwrap())
}

#[test]
fn precedence_and_literals_are_the_usual_ones() {
    for (expression, expected) in [
        ("-3^2", -9.0),
        ("2^-2", 0.25),
        ("2^3^2", 512.0),
        ("2**-1*4", 2.0),
        ("(-2)^3", -8.0),
        ("8-4-2", 2.0),
        ("8/4/2", 1.0),
        ("1+2*-3", -5.0),
        (" SQRT ( 4 )\r\n*\tPi ", std::f64::consts::TAU),
        ("e", std::f64::consts::E),
        (".5 + 1. + 1E+1", 11.5),
        ("0x1.8p-3 + 0X10 + 0xe", 30.1875),
        ("0x1p-1074", 5e-324),
        // Literals are exact, however long.
        ("0.1*3 - 0.3", 0.0),
        ("(1.00000000000000000000000000000000000000000000000001 - 1)*1e50", 1.0),
        ("(0x1.00000000000000000000000000000000000000001 - 1)*2^164", 1.0),
    ] {
        assert_eq!(value(expression), Ok(expected), "{expression}");
    }
}

/// Text with only the parentheses that it needs, how tightly that binds, and its value.
type Tree = (String, u8, Float);

fn tree() -> impl Strategy<Value = Tree> {
    type Binary = fn(Float, Float) -> Float;
    /// How tightly each binds, and how tightly its operands have to.
    const OPERATORS: &[(&str, [u8; 3], Binary)] = &[
        ("+", [0, 0, 1], |a, b| a + b),
        ("-", [0, 0, 1], |a, b| a - b),
        ("*", [1, 1, 2], |a, b| a * b),
        ("/", [1, 1, 2], |a, b| a / b),
        ("^", [3, 4, 2], |a, b| a.pow(b)),
    ];
    const FUNCTIONS: &[(&str, Oracle)] =
        &[("sin", Float::sin), ("log", Float::ln), ("erfc", Float::erfc)];
    fn operand((text, own, _): &Tree, binding: u8) -> String {
        if *own < binding { format!("({text})") } else { text.clone() }
    }
    let number = (0..4_u8, 1_u8..).prop_map(|(whole, part)| format!("{whole}.{part}"));
    let number = number.prop_map(|text| (text.clone(), 4, decimal(&text)));
    // Each level is an operation on lower ones.
    let levels = (0..4).fold(vec![number.boxed()], |mut levels, _| {
        let inner = || Union::new(levels.clone());
        let binary = (select(OPERATORS), inner(), inner()).prop_map(
            |((symbol, [own, left, right], operation), a, b)| {
                (operand(&a, left) + symbol + &operand(&b, right), own, operation(a.2, b.2))
            },
        );
        let negation = inner().prop_map(|a| (format!("-{}", operand(&a, 2)), 2, -a.2));
        let call = (select(FUNCTIONS), inner())
            .prop_map(|((name, function), a)| (format!("{name}({})", a.0), 4, function(a.2)));
        levels.push(prop_oneof![5 => binary, 1 => negation, 3 => call].boxed());
        levels
    });
    levels[4].clone()
}

#[test]
fn random_expressions_round_as_mpfr_does() {
    proptest!(seeded(2000), |((text, _, exact) in tree())| {
        prop_assert_eq!(value(&text).ok(), Some(exact.to_f64()).filter(|x| x.is_finite()));
    });
}

#[test]
fn random_text_is_a_finite_number_or_an_error() {
    let tokens = [
        "(", ")", "+", "-", "*", "/", "^", "1", "0", ".", "e", "0x", "p", "pi", "exp", " ", "é",
        "\0", "9",
    ];
    let mut random = Rng::with_seed(3);
    let texts = (0..20_000).map(|_| {
        String::from_iter((0..random.usize(..8)).map(|_| tokens[random.usize(..tokens.len())]))
    });
    let values = Vec::from_iter(texts.filter_map(|text| value(&text).ok()));
    assert!(values.len() > 500 && values.iter().all(|x| x.is_finite()));
}

#[test]
fn later_constants_see_the_rounded_values_of_earlier_ones() {
    let spec = "format = 1
        type = 'f32'
        constants = [
            { name = 'steps', value = 16 },
            { name = 'power', value = '2^(x/steps)', count = 16, bits = 12 },
            { name = 'tail', value = 'log(2^(x/steps)/power)', count = 16 },
        ]";
    let constants = Spec::from_toml(spec).unwrap().fit().unwrap().constants;
    let [powers, tails] = [1, 2].map(|i| constants[i].values.clone().unwrap());
    for x in 0..16 {
        let exact = real(x as f64 / 16.0).exp2();
        assert_eq!(powers[x], Float::with_val(12, &exact));
        assert_eq!(tails[x], f64::from((exact / powers[x]).ln().to_f32()));
    }
}

#[test]
fn a_pasted_formula_means_what_it_shows() {
    for (pasted, typed) in [
        ("exp(−2) – 1e−3", "exp(-2) - 1e-3"),
        ("2×3 · 5⋅7 ÷ 11∕13", "2*3*5*7/11/13"),
        ("−π² + 10⁻¹² + 2^3²", "-pi^2 + 10^-12 + 2^9"),
        ("2/√π + √(1+1)/3", "2/sqrt(pi) + sqrt(2)/3"),
        ("\u{feff}1\u{a0}+\u{202f}sin\u{2061}（２）\u{200b}", "1 + sin(2)"),
    ] {
        assert_eq!(value(pasted).unwrap(), value(typed).unwrap(), "{pasted}");
    }
    for (ambiguous, column) in [("π×1·5", 4), ("√2²", 4), ("2⁻", 2), ("2π", 2), ("sin²(1)", 4)]
    {
        let message = value(ambiguous).unwrap_err().to_string();
        assert!(message.contains(&format!("character {column}:\n  {ambiguous}\n")), "{message}");
    }
}

fn normal_sf(x: Float) -> Float {
    (x / real(2.0).sqrt()).erfc() / 2
}

fn normal_pdf(x: Float) -> Float {
    (x.square() / -2_i32).exp() / (real(-1.0).acos() * 2_u32).sqrt()
}

#[test]
fn the_runtimes_functions_are_correctly_rounded() {
    let cases: [(&str, Oracle); 11] = [
        ("ln_erfc", |x| x.erfc().ln()),
        ("normal_pdf", normal_pdf),
        ("normal_sf", normal_sf),
        ("normal_cdf", |x| normal_sf(-x)),
        ("normal_ln_sf", |x| if x < 0 { (-normal_sf(-x)).ln_1p() } else { normal_sf(x).ln() }),
        ("normal_ln_cdf", |x| if x > 0 { (-normal_sf(x)).ln_1p() } else { normal_sf(-x).ln() }),
        ("normal_hazard", |x| normal_pdf(x.clone()) / normal_sf(x)),
        ("gelu", |x| normal_sf(-x.clone()) * x),
        ("gelu_derivative", |x| normal_sf(-x.clone()) + normal_pdf(x.clone()) * x),
        ("j0", Float::j0),
        ("j1", Float::j1),
    ];
    for (name, oracle) in cases {
        for x in ["-37", "-3.3", "-0.75", "0", "1e-100", "0.6", "9", "37.5", "2000"] {
            assert_eq!(
                value(&format!("{name}({x})")),
                Ok(oracle(decimal(x)).to_f64()),
                "{name}({x})"
            );
        }
    }
}

#[test]
fn inverses_and_tails_hold_to_the_ends_of_f64() {
    for (expression, expected) in [
        ("erf_inv(erf(1e-300))", 1e-300),
        ("erfc_inv(erfc(26))", 26.0),
        ("normal_quantile(normal_cdf(-38))", -38.0),
        ("normal_quantile(normal_cdf(8))", 8.0),
        ("normal_quantile_from_ln(normal_ln_cdf(37))", 37.0),
        ("normal_quantile_from_ln(normal_ln_cdf(1e-9))", 1e-9),
        ("normal_quantile_from_ln(normal_ln_cdf(-1e7))", -1e7),
        // The leading terms of the asymptotic series.
        ("normal_quantile_from_ln(-1e308)", -decimal("2e308").sqrt().to_f64()),
        ("normal_ln_sf(1e150)", -5e299),
        ("ln_erfc(1e150)", -1e300),
        ("normal_hazard(1e300)", 1e300),
        ("(normal_hazard(1e100) - 1e100)*1e100", 1.0),
        ("normal_hazard(-1e300)", 0.0),
        ("normal_ln_cdf(1e300)", 0.0),
        ("gelu(1e300)", 1e300),
    ] {
        assert_eq!(value(expression), Ok(expected), "{expression}");
    }
}

#[test]
fn a_conditional_takes_the_branch_that_its_comparison_says() {
    for (relation, expected) in [("<", 100.0), ("<=", 110.0), (">", 1.0), ("≥", 11.0)] {
        let digit = |x: i32| format!("if({x} {relation} 2, 1, 0)");
        let number = format!("100*{} + 10*{} + {}", digit(1), digit(2), digit(3));
        assert_eq!(value(&number), Ok(expected), "{relation}");
    }
    assert_eq!(value("if(-1 > 0, log(-1), min(3, max(-2, pow(2, -1))))"), Ok(0.5));
    assert!(value("if(log(-1) > 0, 1, 1)").is_err() && value("max(1, log(-1))").is_err());
    assert!(value("1 < 2 ? 3 : 4").unwrap_err().to_string().contains("if(x < 0, a, b)"));
}

#[test]
fn a_constant_may_have_the_name_of_a_function() {
    let spec = "format = 1
        constants = [{ name = 'max', value = 3 }, { name = 'b', value = 'max(max, 2)' }]";
    assert_eq!(Spec::from_toml(spec).unwrap().fit().unwrap().constants[1].value, Some(3.0));
}

#[test]
fn the_manual_lists_every_function() {
    let manual = std::fs::read_to_string("../docs/generator-reference.md").unwrap();
    let words = Vec::from_iter(manual.split_whitespace()).join(" ");
    assert!(words.contains(&erfc_generator::function_names().join(" ")));
}
