//! GMP and MPFR are built without their own checks, which catch a compiler's faults. These stand in,
//! for what the proofs use.
//!
//! Each test trusts only those before it: exact arithmetic is checked in machine integers, rounding by
//! exact arithmetic, and the functions by series.

use std::cmp::Ordering;

use proptest::prelude::*;
use rug::Float;
use rug::float::{Constant, Round};
use rug::ops::{AddAssignRound, AssignRound, DivAssignRound, MulAssignRound, Pow};

use crate::support::seeded;

/// Twice the most that the generator works with.
const LIMBS: usize = 128;
/// Holds the product of three such integers.
const EXACT: u32 = 3 * 64 * LIMBS as u32;
const PRIME: u128 = (1 << 64) - 59;

/// Hexadecimal digits of a positive integer. Limbs of all ones or zeros make the long carries.
fn digits() -> impl Strategy<Value = String> {
    let limb = || prop_oneof![any::<u64>(), Just(u64::MAX), Just(0)];
    // GMP has code of its own for each of the first few lengths.
    let limbs =
        prop_oneof![prop::collection::vec(limb(), 0..4), prop::collection::vec(limb(), 0..LIMBS)];
    (1..=u64::MAX, limbs).prop_map(|(first, rest)| {
        String::from_iter([first].iter().chain(&rest).map(|limb| format!("{limb:016x}")))
    })
}

fn integer(digits: &str) -> Float {
    Float::with_val(4 * digits.len() as u32, Float::parse_radix(digits, 16).unwrap())
}

fn residue(digits: &str) -> u128 {
    digits
        .chars()
        .fold(0, |sum, digit| (16 * sum + u128::from(digit.to_digit(16).unwrap())) % PRIME)
}

fn residue_of(integer: &Float) -> u128 {
    let (_, digits, length) = integer.to_sign_string_exp(16, None);
    residue(&digits[..length.unwrap() as usize])
}

fn exact<T>(value: T) -> Float
where
    Float: rug::Assign<T>,
{
    Float::with_val(EXACT, value)
}

/// `operation` of `x`, rounded down and up. They must be equal, or else neighbours.
fn bracket(x: &Float, operation: impl Fn(&mut Float, Round) -> Ordering) -> [Float; 2] {
    let [down, up] = [Round::Down, Round::Up].map(|round| {
        let mut y = x.clone();
        operation(&mut y, round);
        y
    });
    let mut next = down.clone();
    next.next_up();
    assert!(up == down || up == next, "{down} and {up} are not neighbours");
    [down, up]
}

proptest! {
    #![proptest_config(seeded(1000))]

    #[test]
    fn exact_sums_and_products_have_the_right_residues(a in digits(), b in digits()) {
        let (x, y, r, s) = (integer(&a), integer(&b), residue(&a), residue(&b));
        prop_assert_eq!(residue_of(&exact(&x + &y)), (r + s) % PRIME);
        prop_assert_eq!(residue_of(&exact(&x * &y)), r * s % PRIME);
        prop_assert_eq!(residue_of(&exact(x.square_ref())), r * r % PRIME);
        prop_assert_eq!(exact(&x + &y) - &y, x);
    }

    #[test]
    fn rounding_down_and_up_encloses_the_exact_result(a in digits(), b in digits(), cut in 0..64_u32) {
        // Operands of one precision take MPFR's fast paths.
        let precision = 4 * a.len() as u32 - cut;
        let (x, y) = (Float::with_val(precision, integer(&a)), Float::with_val(precision, integer(&b)));
        let encloses = |[down, up]: [Float; 2], image: &dyn Fn(&Float) -> Float, target: Float| {
            image(&down) <= target && target <= image(&up)
        };
        let (same, wide) = (Float::clone, integer(&b));
        prop_assert!(encloses(bracket(&x, |x, round| x.assign_round(&wide, round)), &same, exact(&wide)));
        for y in [y.clone(), -y.clone()] {
            prop_assert!(encloses(bracket(&x, |x, round| x.add_assign_round(&y, round)), &same, exact(&x + &y)));
        }
        prop_assert!(encloses(bracket(&x, |x, round| x.mul_assign_round(&y, round)), &same, exact(&x * &y)));
        prop_assert!(encloses(bracket(&x, |x, round| x.div_assign_round(&y, round)), &|q| exact(q * &y), exact(&x)));
        prop_assert!(encloses(bracket(&x, Float::sqrt_round), &|root| exact(root * root), exact(&x)));
        prop_assert!(encloses(bracket(&x, Float::cbrt_round), &|root| exact(root * root) * root, exact(&x)));
    }
}

/// The sum from `first` on, where term n is the one before times `step` and `ratio(n)`.
fn series(first: Float, step: &Float, ratio: impl Fn(u64) -> (u64, u64)) -> Float {
    let (mut sum, mut term) = (first.clone(), first);
    for n in 1.. {
        term = term * step * ratio(n).0 / ratio(n).1;
        if sum.clone() + &term == sum {
            break;
        }
        sum += &term;
    }
    sum
}

fn one(like: &Float) -> Float {
    Float::with_val(like.prec(), 1)
}

fn exp(x: &Float) -> Float {
    series(one(x), x, |n| (1, n))
}

/// atanh for a `sign` of 1, and atan for −1.
fn arctangent(x: &Float, sign: i32) -> Float {
    series(x.clone(), &(x.clone() * x * sign), |n| (2 * n - 1, 2 * n + 1))
}

