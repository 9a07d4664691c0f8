//! Fits a function that is made from any bytes, and checks the claims with MPFR alone.

use erfc_generator::{Format, Measure, Spec};
use rug::{Float, ops::Pow};

type Unary = fn(Float) -> Float;
type Binary = fn(Float, Float) -> Float;

const UNARY: [(&str, Unary); 18] = [
    ("-", |x| -x),
    ("abs", Float::abs),
    ("exp", Float::exp),
    ("expm1", Float::exp_m1),
    ("log", Float::ln),
    ("log1p", Float::ln_1p),
    ("sqrt", Float::sqrt),
    ("cbrt", Float::cbrt),
    ("sin", Float::sin),
    ("cos", Float::cos),
    ("tan", Float::tan),
    ("asin", Float::asin),
    ("atan", Float::atan),
    ("cosh", Float::cosh),
    ("tanh", Float::tanh),
    ("erf", Float::erf),
    ("j1", Float::j1),
    ("ln_erfc", |x| (-x.erf()).ln_1p()),
];
/// With `A` and `B` for the operands.
const BINARY: [(&str, Binary); 8] = [
    ("A+B", |a, b| a + b),
    ("A-B", |a, b| a - b),
    ("A*B", |a, b| a * b),
    ("A/B", |a, b| a / b),
    ("A^B", |a, b| a.pow(b)),
    ("max(A,B)", |a, b| a.max(&b)),
    ("min(A,B)", |a, b| a.min(&b)),
    ("if(A<B,1,2)", |a, b| Float::with_val(a.prec(), if a < b { 1 } else { 2 })),
];
const NUMBERS: [&str; 6] = ["1", "2", "3", "0.5", "0.3", "1e-20"];

/// Reads a function in prefix order, and returns its text and its value at `x`. There is no value
/// if a part is too great for MPFR to take its sine quickly.
fn read(bytes: &mut std::slice::Iter<u8>, x: &Float) -> (String, Option<Float>) {
    let byte = usize::from(*bytes.next().unwrap_or(&0));
    let (text, value) = match (byte % 8, byte / 8) {
        (0 | 1, _) => ("x".to_owned(), Some(x.clone())),
        (2, choice) => {
            let text = NUMBERS[choice % NUMBERS.len()];
            (text.to_owned(), Some(Float::with_val(x.prec(), Float::parse(text).unwrap())))
        }
        (3..=5, choice) => {
            let ((name, function), (text, value)) = (UNARY[choice % UNARY.len()], read(bytes, x));
            (format!("({name}({text}))"), value.map(function))
        }
        (_, choice) => {
            let (symbol, operation) = BINARY[choice % BINARY.len()];
            let ((left, a), (right, b)) = (read(bytes, x), read(bytes, x));
            (
                format!("({})", symbol.replace('A', &left).replace('B', &right)),
                a.zip(b).map(|(a, b)| operation(a, b)),
            )
        }
    };
    (text, value.filter(|y| y.is_nan() || *y.as_abs() < 1e300))
}

/// Returns whether there was a proved bound to check. Only the first 32 bytes count.
pub fn check(bytes: &[u8]) -> bool {
    let Some((&[choice, shape], bytes)) = bytes[..bytes.len().min(32)].split_first_chunk() else {
        return false;
    };
    let asks = |kind: u8| shape >> (2 * kind) & 3 == 3;
    let (text, _) = read(&mut bytes.iter(), &Float::new(53));
    let measure = [Measure::Absolute, Measure::Relative][usize::from(choice % 2)];
    let spec = Spec {
        expression: Some(text.clone()),
        domain: Some([["0", "-0.75", "0.625"][usize::from(choice % 3)].into(), "1".into()]),
        degree: Some(usize::from(choice % 5)),
        denominator_degree: asks(0).then_some(usize::from(choice % 4)),
        fix: asks(1).then(|| (usize::from(choice % 3), "1".to_owned())).into_iter().collect(),
        exact_at: Vec::from_iter(asks(2).then(|| "ends".to_owned())),
        formats: Vec::from_iter(
            asks(3).then_some([Format::Dd, Format::F16, Format::Q(9)][usize::from(choice / 5 % 3)]),
        ),
        error: Some(measure),
        ..Spec::default()
    };
    let Ok(table) = spec.fit() else { return false };
    let piece = &table.pieces[0];
    // None of these is a short number, where a 0/0 might be.
    for share in (0..40).map(|k| (f64::from(k) * 0.0805 + 1e-3).cos() / 2.0 + 0.5) {
        let [rough, fine] = [400, 800].map(|precision| {
            let x = Float::with_val(precision, piece.lo + (piece.hi - piece.lo) * share);
            let z = x.clone() - piece.center;
            let horner =
                |list: &Vec<f64>| list.iter().rev().fold(Float::new(precision), |p, c| p * &z + c);
            let with_lows = |list, lows: &Option<_>| {
                lows.iter().map(horner).fold(horner(list), |sum, low| sum + low)
            };
            let mut p = with_lows(&piece.coefficients, &piece.coefficients_low);
            if let Some(denominator) = &piece.denominator {
                p /= with_lows(denominator, &piece.denominator_low);
            }
            let f = read(&mut bytes.iter(), &x).1?;
            assert!(!f.is_nan(), "{text} is undefined at {x}");
            Some(if measure == Measure::Relative { (p - &f) / f } else { p - f }.to_f64().abs())
        });
        // Where the two precisions differ, MPFR's own error is in the way.
        if let Some(error) = fine.filter(|_| piece.proved && rough == fine) {
            assert!(error <= piece.error, "{text} is off by {error}: {table:?}");
        }
    }
    piece.proved
}
