//! No function wavers where its result changes. `accuracy.rs` checks the seams.

use erfc_harness::accuracy::steps;
use erfc_harness::float::Real;
use erfc_harness::function::Function;
use erfc_harness::vector_widths;

use crate::width;

/// Where a rounded slope would make `erfc_inv`, `normal_quantile` and `normal_ln_cdf` waver.
const HARD: [f64; 3] = [8.295802684386177e-126, 7.510472082348102e-42, 0.006870476639233261];

fn check<T: Real>(width: u32) {
    for function in
        Function::<T>::all().iter().filter(|function| function.is_monotonic(width > 128))
    {
        let mut starts = steps::starts(function, 10_000).unwrap();
        starts.extend(HARD.map(T::nearest));
        let found = steps::wrong_way(function.forms.single, function.rises.unwrap(), &starts);
        assert!(found.is_empty(), "{} with {width} bits: {found:?}", function.forms.name);
    }
}

#[test]
fn no_function_steps_the_wrong_way_where_the_manual_says_so() {
    // A scalar call is the same from 256 bits up.
    for &width in vector_widths().iter().filter(|&&width| width <= 256) {
        width::at(width, || rayon::join(|| check::<f32>(width), || check::<f64>(width)));
    }
}

#[test]
fn bisection_finds_one_wrong_step_among_many_flat_ones() {
    let wavering = |x: f64| if x == 1_f64.step(2) { 0.0 } else { x.floor() };
    assert_eq!(steps::wrong_way(wavering, true, &[0.75]), [1_f64.step(1)]);
    assert!(steps::wrong_way(f64::floor, true, &[0.75]).is_empty());
}