/// Square roots bring x near one, where the series is quick.
fn ln(x: &Float) -> Float {
    let root = (0..8).fold(x.clone(), |x, _| x.sqrt());
    arctangent(&((root.clone() - 1) / (root + 1)), 1) * 512
}

fn asin(x: &Float) -> Float {
    series(x.clone(), &(x.clone() * x), |n| ((2 * n - 1).pow(2), 2 * n * (2 * n + 1)))
}

/// The integral for Γ(x), as far as its integrand counts in some more than so many `bits`.
fn gamma(x: &Float, bits: u32) -> Float {
    let end = 3 * bits / 4 + 300;
    let (mut term, mut sum) = (one(x) / x, one(x) / x);
    for n in 1..3 * end {
        term = term * end / (x.clone() + n);
        sum += &term;
    }
    let end = one(x) * end;
    sum * exp(&(ln(&end) * x)) / exp(&end)
}

proptest! {
    #![proptest_config(seeded(24))]

    /// `small` suits the series that converge slowly, and `large` needs the argument reduced.
    #[test]
    fn each_function_encloses_its_series(precision in (6.0..11.0_f64).prop_map(f64::exp2), small in 0.01..0.7_f64, large in 0.7..20.0_f64) {
        let precision = precision as u32;
        // The alternating series lose up to 1,200 bits, and the quotient for digamma half of the rest.
        let wide = |value: f64| Float::with_val(2 * precision + 1400, value);
        let pi = asin(&wide(0.5)) * 6_u32;
        type Function = fn(&mut Float, Round) -> Ordering;
        let check = |name: &str, function: Function, x: &Float, value: Float| {
            let [down, up] = bracket(&Float::with_val(precision, x), function);
            assert!(down <= value && value <= up, "{name}({}) at {precision} bits", x.to_f64());
        };
        let x = wide(small);
        check("pi", |x, round| x.assign_round(Constant::Pi, round), &x, pi.clone());
        for (n, ratio) in [(2_u32, 6.0), (4, 90.0), (8, 9450.0)] {
            let [down, up] = bracket(&Float::new(precision), |x, round| x.assign_round(Float::zeta_u(n), round));
            prop_assert!((down..=up).contains(&(pi.clone().pow(n) / ratio)), "zeta({n})");
        }
        check("asin", Float::asin_round, &x, asin(&x));
        check("acos", Float::acos_round, &x, pi.clone() / 2 - asin(&x));
        check("atan", Float::atan_round, &x, arctangent(&x, -1));
        check("atanh", Float::atanh_round, &x, arctangent(&x, 1));
        let [ln_2, ln_10] = [2.0, 10.0].map(|base| ln(&wide(base)));
        for x in [wide(small), wide(large)] {
            let (square, grown, shrunk) = (x.clone() * &x, exp(&x), one(&x) / exp(&x));
            check("exp", Float::exp_round, &x, grown.clone());
            check("expm1", Float::exp_m1_round, &x, grown.clone() - 1);
            check("sinh", Float::sinh_round, &x, (grown.clone() - &shrunk) / 2);
            check("cosh", Float::cosh_round, &x, (grown.clone() + &shrunk) / 2);
            check("tanh", Float::tanh_round, &x, (grown.clone() - &shrunk) / (grown + shrunk));
            let logarithm = ln(&x);
            check("log2", Float::log2_round, &x, logarithm.clone() / &ln_2);
            check("log10", Float::log10_round, &x, logarithm.clone() / &ln_10);
            check("ln", Float::ln_round, &x, logarithm);
            check("log1p", Float::ln_1p_round, &x, ln(&(x.clone() + 1)));
            check("asinh", Float::asinh_round, &x, ln(&((square.clone() + 1_u32).sqrt() + &x)));
            let above = wide(x.to_f64() + 1.0);
            check("acosh", Float::acosh_round, &above, ln(&((above.clone() * &above - 1_u32).sqrt() + &above)));

            let step = -square;
            let sin = series(x.clone(), &step, |n| (1, 2 * n * (2 * n + 1)));
            let cos = series(one(&x), &step, |n| (1, 2 * n * (2 * n - 1)));
            check("sin", Float::sin_round, &x, sin.clone());
            check("cos", Float::cos_round, &x, cos.clone());
            check("tan", Float::tan_round, &x, sin / cos);
            check("j0", |x, round| x.jn_round(0, round), &x, series(one(&x), &step, |n| (1, 4 * n * n)));
            check("j1", |x, round| x.jn_round(1, round), &x, series(x.clone() / 2, &step, |n| (1, 4 * n * (n + 1))));
            let erf = series(x.clone() * 2, &step, |n| (2 * n - 1, n * (2 * n + 1))) / pi.clone().sqrt();
            check("erf", Float::erf_round, &x, erf.clone());
            check("erfc", Float::erfc_round, &x, 1 - erf);

            let (value, nudge) = (gamma(&x, precision), one(&x) >> (precision + 100));
            check("gamma", Float::gamma_round, &x, value.clone());
            check("lgamma", |x, round| x.ln_abs_gamma_round(round).1, &x, ln(&value));
            check("digamma", Float::digamma_round, &x, (gamma(&(x.clone() + &nudge), precision) / value - 1) / nudge);
        }
    }
}
