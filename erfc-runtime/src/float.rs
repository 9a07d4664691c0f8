//! The types that the public functions take, and the choice of each one's instance by type.

use fearless_simd::{Simd, SimdFloat};

use crate::engine::{self, Kernel};

/// `f32` or `f64`. No other type can implement it.
///
/// ```
/// use erfc_runtime::Float;
///
/// fn tails<T: Float>(values: &[T]) -> Vec<T> {
///     values.iter().map(|&x| erfc_runtime::erfc(x)).collect()
/// }
///
/// assert_eq!(tails(&[0.0_f32]), [1.0]);
/// assert_eq!(tails(&[f64::INFINITY]), [0.0]);
/// ```
pub trait Float: Copy + Sealed {}

pub(crate) type Scalar<T> = fn(T) -> T;
pub(crate) type Slices<T> = fn(Option<&[T]>, &mut [T]);
type Pair<T> = fn(T, T) -> T;
type Pairs<T> = fn(&[T], &[T], &mut [T]);

/// Picks the function for the type. Most forms are generic only this far, so a dependent crate
/// compiles a kernel only where it wants one in registers, or on demand.
pub trait Sealed: Sized {
    #[doc(hidden)]
    fn pick_scalar(functions: (Scalar<f32>, Scalar<f64>)) -> Scalar<Self>;
    #[doc(hidden)]
    fn pick_slice(functions: (Slices<f32>, Slices<f64>)) -> Slices<Self>;
    #[doc(hidden)]
    fn scalar_of<K: Kernel<f32> + Kernel<f64>>() -> Scalar<Self>;
    #[doc(hidden)]
    fn slices_of<K: Kernel<f32> + Kernel<f64>>() -> Slices<Self>;
    #[doc(hidden)]
    fn pick_pair(functions: (Pair<f32>, Pair<f64>)) -> Pair<Self>;
    #[doc(hidden)]
    fn pick_pairs(functions: (Pairs<f32>, Pairs<f64>)) -> Pairs<Self>;
    #[doc(hidden)]
    fn pick_simd<K: Kernel<f32> + Kernel<f64>, S: Simd, V: SimdFloat<S, Element = Self>>(
        vector: V,
    ) -> V;
}

macro_rules! float {
    ($float:ident, $field:tt) => {
        impl Float for $float {}

        impl Sealed for $float {
            #[inline(always)]
            fn pick_scalar(functions: (Scalar<f32>, Scalar<f64>)) -> Scalar<Self> {
                functions.$field
            }

            #[inline(always)]
            fn pick_slice(functions: (Slices<f32>, Slices<f64>)) -> Slices<Self> {
                functions.$field
            }

            #[inline(always)]
            fn scalar_of<K: Kernel<f32> + Kernel<f64>>() -> Scalar<Self> {
                engine::scalar::<K, Self>
            }

            #[inline(always)]
            fn slices_of<K: Kernel<f32> + Kernel<f64>>() -> Slices<Self> {
                engine::vectors::<K, Self>
            }

            #[inline(always)]
            fn pick_pair(functions: (Pair<f32>, Pair<f64>)) -> Pair<Self> {
                functions.$field
            }

            #[inline(always)]
            fn pick_pairs(functions: (Pairs<f32>, Pairs<f64>)) -> Pairs<Self> {
                functions.$field
            }

            #[inline(always)]
            fn pick_simd<K: Kernel<f32> + Kernel<f64>, S: Simd, V: SimdFloat<S, Element = Self>>(
                vector: V,
            ) -> V {
                engine::simd::<K, S, V>(vector)
            }
        }
    };
}

float!(f32, 0);
float!(f64, 1);
