//! A dozen unlike functions.

use anyhow::{Result, ensure};
use rug::Float;
use rug::ops::Pow;

use crate::accuracy::exact::Exact;

#[derive(Clone, Copy)]
pub struct Formula {
    pub name: &'static str,
    pub expression: &'static str,
    pub domain: [&'static str; 2],
    /// Further lines of its spec.
    pub keys: &'static str,
    /// The formula as one would write it in Rust, with the `libm` crate's functions as `Libm`.
    pub plain: &'static str,
    pub exact: Exact,
}

impl Formula {
    pub const fn new(
        name: &'static str,
        expression: &'static str,
        domain: [&'static str; 2],
        plain: &'static str,
        exact: Exact,
    ) -> Self {
        Self { name, expression, domain, keys: "", plain, exact }
    }
}

fn ratio(like: &Float, numerator: u32, denominator: u32) -> Float {
    Float::with_val(like.prec(), numerator) / denominator
}

const SET: [Formula; 12] = [
    Formula::new("bernoulli", "x/expm1(x)", ["-8", "8"], "x / x.exp_m1()", |x| {
        if x.is_zero() { ratio(x, 1, 1) } else { x / x.clone().exp_m1() }
    }),
    Formula::new("tanh", "tanh(x)", ["-10", "10"], "x.tanh()", |x| x.clone().tanh()),
    Formula::new("log", "log(x)", ["1/2", "2"], "x.ln()", |x| x.clone().ln()),
    Formula::new("sin", "sin(x)", ["-4", "4"], "x.sin()", |x| x.clone().sin()),
    Formula::new("damped", "sqrt(x)*exp(-x)", ["2^-20", "30"], "x.sqrt() * (-x).exp()", |x| {
        x.clone().sqrt() / x.clone().exp()
    }),
    Formula::new(
        "srgb",
        "((x+0.055)/1.055)^2.4",
        ["0.04045", "1"],
        "((x + 0.055) / 1.055).powf(2.4)",
        |x| ((x + ratio(x, 55, 1000)) / ratio(x, 1055, 1000)).pow(ratio(x, 12, 5)),
    ),
    Formula::new("lgamma", "lgamma(x)", ["1/2", "8"], "Libm::lgamma(x)", |x| x.clone().ln_gamma()),
    Formula::new("softplus", "log1p(exp(x))", ["-20", "20"], "x.exp().ln_1p()", |x| {
        x.clone().exp().ln_1p()
    }),
    Formula::new("asin", "asin(x)", ["-1", "1"], "x.asin()", |x| x.clone().asin()),
    Formula::new("versine", "1-cos(x)", ["-3", "3"], "2.0 * (x / 2.0).sin().powi(2)", |x| {
        (x.clone() / 2_u32).sin().square() * 2_u32
    }),
    Formula::new("atan", "atan(x)", ["-1e6", "1e6"], "x.atan()", |x| x.clone().atan()),
    Formula::new("cbrt", "cbrt(x)", ["1e-3", "1e3"], "x.cbrt()", |x| x.clone().cbrt()),
];

/// The formula of that name, or all of them for no name.
pub fn select(name: Option<&str>) -> Result<Vec<Formula>> {
    let is_chosen =
        |formula: &Formula| name.is_none_or(|name| formula.name.eq_ignore_ascii_case(name));
    let chosen = Vec::from_iter(SET.into_iter().filter(is_chosen));
    let names = SET.map(|formula| formula.name).join(", ");
    ensure!(
        !chosen.is_empty(),
        "there is no formula {:?}; choose from {names}",
        name.unwrap_or("")
    );
    Ok(chosen)
}
