//! Jets hold the derivatives that MPFR's values give.

use rug::{Float, ops::Pow};

use crate::arithmetic::function::Function::{Erfcx, NormalQuantileFromLn};
use crate::arithmetic::interval::Interval;
use crate::arithmetic::oracle::{self, Oracle, oracle, real};
use crate::expression::parser;

/// The remainders rest on this. Each 0/0 is at the origin.
#[test]
fn coefficients_over_a_span_enclose_those_at_its_points() {
    let cases: [(&str, Oracle); 13] = [
        ("sin(x-0.25)/(x-0.25)", |x| (x.clone() - 0.25_f64).sin() / (x - 0.25)),
        ("(1-cos(4*x-1))/log(4*x)^2", |x| {
            (1 - (x.clone() * 4_u32 - 1_u32).cos()) / (x * 4_u32).ln().square()
        }),
        ("erfcinv(x^2)", |x| oracle::erfcinv(x.square())),
        ("erfcinv(2^-x)", |x| oracle::erfcinv((-x).exp2())),
        ("normal_quantile_from_ln(-2^(-x-13))", |x| {
            oracle(NormalQuantileFromLn)(-(-x - 13_u32).exp2())
        }),
        ("normal_quantile_from_ln(-x^9)", |x| oracle(NormalQuantileFromLn)(-x.pow(9_u32))),
        ("erfcinv(3*exp(-x)/4)", |x| oracle::erfcinv((-x).exp() * 0.75)),
        ("gamma(x^2+1)", |x| (x.square() + 1_u32).gamma()),
        ("erfcx(2/x)", |x| oracle(Erfcx)(2 / x)),
        ("x^x/tanh(x)", |x| x.clone().pow(&x) / x.tanh()),
        ("exp(x-x^2)", |x| (x.clone() - x.square()).exp()),
        ("abs(x-1)*abs(x)^-3", |x| (1 - x.clone()) * x.pow(-3)),
        ("0.1*x^9-pi*x", |x| x.clone().pow(9) / 10 - x * real(-1.0).acos()),
    ];
    let span = Interval::new(53, 0.25, 0.28125);
    for (text, oracle) in cases {
        let jet = parser::function(text).unwrap().expand(&span.lo, &span, 7, 63);
        assert!(jet.terms >= 7, "{text}");
        for x in [0.2501, 0.26, 0.28125].map(real) {
            assert!(oracle::encloses(&jet.over, &oracle::coefficients(oracle, &x, 7)), "{text}");
        }
        let beside = (real(1.0) >> 80) + &span.lo;
        assert!(oracle::encloses(&jet.at, &oracle::coefficients(oracle, &beside, 4)), "{text}");
    }
}

#[test]
fn a_kink_or_a_pole_leaves_no_derivatives() {
    let span = Interval::new(53, 0.25, 0.5);
    for text in ["abs(x-0.3)", "sqrt((x-0.3)^2)", "cbrt(x-0.3)", "(1/(x-0.25))^0", "0*sqrt(x-0.25)"]
    {
        let jet = parser::function(text).unwrap().expand(&span.hi, &span, 5, 63);
        assert_eq!(jet.terms, 1, "{text}");
    }
}

#[test]
fn only_a_whole_polynomial_is_taken_for_one() {
    let coefficients = |text| parser::function(text).unwrap().as_polynomial(1.0, 3);
    assert_eq!(coefficients("(x+1)^3-x^3").unwrap(), [7, 9, 3]);
    assert_eq!(coefficients("sqrt(4)*x/2^3").unwrap(), [0.25, 0.25, 0.0]);
    for text in [
        "x+(x-1)^9",
        "x+(x-1)^999",
        "x/3",
        "x^-1",
        "x+0/(x-0.3)",
        "((x-0.5)^0.5)^0",
        "x+0*log(-1)",
        "2^(x-1)^9",
    ] {
        assert_eq!(coefficients(text), None::<Vec<Float>>, "{text}");
    }
}
