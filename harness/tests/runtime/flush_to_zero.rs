//! Audio and simulation code often runs with subnormal numbers flushed to zero.

use std::arch::asm;

use erfc_harness::accuracy::{inputs, interval};
use erfc_harness::float::Real;
use erfc_harness::function::Function;
use rayon::prelude::*;

use crate::width;

/// What `form` gives while subnormal results and operands count as zero.
fn flushed<T: Real>(form: fn(&[T], &mut [T]), arguments: &[T]) -> Vec<T> {
    const DEFAULT: u32 = 0x1f80;
    // SAFETY: both states are valid, and only `form`, which the compiler cannot see, runs in the other.
    let set = |state: u32| unsafe { asm!("ldmxcsr [{}]", in(reg) &state) };
    let (form, mut results) = (std::hint::black_box(form), arguments.to_vec());
    set(DEFAULT | 0x8040);
    form(arguments, &mut results);
    set(DEFAULT);
    results
}

/// The least normal number itself may have been rounded up to.
fn is_normal<T: Real>(x: T) -> bool {
    x.wide().is_finite() && T::nearest(x.wide().abs()).rank() > 1 << (T::DIGITS - 1)
}

fn check_intervals<T: Real>() {
    let [a, b] = interval::random::<T>(200_000, 3);
    let form = |ends: &[T], output: &mut [T]| {
        let (a, b) = ends.split_at(ends.len() / 2);
        erfc_runtime::slice::normal_ln_interval(a, b, &mut output[..a.len()]);
    };
    width::at_each(|width| {
        let results = flushed(form, &[&a[..], &b].concat());
        for (at, usual) in interval::evaluate(&a, &b).into_iter().enumerate() {
            let (a, b) = (a[at], b[at]);
            let counts = [a, b, usual].into_iter().all(is_normal);
            assert!(
                !counts || usual.rank() == results[at].rank(),
                "{a:?} to {b:?} with {width} bits"
            );
        }
    });
}

fn check<T: Real>() {
    check_intervals::<T>();
    for function in Function::<T>::all() {
        let (forms, random) = (function.forms, inputs::random(&function, 1_000_000, 3));
        let check_block = |block: &[T], width| {
            let pairs = block.iter().map(|&x| (x, (forms.single)(x)));
            let (arguments, usual): (Vec<_>, Vec<_>) =
                pairs.filter(|&(x, y)| is_normal(x) && is_normal(y)).unzip();
            // With the usual bits, the usual error holds.
            for results in [forms.slice, forms.scalar].map(|form| flushed(form, &arguments)) {
                let wrong = (0..usual.len()).find(|&at| usual[at].rank() != results[at].rank());
                let wrong = wrong.map(|at| arguments[at].hex());
                assert_eq!(wrong, None, "{} {} with {width} bits", T::NAME, forms.name);
            }
        };
        width::at_each(|width| {
            for arguments in [&random, &inputs::edges(&function)] {
                arguments.par_chunks(1 << 13).for_each(|block| check_block(block, width));
            }
        });
    }
}

#[test]
fn flushing_changes_no_normal_result_of_a_normal_argument() {
    check::<f32>();
    check::<f64>();
    let erf = Function::named("erf").forms.scalar;
    assert_eq!(width::at(128, || flushed(erf, &[1e-310])), [0.0], "nothing is flushed");
}
