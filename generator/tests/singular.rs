//! Nothing is claimed for a function that is unbounded or undefined, and a refusal names the cause.

mod support;

use support::*;

const ABSOLUTE: &str = "degree = 4; error = 'absolute'";

fn refusal(expression: &str, domain: &str, keys: &str) -> String {
    try_fit(expression, domain, keys).expect_err(expression).to_string()
}

fn assert_refused(expression: &str, domain: &str, keys: &str, words: &str) {
    let message = refusal(expression, domain, keys);
    assert!(message.contains(words), "{expression} with {keys}: {message}");
}

#[test]
fn a_pole_is_refused_however_small_its_residue() {
    for (expression, domain, place) in [
        ("exp(x)+1e-100/x", "-1,1.1", "0"),
        ("exp(x)+1e-3000/(x-0.3)", "-1,1", "0.3"),
        ("exp(x)+exp(-1e10)/(x-0.3)^2", "-1,1", "0.3"),
        ("exp(x)+1e-300*log(abs(x-0.3))", "-1,1", "0.3"),
        ("exp(x)+1e-300*log(-log(x))", "0,0.5", "0"),
        ("exp(x)+1e-300*tan(x)", "1,2", "1.5707963267948966"),
        ("exp(x)+1e-300*lgamma(x)", "0,0.5", "0"),
        ("exp(x)+1e-300*x^-0.01", "0,1", "0"),
        ("exp(x)+1e-3000/(1-cos(x-0.3))", "-1,1", "0.3"),
        ("exp(x)+1e-3000/(x^2-1e-200)", "-1,1", "0"),
        // Inside another operation.
        ("x*(1+1e-300/x^2)", "0,1", "0"),
        ("(1+1e-3000/x)-1+exp(x)", "0,1", "0"),
        ("sqrt(1+1e-300/x)", "0,1", "0"),
        ("x*exp(1e-3000/x)", "0,1", "0"),
        ("2^(1e-3000/x)", "0,1", "0"),
        // All but cancelled by a zero.
        ("(sin(x)+1e-3000)/(x-pi)", "3,4", "3.141592653589793"),
        ("(exp(x)+1e-500-1)/x", "-1,1", "0"),
        ("(x+1e-300-0.3)/(x-0.3)", "0,1", "0.3"),
        ("(x-pi/2-1e-100)*tan(x)", "1,2", "1.5707963267948966"),
        // Beside a point that has a limit.
        ("x*log(x)+1e-300/(x-1e-30)", "0,1", "1e-30"),
        ("x*log(x)+1e-3000/(x-1e-100)", "0,1", "1e-100"),
        ("x*log(x)+1e-300/(x^2-1e-60)", "0,1", "1e-30"),
    ] {
        assert_refused(expression, domain, ABSOLUTE, &format!("pole or no limit at x = {place};"));
    }
}

#[test]
fn a_gap_is_refused_however_narrow() {
    for expression in
        ["sqrt(x-1e-100)", "(x-1e-100)^1.5", "asin(x+1e-100)", "sqrt((x-0.3)^2-1e-3000)"]
    {
        assert_refused(expression, "0,1", ABSOLUTE, "undefined at");
    }
    assert_refused("1-exp(-1e200*(x-0.3)^2)", "0,1", "degree = 2", "zero near x = 0.3");
}

#[test]
fn a_point_that_has_a_limit_is_no_pole() {
    for (expression, domain) in [
        ("x*(exp(x)+1e-100/x)", "0,1"),
        ("(1+x)^(1/x)", "0,1"),
        ("1/x-1/sin(x)", "-1,1"),
        ("exp(-1/x)/x", "0,1"),
        ("log(x)*log(1-x)", "0,1"),
        ("(x-pi/2)*tan(x)", "1,2"),
        ("(1+cos(x))/(x-pi)^2", "3,4"),
        ("abs(x-0.3)*log(abs(x-0.3))", "0,1"),
    ] {
        assert!(!fit(expression, domain, ABSOLUTE).pieces[0].proved, "{expression}");
    }
}

