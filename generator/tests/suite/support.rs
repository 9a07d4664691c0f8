//! Short ways to ask for a table, and its error measured with MPFR alone.

use erfc_generator::{Error, ErrorKind, Measure, Piece, Spec, Table};
use proptest::test_runner::{Config, RngSeed};
use rug::Float;

pub const PRECISION: u32 = 600;

/// The function that an expression should mean.
pub type Oracle = fn(Float) -> Float;

/// So many cases of a property, the same on every run.
pub fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

pub fn real(x: f64) -> Float {
    Float::with_val(PRECISION, x)
}

pub fn decimal(text: &str) -> Float {
    Float::with_val(PRECISION, Float::parse(text).unwrap())
}

pub fn erfcx(x: Float) -> Float {
    x.clone().square().exp() * x.erfc()
}

/// `keys` are further lines of a spec file, joined by semicolons.
pub fn spec(expression: &str, domain: &str, keys: &str) -> Result<Spec, Error> {
    let head = format!("format = 1\nexpression = '{expression}'\ndomain = '{domain}'");
    Spec::from_toml(&format!("{head}\n{}", keys.replace(';', "\n")))
}

pub fn try_fit(expression: &str, domain: &str, keys: &str) -> Result<Table, Error> {
    spec(expression, domain, keys)?.fit()
}

pub fn fit(expression: &str, domain: &str, keys: &str) -> Table {
    try_fit(expression, domain, keys).unwrap_or_else(|error| panic!("{expression}: {error}"))
}

/// `words` are as the command line has them. The library's message has to name no flag.
pub fn assert_refused(expression: &str, domain: &str, keys: &str, words: &str) {
    let error = try_fit(expression, domain, keys).expect_err(expression);
    assert!(!error.to_string().contains("--") || error.kind() == ErrorKind::Syntax, "{error}");
    let message = error.with_flags();
    assert!(message.contains(words), "{expression} with {keys}: {message}");
}

/// The value of the stored numbers, in exact arithmetic.
pub fn polynomial(piece: &Piece, x: &Float) -> Float {
    let z = x.clone() - piece.center;
    let horner = |list: &Vec<f64>| list.iter().rev().fold(real(0.0), |sum, c| sum * &z + c);
    let with_lows = |list, lows: &Option<_>| horner(list) + lows.as_ref().map_or(real(0.0), horner);
    let mut sum = with_lows(&piece.coefficients, &piece.coefficients_low);
    if let Some(denominator) = &piece.denominator {
        sum /= with_lows(denominator, &piece.denominator_low);
    }
    match piece.scale {
        Some(scale) => (sum + 1) * scale,
        None => sum + piece.constant_low.unwrap_or(0.0),
    }
}

/// NaN where it has no value.
pub fn signed_error(table: &Table, piece: &Piece, oracle: impl Fn(Float) -> Float, x: f64) -> f64 {
    let exact = oracle(real(x));
    let difference = polynomial(piece, &real(x)) - &exact;
    match table.measure {
        Measure::Relative => (difference / exact).to_f64(),
        _ => difference.to_f64(),
    }
}

/// Points that crowd towards the ends, as the peaks of a best error do.
pub fn points(piece: &Piece, gaps: usize) -> impl Iterator<Item = f64> {
    (0..=gaps).map(move |i| {
        let share = (1.0 - (std::f64::consts::PI * i as f64 / gaps as f64).cos()) / 2.0;
        (piece.lo * (1.0 - share) + piece.hi * share).clamp(piece.lo, piece.hi)
    })
}

/// Checks that each piece's `error` is no less than the sampled maximum, and within 1% of it.
pub fn assert_tight(table: &Table, oracle: impl Fn(Float) -> Float + Copy) {
    for piece in &table.pieces {
        let places =
            points(piece, 24 * (table.degree + 1)).chain([piece.center.clamp(piece.lo, piece.hi)]);
        let sampled =
            places.map(|x| signed_error(table, piece, oracle, x).abs()).fold(0.0, f64::max);
        assert!(
            sampled <= piece.error && piece.error <= 1.01 * sampled,
            "{:?} from {}: stated {:e}, sampled {sampled:e}",
            table.expression,
            piece.lo,
            piece.error
        );
    }
}
