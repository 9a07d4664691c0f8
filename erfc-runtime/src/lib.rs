#![doc = include_str!("../README.md")]
#![no_std]
#![warn(missing_docs, clippy::undocumented_unsafe_blocks)]

#[cfg(feature = "std")]
extern crate std;

// Each of these uses only those before it.
pub mod engine;

#[macro_use]
mod errors;
#[macro_use]
mod tables;

mod kernels;

mod forms;

/// The vector types that the functions in [`simd`] take.
pub use fearless_simd;
pub use forms::Float;

/// For this project's tests and benchmarks. Not part of the stable interface.
#[doc(hidden)]
pub mod testing {
    #[cfg(all(feature = "std", target_feature = "sse2"))]
    pub use crate::engine::cpu::hold_vector_width;
    pub use crate::errors::MAX_ULP;

    /// Other targets have one vector width, and so does a build without `std`.
    #[cfg(not(all(feature = "std", target_feature = "sse2")))]
    pub fn hold_vector_width(bits: u32) -> bool {
        bits == 128
    }
}

/// The documentation line on the tables that a function links.
macro_rules! sizes {
    ($first:ident $(+ $double:ident)*, $second:ident $(+ $single:ident)*) => {
        concat!(
            "- Tables: ", $first!(bytes), $(" + ", $double!(bytes),)* " bytes for `f64`, and ",
            $second!(bytes), $(" + ", $single!(bytes),)* " for `f32`."
        )
    };
}

