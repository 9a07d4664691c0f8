//! Arguments that are hard to round. Random ones are so about once in a thousand.

use std::sync::OnceLock;

use erfc_runtime::testing::slow::{self, Long};
use fastrand::Rng;

use crate::float::Real;
use crate::function::Function;

const COUNT: usize = 128;
/// The value lies within 2^−this ULP of a midpoint, which is inside nearly every margin.
const BITS: u32 = 15;

/// Those of a correctly rounded function, from all over the range where its normal results vary.
/// Other functions have none.
pub fn arguments<T: Real>(function: &Function<T>) -> &'static [f64] {
    static FOUND: [[OnceLock<Vec<f64>>; 2]; 2] = [const { [const { OnceLock::new() }; 2] }; 2];
    let is_double = T::NAME == "f64";
    let found = &FOUND[usize::from(is_double)];
    match function.forms.name {
        "correct::erfc" => found[0]
            .get_or_init(|| search::<T>(slow::erfc, -3.0, if is_double { 26.5 } else { 9.1 })),
        "correct::erf" => found[1].get_or_init(|| search::<T>(|x| slow::erf(x.abs()), -3.0, 3.0)),
        _ => &[],
    }
}

/// The slow path only chooses the arguments. What is right at them is for MPFR to say.
fn search<T: Real>(value: fn(f64) -> Long, lo: f64, hi: f64) -> Vec<f64> {
    let mut rng = Rng::with_seed(0);
    let is_hard = |&x: &f64| {
        let count = value(x).count;
        let dropped = count.unbounded_shl(count.leading_zeros() + T::DIGITS as u32);
        dropped.abs_diff(1 << 127) < 1 << (128 - BITS)
    };
    let arguments = std::iter::repeat_with(|| T::nearest(lo + (hi - lo) * rng.f64()).wide());
    arguments.filter(is_hard).take(COUNT).collect()
}
