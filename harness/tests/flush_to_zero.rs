//! Audio and simulation code often runs with subnormal numbers flushed to zero.

#![cfg(target_arch = "x86_64")]

use std::arch::asm;

use erfc_harness::accuracy::reference::Reference;
use erfc_harness::accuracy::{inputs, interval};
use erfc_harness::float::{Real, same};
use erfc_harness::function::Function;
use erfc_harness::{hold_vector_width, vector_widths};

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

fn check_intervals<T: Real>(width: u32) {
    let [a, b] = interval::random::<T>(200_000, 3);
    let form = |ends: &[T], output: &mut [T]| {
        let (a, b) = ends.split_at(ends.len() / 2);
        erfc_runtime::slice::normal_ln_interval(a, b, &mut output[..a.len()]);
    };
    let results = flushed(form, &[&a[..], &b].concat());
    for (at, usual) in interval::evaluate(&a, &b).into_iter().enumerate() {
        let counts = [a[at], b[at], usual].into_iter().all(is_normal);
        assert!(
            !counts || usual.rank() == results[at].rank(),
            "{:?} to {:?} with {width} bits",
            a[at],
            b[at]
        );
    }
}

fn check<T: Real>(width: u32) {
    check_intervals::<T>(width);
    for function in Function::<T>::all() {
        let forms = function.forms;
        let mut arguments =
            [inputs::random(&function, 1_000_000, 3), inputs::edges(&function)].concat();
        arguments.retain(|&x| is_normal(x) && is_normal((forms.single)(x)));
        let results = flushed(forms.slice, &arguments);
        let place = format!("{} {} with {width} bits", T::NAME, forms.name);
        assert!(same(&results, &flushed(forms.scalar, &arguments)), "{place}");
        // With the usual bits, the usual error holds.
        for (&x, &y) in arguments.iter().zip(&results) {
            let usual = (forms.single)(x);
            assert!(
                usual.rank() == y.rank(),
                "{place}: {} ULP at {}",
                Reference::direct(function.exact, x).error(y),
                x.hex()
            );
        }
    }
}

#[test]
fn flushing_changes_no_normal_result_of_a_normal_argument() {
    for width in vector_widths() {
        assert!(hold_vector_width(width));
        check::<f32>(width);
        check::<f64>(width);
    }
    assert_eq!(
        flushed(Function::named("erf").forms.scalar, &[1e-310]),
        [0.0],
        "nothing is flushed"
    );
}
