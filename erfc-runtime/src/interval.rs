//! The public forms of the one function of two arguments.

use crate::engine::Lanes;
use crate::engine::pairs::{self, Binary};
use crate::float::Float;
use crate::kernels::interval::{self, Mass, Tails};

struct LnInterval;

impl Binary for LnInterval {
    type First<V: Lanes<Real = f64>> = Tails<V>;
    type Second<V: Lanes<Real = f64>> = Mass<V>;

    #[inline(always)]
    fn first<V: Lanes<Real = f64>>(a: V, b: V) -> Tails<V> {
        interval::tails(a, b)
    }

    #[inline(always)]
    fn second<V: Lanes<Real = f64>>(tails: &Tails<V>) -> Mass<V> {
        interval::mass(tails)
    }

    #[inline(always)]
    fn last<V: Lanes<Real = f64>>(a: V, b: V, mass: &Mass<V>) -> V {
        interval::logarithm(a, b, mass)
    }
}

#[inline(never)]
fn scalar_f64(a: f64, b: f64) -> f64 {
    pairs::scalar::<LnInterval>(a, b)
}

#[inline]
fn scalar_f32(a: f32, b: f32) -> f32 {
    scalar_f64(a.into(), b.into()) as f32
}

#[cfg_attr(on_demand, inline)]
#[cfg_attr(not(on_demand), inline(never))]
fn slice_f64(a: &[f64], b: &[f64], output: &mut [f64]) {
    pairs::slice::<LnInterval>(a, b, output, scalar_f64);
}

#[inline]
fn slice_f32(a: &[f32], b: &[f32], output: &mut [f32]) {
    pairs::widened(a, b, output, slice_f64);
}

/// ln(Φ(b) − Φ(a)): the logarithm of the standard normal mass of an interval, however narrow, far or wide.
///
/// - Either end may be infinite. The whole line gives −0, as [`normal_ln_cdf`](crate::normal_ln_cdf) of +∞ does.
/// - a = b gives −∞. a > b gives NaN, and so does NaN.
/// - The interval from −b to −a gives the same bits.
///
/// ```
/// use erfc_runtime::normal_ln_interval;
///
/// assert!((normal_ln_interval(-1.0_f64, 1.0).exp() - 0.6826894921370859).abs() < 1e-15);
/// assert!((normal_ln_interval(40.0, f64::INFINITY) + 804.6084420137538).abs() < 1e-12);
/// ```
///
/// # Error and size
///
/// The error is under 2 ULP for `f64` on every sample taken, and is not proved. `f32` is computed in
/// `f64`, and is under 1 ULP. Both read the `f64` tables.
///
/// | table | bytes for `f64` | bytes for `f32` |
/// |---|--:|--:|
#[doc = sizes!(normal)]
#[doc = sizes!(normal_tail)]
#[doc = sizes!(exp)]
#[doc = sizes!(log1p)]
#[inline]
#[must_use]
pub fn normal_ln_interval<T: Float>(a: T, b: T) -> T {
    T::pick_pair((scalar_f32, scalar_f64))(a, b)
}

pub mod slice {
    use super::{Float, slice_f32, slice_f64};

    /// Writes [`normal_ln_interval`](crate::normal_ln_interval) of each pair from `a` and `b` to `output`.
    ///
    /// # Panics
    ///
    /// If the lengths differ, before anything is written.
    ///
    /// ```
    /// let mut output = [0.0; 2];
    /// erfc_runtime::slice::normal_ln_interval(&[-1.0, 10.0], &[1.0, 39.0], &mut output);
    /// assert_eq!(output[1], erfc_runtime::normal_ln_interval(10.0, 39.0));
    /// ```
    #[inline]
    #[track_caller]
    pub fn normal_ln_interval<T: Float>(a: &[T], b: &[T], output: &mut [T]) {
        assert!(
            a.len() == output.len() && b.len() == output.len(),
            "a, b and output must have the same length, but they have {}, {} and {} elements",
            a.len(),
            b.len(),
            output.len()
        );
        T::pick_pairs((slice_f32, slice_f64))(a, b, output);
    }
}
