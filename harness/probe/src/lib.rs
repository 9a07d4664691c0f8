//! The runtime's functions as a list, and a way to run them in another process or on another target.

pub mod request;
#[cfg(target_arch = "wasm32")]
mod wasm;

use erfc_runtime::*;

/// The public forms of one function, called as a dependent crate calls them.
#[derive(Clone, Copy)]
pub struct Forms<T> {
    pub name: &'static str,
    /// The documentation promises an error below this, in ULP.
    pub max_ulp: f64,
    /// The specs that it is stated to read, without their type.
    pub tables: &'static [&'static str],
    /// A loop of scalar calls.
    pub scalar: fn(&[T], &mut [T]),
    /// One scalar call.
    pub single: fn(T) -> T,
    pub slice: fn(&[T], &mut [T]),
    pub in_place: fn(&mut [T]),
}

/// Writes `function` of each input to `output`.
#[inline(always)]
pub fn each<T: Copy>(input: &[T], output: &mut [T], function: impl Fn(T) -> T) {
    for (y, &x) in output.iter_mut().zip(input) {
        *y = function(x);
    }
}

macro_rules! functions {
    ($($(#[$about:meta])* $module:ident $simd:ident {$(
        $(#[$doc:meta])*
        $name:ident, $in_place:ident: $kernel:ty, reads [$($table:ident),*], f64 $double:literal, f32 $single:literal $(, $on_demand:ident)?;
    )*})*) => {
        /// Every function of one argument.
        pub fn functions<T: Float>() -> Vec<Forms<T>> {
            vec![$($(Forms {
                name: concat!(stringify!($module), "::", stringify!($name)).trim_start_matches("erfc_runtime::"),
                max_ulp: if size_of::<T>() == 8 { $double as f64 } else { $single as f64 },
                tables: &[$(stringify!($table)),*],
                scalar: |input, output| each(input, output, $module::$name),
                single: $module::$name,
                slice: $module::slice::$name,
                in_place: $module::slice::$in_place,
            },)*)*]
        }
    };
}

include!("../../../erfc-runtime/src/functions.rs");
