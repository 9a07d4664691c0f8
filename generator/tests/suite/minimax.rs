//! The exchange finds the best polynomial.

use rug::{Float, float::Constant, ops::Pow};

use crate::support::*;

fn assert_minimax(expression: &str, domain: &str, keys: &str, expected: f64) {
    let found = fit(expression, domain, keys).pieces[0].minimax_error;
    assert!(
        (found - expected).abs() <= 2e-7 * expected,
        "{expression}: {found:e}, not {expected:e}"
    );
}

#[test]
fn errors_match_those_of_sollyas_remez() {
    for (expression, domain, degree, expected) in [
        ("exp(x)", "0,1", 5, 1.1295698023e-6),
        ("log1p(x)", "-0.25,0.5", 15, 7.2371272339e-14),
        ("exp(-x^2)", "0,1", 4, 4.6296475623e-4),
        ("abs(x)", "-1,1", 4, 6.7620899278e-2),
        ("abs(x)", "-1,1", 10, 2.7845118554e-2),
        ("sqrt(x)", "0,1", 8, 1.7468052350e-2),
        ("1/(1+25*x^2)", "-1,1", 14, 2.9776689039e-2),
        ("0", "-1,1", 2, 0.0),
    ] {
        assert_minimax(
            expression,
            domain,
            &format!("degree = {degree}; error = 'absolute'"),
            expected,
        );
    }
    assert_minimax("exp(x)", "-log(2)/2,log(2)/2", "degree = 11", 3.0545878321e-18);
    assert_minimax("sin(x)", "0,pi/4", "monomials = [1, 3, 5, 7, 9, 11, 13]", 3.3120433772e-18);
    assert_minimax("log(x)", "1,2", "degree = 16", 7.8697183041e-14);
}

#[test]
fn errors_match_chebyshevs_closed_forms_up_to_degree_60() {
    for degree in [0, 1, 7, 60] {
        let keys = format!("degree = {degree}; error = 'absolute'");
        assert_minimax(&format!("x^{}", degree + 1), "-1,1", &keys, 0.5_f64.powi(degree));
        // For 1/(a − x) it is (a − √(a² − 1))ⁿ/(a² − 1).
        assert_minimax("1/(1.25-x)", "-1,1", &keys, 0.5_f64.powi(degree) / 0.5625);
    }
}

#[test]
fn a_narrow_interval_far_from_zero_loses_nothing() {
    // So narrow a piece leaves only the first Taylor term left out: 2·(width/4)⁴·|f⁗|/4!.
    let expected = 2.0 * 2_f64.powi(-12 * 4) / (4.0 * 1e24);
    for center in ["auto", "zero"] {
        let keys = format!("degree = 3; error = 'absolute'; center = '{center}'");
        assert_minimax("log(x)", "1e6,1e6+2^-10", &keys, expected);
    }
}

#[test]
fn cancellation_in_the_expression_raises_the_precision() {
    assert_minimax(
        "(1e100+exp(x))-1e100",
        "0,1",
        "degree = 5; error = 'absolute'",
        1.1295698023e-6,
    );
    // The first term left out is x³/720.
    let expected = 2.0 * 2.25e-30_f64.powi(3) / 720.0;
    assert_minimax(
        "(exp(x)-1-x-x^2/2)/x^3",
        "1e-30,1e-29",
        "degree = 2; error = 'absolute'",
        expected,
    );
}

#[test]
fn symmetry_costs_nothing_and_leaves_exact_zeros() {
    for keys in ["degree = 13", "degree = 14", "monomials = [1, 3, 5, 7, 9, 11, 13]"] {
        assert_minimax("sin(x)", "-pi/4,pi/4", keys, 3.3120433772e-18);
    }
    let table = fit("abs(x)", "-1,1", "degree = 11; error = 'absolute'");
    assert!(table.pieces[0].coefficients.iter().skip(1).step_by(2).all(|&c| c == 0.0));
    assert_minimax("abs(x)", "-1,1", "monomials = [0, 2, 4]; error = 'absolute'", 6.7620899278e-2);
}

#[test]
fn monomials_whose_errors_need_not_alternate_still_converge() {
    // The even part of the error is c₀ − cosh(x), and the odd part can be kept well within that.
    let keys = "monomials = [0, 1, 3, 5]; error = 'absolute'";
    assert_minimax("exp(x)", "-1,1", keys, (1_f64.cosh() - 1.0) / 2.0);
}