#[test]
fn the_weight_is_held_to_the_same_whatever_the_function() {
    for function in ["x", "exp(x)"] {
        for (weight, words) in [
            ("1/(x-0.3)", "has a pole"),
            ("1+1e-100/(x-0.3)", "has a pole"),
            ("1+1e-1000*log(x)", "has a pole"),
            ("sqrt(x-0.3)", "is undefined"),
        ] {
            let keys = format!("degree = 1; weight = '{weight}'");
            assert_refused(function, "0,1", &keys, &format!("the weight {weight} {words}"));
        }
        let is_proved = |weight| {
            fit(function, "0,1", &format!("degree = 1; weight = '{weight}'")).pieces[0].proved
        };
        assert!(is_proved("2+sin(x)") && !is_proved("-x*log(x)"));
    }
}

#[test]
fn the_zero_polynomial_is_proved_only_where_the_function_has_values() {
    assert_refused("x^5*sqrt(0.5-x)", "0,1", "degree = 2", "undefined at x = 0.5;");
    assert_refused("x^5/(x-0.3)", "0,1", "degree = 2", "pole or no limit at x = 0.3;");
    for (expression, proved) in [("x^5*exp(x)", true), ("x^5*(1+(1-x)*log(1-x))", false)] {
        let piece = &fit(expression, "0,1", "degree = 2").pieces[0];
        assert_eq!((piece.error, piece.proved), (1.0, proved), "{expression}");
    }
}

#[test]
fn an_error_too_small_for_any_format_is_not_called_zero() {
    for expression in ["1+erfc(exp(exp(20+x/100)))", "1+exp(-1e10*(1+x))", "1+x^9*2^-40000"] {
        let piece = &fit(expression, "0,1", "degree = 1").pieces[0];
        assert!(piece.proved && piece.error > 0.0 && piece.error < 1e-60, "{expression}");
    }
}

#[test]
fn what_is_not_zero_is_not_said_to_be() {
    for (expression, domain, keys, words) in [
        ("exp(x^2)*erfc(x)", "30000,30001", "", "overflows at x = 30000"),
        ("exp(-x^2)", "30000,30001", "", "underflows at x = 30000"),
        ("(1e2000+exp(x))-1e2000", "0,1", "", "cannot be told from zero"),
        ("x/3", "1,1e30", "weight = '2+sin(x)'", "the weight 2+sin(x) or its parts vary too fast"),
        ("x/3", "0,1", "weight = 'exp(-1e10)'", "the weight exp(-1e10) or a part of it underflows"),
    ] {
        assert_refused(expression, domain, &format!("degree = 2; {keys}"), words);
    }
}

#[test]
fn rounding_is_blamed_only_when_real_coefficients_would_do() {
    let keys = "error = 'absolute'; type = 'f32'; target_error";
    // By Chebyshev's closed form, degree n is off by 2^−n/0.5625.
    let message = |target| refusal("1/(1.25-x)", "-1,1", &format!("{keys} = '{target}'"));
    assert!(message("2^-40").contains("rounding the coefficients is the limit"));
    assert!(message("2^-110").contains("that degree is the limit"));
}

#[test]
fn no_advice_is_to_do_what_was_done() {
    let keys = "target_error = 1e-45; constant_term = 'split'; center = 'middle'";
    let message = refusal("exp(x)", "0,1", keys);
    assert!(
        message.contains("rounding") && !message.contains("split") && !message.contains("middle")
    );
    let message = refusal("log(x)", "1,2", "degree = 6; center = 'middle'");
    assert!(message.contains("auto") && !message.contains("degree"), "{message}");
    let message = refusal("log(x)", "0.5,2", "monomials = [1, 2, 4]");
    assert!(message.contains("degree") && !message.contains("auto"), "{message}");
}