forms::forms! {
    "erfc_runtime" {
        #![doc = ""]
        #![doc = include_str!("simd.md")]

        /// erfc(x) and exp(−x²) of each lane, as a screened potential and its force need them.
        ///
        /// - The first has the bits of [`erfc`](crate::erfc()).
        /// - The second is under 1 ULP on the whole line, subnormal results included, since x² is never
        ///   rounded. ±0 gives 1, ±∞ gives +0, and NaN gives NaN.
        #[inline(always)]
        #[must_use]
        pub fn erfc_and_gaussian<S: Simd, V: SimdFloat<S, Element: Float>>(vector: V) -> (V, V) {
            use crate::forms::Sealed;
            (erfc(vector), V::Element::pick_simd::<gaussian::Gaussian, S, V>(vector))
        }
    }

    /// The complementary error function, 1 − erf(x), without cancellation.
    ///
    #[doc = error!("erfc")]
    ///   That includes subnormal results. The result is always in [0, 2].
    /// - erfc(±0) = 1, erfc(+∞) = +0, erfc(−∞) = 2, and NaN gives NaN.
    #[doc = sizes!(erfc_f64 + erfc_tail_f64 + exp_f64, erfc_f32 + erfc_tail_f32 + exp_f32)]
    ///
    /// ```
    /// assert!((erfc_runtime::erfc(10.0_f64) / 2.088487583762545e-45 - 1.0).abs() < 1e-15);
    /// ```
    erfc, erfc_in_place: erfc::Erfc;

    /// The scaled complementary error function, exp(x²) · erfc(x), without overflow in between.
    ///
    #[doc = error!("erfcx")]
    /// - erfcx(±0) = 1, erfcx(+∞) = +0, and NaN gives NaN. The result overflows to +∞ below about
    ///   −26.63 (`f64`) or −9.38 (`f32`).
    #[doc = sizes!(erfcx_f64 + erfc_tail_f64 + exp_f64, erfcx_f32 + erfc_tail_f32 + exp_f32)]
    ///
    /// ```
    /// assert!((erfc_runtime::erfcx(30.0_f64) - 0.018796).abs() < 1e-5);
    /// ```
    erfcx, erfcx_in_place: erfcx::Erfcx;

    /// The error function.
    ///
    #[doc = error!("erf")]
    ///   It is exactly odd, and never beyond ±1.
    /// - erf(±0) = ±0, erf(±∞) = ±1, and NaN gives NaN.
    #[doc = sizes!(erf_f64, erf_f32)]
    ///
    /// ```
    /// assert!((erfc_runtime::erf(1.0_f64) - 0.8427007929497149).abs() < 1e-15);
    /// ```
    erf, erf_in_place: erf::Erf;

    /// The natural logarithm of erfc(x), also where erfc(x) underflows or rounds to one.
    ///
    #[doc = error!("ln_erfc")]
    /// - ±0 gives +0, +∞ gives −∞, −∞ gives ln 2, and NaN gives NaN.
    #[doc = sizes!(ln_erfc_f64 + erfc_tail_f64 + log2_f64, ln_erfc_f32 + erfc_tail_f32 + log2_f32)]
    ///
    /// ```
    /// assert!((erfc_runtime::ln_erfc(30.0_f64) + 903.9741171106439).abs() < 1e-12);
    /// ```
    ln_erfc, ln_erfc_in_place: logarithms::LnErfc;

    /// The inverse of [`erf`](fn@erf), on [−1, 1].
    ///
    #[doc = error!("erf_inv")]
    ///   It is exactly odd.
    /// - ±0 gives ±0, and ±1 gives ±∞. NaN and arguments outside the domain give NaN.
    #[doc = sizes!(inverse_f64 + inverse_tail_f64 + log2_f64, inverse_f32 + inverse_tail_f32 + log2_f32)]
    ///
    /// ```
    /// assert!((erfc_runtime::erf_inv(0.5_f64) - 0.4769362762044699).abs() < 1e-15);
    /// ```
    erf_inv, erf_inv_in_place: inverse::ErfInv;

    /// The inverse of [`erfc`](fn@erfc), on [0, 2].
    ///
    #[doc = error!("erfc_inv")]
    ///   That holds down to the smallest subnormal argument.
    /// - ±0 gives +∞, 1 gives +0, and 2 gives −∞. NaN and arguments outside the domain give NaN.
    #[doc = sizes!(inverse_f64 + inverse_tail_f64 + log2_f64, inverse_f32 + inverse_tail_f32 + log2_f32)]
    ///
    /// ```
    /// assert!((erfc_runtime::erfc_inv(2.088487583762545e-45_f64) - 10.0).abs() < 1e-14);
    /// ```
    erfc_inv, erfc_inv_in_place: inverse::ErfcInv;

    /// The standard normal distribution function Φ(x), the probability of a value below x.
    ///
    #[doc = error!("normal_cdf")]
    ///   That includes subnormal results. The result is always in [0, 1].
    /// - Φ(±0) = ½, Φ(−∞) = +0, Φ(+∞) = 1, and NaN gives NaN.
    #[doc = sizes!(normal_f64 + normal_tail_f64 + exp_f64, normal_f32 + normal_tail_f32 + exp_f32)]
    ///
    /// ```
    /// assert!((erfc_runtime::normal_cdf(1.96_f64) - 0.9750021048517795).abs() < 1e-15);
    /// ```
    normal_cdf, normal_cdf_in_place: erfc::NormalCdf;

    /// The standard normal survival function, 1 − Φ(x), without cancellation.
    ///
    #[doc = error!("normal_sf")]
    ///   It has the same bits as [`normal_cdf`] of −x.
    /// - ±0 gives ½, +∞ gives +0, −∞ gives 1, and NaN gives NaN.
    #[doc = sizes!(normal_f64 + normal_tail_f64 + exp_f64, normal_f32 + normal_tail_f32 + exp_f32)]
    ///
    /// ```
    /// assert!((erfc_runtime::normal_sf(10.0_f64) / 7.619853024160526e-24 - 1.0).abs() < 1e-15);
    /// ```
    normal_sf, normal_sf_in_place: erfc::NormalSf;

    /// ln Φ(x), also where Φ(x) underflows or rounds to one.
    ///
    #[doc = error!("normal_ln_cdf")]
    ///   That includes subnormal results.
    /// - −∞ gives −∞, +∞ gives −0, and NaN gives NaN.
    #[doc = sizes!(
        ln_normal_f64 + normal_tail_f64 + exp_f64 + log2_f64,
        ln_normal_f32 + normal_tail_f32 + exp_f32 + log2_f32
    )]
    ///
    /// ```
    /// assert!((erfc_runtime::normal_ln_cdf(-40.0_f64) + 804.6084420137538).abs() < 1e-12);
    /// ```
    normal_ln_cdf, normal_ln_cdf_in_place: logarithms::NormalLnCdf;

    /// The inverse of [`normal_cdf`], on [0, 1].
    ///
    #[doc = error!("normal_quantile")]
    ///   That holds down to the smallest subnormal argument.
    /// - ±0 gives −∞, ½ gives +0, and 1 gives +∞. NaN and arguments outside the domain give NaN.
    #[doc = sizes!(inverse_f64 + inverse_tail_f64 + log2_f64, inverse_f32 + inverse_tail_f32 + log2_f32)]
    ///
    /// ```
    /// assert!((erfc_runtime::normal_quantile(0.975_f64) - 1.959963984540054).abs() < 1e-15);
    /// ```
    normal_quantile, normal_quantile_in_place: inverse::NormalQuantile;
}

/// erfc from small tables, for where memory or cache counts for more than speed.
pub mod compact {
    crate::forms::forms! {
        "erfc_runtime::compact" {}

        /// The complementary error function, as erfcx(x) · exp(−x²) on the whole line.
        ///
        #[doc = error!("compact::erfc")]
        /// - erfc(±0) = 1, erfc(+∞) = +0, erfc(−∞) = 2, and NaN gives NaN.
        #[doc = sizes!(erfcx_f64 + exp_f64, erfcx_f32 + exp_f32)]
        ///
        /// ```
        /// assert!((erfc_runtime::compact::erfc(0.5_f32) - 0.4795001).abs() < 1e-3);
        /// ```
        erfc, erfc_in_place: compact::Compact;
    }
}