/// By de la Vallée Poussin's theorem, no polynomial beats one whose error alternates this often.
#[test]
fn errors_alternate_at_kinks_cusps_and_removable_points() {
    let cases: [(&str, f64, Oracle); 7] = [
        ("abs(x-1/3)", 1.0 / 3.0, |x| (x - real(1.0) / 3_u32).abs()),
        ("sqrt(abs(x-0.25))", 0.25, |x| (x - 0.25_f64).abs().sqrt()),
        ("abs(x)^1.5+x^3", 0.0, |x| x.clone().abs().pow(1.5) + x.pow(3)),
        ("asin(x)", 0.0, Float::asin),
        ("x/expm1(x)", 1e-30, |x| x.clone() / x.exp_m1()),
        ("(1-cos(3*x))/x^2", 1e-30, |x| (1 - (x.clone() * 3_u32).cos()) / x.square()),
        ("sin(4*x-pi)/(4*x-pi)", 0.0, |x| {
            let angle = x * 4_u32 - Float::with_val(PRECISION, Constant::Pi);
            angle.clone().sin() / angle
        }),
    ];
    for (expression, special, oracle) in cases {
        let table = fit(expression, "-1,1", "degree = 7; error = 'absolute'");
        let piece = &table.pieces[0];
        let mut places = Vec::from_iter(points(piece, 2001).chain([special]));
        places.sort_by(f64::total_cmp);
        let errors = Vec::from_iter(places.iter().map(|&x| signed_error(&table, piece, oracle, x)));
        assert!(errors.iter().all(|error| error.abs() <= piece.error), "{expression}");
        let peaks = errors.iter().filter(|error| error.abs() > 0.999 * piece.error);
        let mut signs = Vec::from_iter(peaks.map(|error| error.signum()));
        signs.dedup();
        assert!(signs.len() >= 9, "{expression} alternates {} times", signs.len());
    }
}

#[test]
fn every_degree_converges_with_a_removable_point_at_an_end() {
    let error = |degree| {
        fit("(1-cos(x))/x^2", "0,1", &format!("degree = {degree}")).pieces[0].minimax_error
    };
    let errors = Vec::from_iter((0..=24).map(error));
    assert!(errors.is_sorted_by(|a, b| a > b && *b > 0.0), "{errors:?}");
}

#[test]
fn a_weight_multiplies_the_error() {
    assert_minimax(
        "exp(x)",
        "-log(2)/2,log(2)/2",
        "degree = 11; weight = '-exp(-x)'",
        3.0545878321e-18,
    );
    // x·(x² − c) and √x·(x − c) are both T₃/4 at best.
    assert_minimax("x^2", "-1,1", "degree = 1; weight = 'abs(x)'", 0.25);
    assert_minimax("x", "0,1", "degree = 0; weight = 'sqrt(x)'", 0.25);
}

#[test]
fn a_polynomial_is_its_own_fit_whatever_its_zeros() {
    for (expression, coefficients) in [("x^3-2*x+1", [1.0, -2.0, 0.0, 1.0, 0.0]), ("0", [0.0; 5])] {
        let piece = &fit(expression, "-2,2", "degree = 4").pieces[0];
        assert_eq!((piece.error, &piece.coefficients[..]), (0.0, &coefficients[..]));
    }
    for expression in ["x^2/3+0.1", "sin(x)^2+cos(x)^2", "exp(log(x))"] {
        let piece = &fit(expression, "1,2", "degree = 3").pieces[0];
        assert!(piece.minimax_error == 0.0 && piece.error < 1e-16, "{expression}");
    }
}

#[test]
fn a_target_error_gets_the_least_degree() {
    for (expression, domain, keys) in [
        ("exp(x)", "0,1", ""),
        ("1-cos(x)", "-1,1", ""),
        ("erfc(x)", "0,4", "partition = 'uniform:7'"),
    ] {
        let table = fit(expression, domain, &format!("target_error = '2^-50'; {keys}"));
        let lower = fit(expression, domain, &format!("degree = {}; {keys}", table.degree - 1));
        assert!(table.worst_error() <= 2_f64.powi(-50) && lower.worst_error() > 2_f64.powi(-50));
    }
}

#[test]
fn a_polynomial_in_disguise_settles_under_a_weight_with_a_zero() {
    let piece = &fit("(x^2)^1.5-2", "0,1", "degree = 10; weight = 'x'").pieces[0];
    assert!(piece.proved && piece.error < 1e-60);
    assert_eq!(piece.coefficients[..4], [-2.0, 0.0, 0.0, 1.0]);
}
