//! Slices give the scalar function's bits, and touch nothing else.

use std::panic::{AssertUnwindSafe, catch_unwind};

use erfc_harness::accuracy::inputs;
use erfc_harness::float::{Real, same};
use erfc_harness::function::Function;
use erfc_harness::speed::workload::Workload;
use fastrand::Rng;
use rayon::prelude::*;

use crate::width;

/// Runs both slice forms on `arguments`, placed `offset` elements into guarded buffers.
fn check_slice<T: Real>(function: &Function<T>, arguments: &[T], offset: usize) {
    let forms = function.forms;
    let guarded = |values: &[T]| {
        [&[T::nearest(-77.0); 32][..16 + offset], values, &[T::nearest(77.0); 16]].concat()
    };
    let span = 16 + offset..16 + offset + arguments.len();
    let mut expected = guarded(arguments);
    (forms.scalar)(arguments, &mut expected[span.clone()]);

    let mut output = guarded(&vec![T::zeroed(); arguments.len()]);
    (forms.slice)(arguments, &mut output[span.clone()]);
    let mut values = guarded(arguments);
    (forms.in_place)(&mut values[span]);
    assert!(
        same(&output, &expected) && same(&values, &expected),
        "{} {}: length {}, offset {offset}",
        T::NAME,
        forms.name,
        arguments.len()
    );
}

fn check_function<T: Real>(function: &Function<T>) {
    let mut rng = Rng::with_seed(2);
    let mut awkward = [inputs::random(function, 40_000, 2), inputs::edges(function)].concat();
    rng.shuffle(&mut awkward);
    // Runs of usual arguments with any share of awkward ones, so that every path is taken.
    let mut arguments = [T::zeroed()].repeat(100_000);
    for run in arguments.chunks_mut(1500) {
        [Workload::Usual, Workload::Usual, Workload::BeyondTable][rng.usize(..3)]
            .fill(function, &mut rng, run);
        let share = [0, 1, 10, 50, 100][rng.usize(..5)];
        for x in run {
            if rng.u32(..100) < share {
                *x = awkward[rng.usize(..awkward.len())];
            }
        }
    }
    for length in (0..=200).chain([511, 513, 1025, 1040, 5003]) {
        for offset in 0..16 {
            check_slice(function, &arguments[rng.usize(..90_000)..][..length], offset);
        }
    }
    check_slice(function, &arguments.repeat(4), 3);
}

#[test]
fn every_length_offset_mixture_and_width_gives_the_scalar_bits() {
    width::at_each(|_| {
        Function::<f32>::all().par_iter().for_each(check_function);
        Function::<f64>::all().par_iter().for_each(check_function);
    });
}

/// The sweep times a table in the tail on this workload.
#[test]
fn the_logarithms_beyond_the_first_table_lie_past_both_of_its_ends() {
    let (function, mut logarithms) = (Function::named("normal_quantile_from_ln"), [0.0; 100]);
    Workload::BeyondTable.fill(&function, &mut Rng::with_seed(0), &mut logarithms);
    let [lo, hi] = [-2_f64.powi(16), -2_f64.powi(-12)];
    let counts = [-f64::MAX..lo, hi..0.0]
        .map(|side| logarithms.iter().filter(|&x| side.contains(x)).count());
    assert!(counts[0] + counts[1] == 100 && counts[0] > 30 && counts[1] > 30, "{counts:?}");
}

#[test]
fn unequal_lengths_panic_before_anything_is_written() {
    for function in Function::<f64>::all() {
        let mut output = [7.0; 40];
        let panic =
            catch_unwind(AssertUnwindSafe(|| (function.forms.slice)(&[0.5; 41], &mut output)))
                .unwrap_err();
        let message = panic.downcast_ref::<String>().unwrap();
        assert!(message.contains("same length") && message.contains("41 and 40"), "{message}");
        assert_eq!(output, [7.0; 40]);
    }
}
