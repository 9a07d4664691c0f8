//! The runtime's functions as a list, and a way to run them in another process or on another target.

pub mod request;
#[cfg(target_arch = "wasm32")]
mod wasm;

use erfc_runtime::Float;

/// The public forms of one function, called as a dependent crate calls them.
#[derive(Clone, Copy)]
pub struct Forms<T> {
    pub name: &'static str,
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

macro_rules! forms {
    ($($module:ident)? / $name:ident, $in_place:ident) => {
        Forms {
            name: concat!($(stringify!($module), "::",)? stringify!($name)),
            scalar: |input, output| each(input, output, erfc_runtime::$($module::)?$name),
            single: erfc_runtime::$($module::)?$name,
            slice: erfc_runtime::$($module::)?slice::$name,
            in_place: erfc_runtime::$($module::)?slice::$in_place,
        }
    };
}

/// Every function of the runtime.
pub fn functions<T: Float>() -> Vec<Forms<T>> {
    vec![
        forms!(/ erfc, erfc_in_place),
        forms!(compact / erfc, erfc_in_place),
        forms!(/ erfcx, erfcx_in_place),
        forms!(/ erf, erf_in_place),
        forms!(/ ln_erfc, ln_erfc_in_place),
        forms!(/ erf_inv, erf_inv_in_place),
        forms!(/ erfc_inv, erfc_inv_in_place),
        forms!(/ normal_cdf, normal_cdf_in_place),
        forms!(/ normal_sf, normal_sf_in_place),
        forms!(/ normal_ln_cdf, normal_ln_cdf_in_place),
        forms!(/ normal_quantile, normal_quantile_in_place),
    ]
}
