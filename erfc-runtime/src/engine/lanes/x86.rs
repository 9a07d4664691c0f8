//! Table reads for AVX2 and AVX-512. Plain loads and shuffles beat the gather instructions.

#[cfg(target_arch = "x86")]
use core::arch::x86::*;
#[cfg(target_arch = "x86_64")]
use core::arch::x86_64::*;

use fearless_simd::{Avx2, Avx512, f32x8, f32x16, f64x4, f64x8, prelude::*, u8x32, u8x64};

use super::Isa;
use crate::engine::real::Real;

/// Transposes four vectors of `f32` as 4 × 4 matrices, one in each 128-bit block.
macro_rules! transpose_blocks {
    ($rows:expr, $low32:ident, $high32:ident, $low64:ident, $high64:ident) => {{
        let [a, b, c, d] = $rows;
        let (ab01, ab23) = ($low32(a, b), $high32(a, b));
        let (cd01, cd23) = ($low32(c, d), $high32(c, d));
        [$low64(ab01, cd01), $high64(ab01, cd01), $low64(ab23, cd23), $high64(ab23, cd23)]
    }};
}

/// x86 defines its minimum and maximum just as `at_most` and `at_least` are defined.
macro_rules! clamp {
    ($name:ident, $single:ident $singles:ident, $double:ident $doubles:ident) => {
        #[inline(always)]
        fn $name<T: Real>(self, x: T::Wide<Self>, limit: T::Wide<Self>) -> T::Wide<Self> {
            // SAFETY: `self` proves that the processor has these instructions.
            unsafe {
                if T::WIDTH == 32 {
                    let (x, limit): ($singles<Self>, $singles<Self>) =
                        (x.bitcast(), limit.bitcast());
                    $singles::simd_from(self, $single(x.into(), limit.into())).bitcast()
                } else {
                    let (x, limit): ($doubles<Self>, $doubles<Self>) =
                        (x.bitcast(), limit.bitcast());
                    $doubles::simd_from(self, $double(x.into(), limit.into())).bitcast()
                }
            }
        }
    };
}

impl Isa for Avx2 {
    const FUSED: bool = true;
    const PERMUTE_REGISTERS: [usize; 2] = [2, 0];

    clamp!(at_most, _mm256_min_ps f32x8, _mm256_min_pd f64x4);
    clamp!(at_least, _mm256_max_ps f32x8, _mm256_max_pd f64x4);

    #[inline(always)]
    fn permute<T: Real>(
        self,
        count: usize,
        register: impl Fn(usize) -> u8x32<Self>,
        indices: u8x32<Self>,
    ) -> u8x32<Self> {
        let (low, high, indices) = (register(0), register(1), indices.into());
        // SAFETY: `self` proves that the processor has these instructions.
        let entries = unsafe {
            let low = _mm256_permutevar8x32_epi32(low.into(), indices);
            if count == 1 {
                return low.simd_into(self);
            }
            _mm256_castps_si256(_mm256_blendv_ps(
                _mm256_castsi256_ps(low),
                _mm256_castsi256_ps(_mm256_permutevar8x32_epi32(high.into(), indices)),
                _mm256_castsi256_ps(_mm256_slli_epi32::<28>(indices)),
            ))
        };
        entries.simd_into(self)
    }

    #[inline(always)]
    fn transpose_two<'a, T: Real>(self, row: impl Fn(usize) -> &'a [T; 2]) -> [u8x32<Self>; 2] {
        assert!(T::WIDTH == 64);
        // SAFETY: `self` proves that the processor has these instructions. A row is 128 bits.
        let (a, b) = unsafe {
            let even = _mm256_loadu2_m128i(row(2).as_ptr().cast(), row(0).as_ptr().cast());
            let odd = _mm256_loadu2_m128i(row(3).as_ptr().cast(), row(1).as_ptr().cast());
            (_mm256_unpacklo_epi64(even, odd), _mm256_unpackhi_epi64(even, odd))
        };
        [a.simd_into(self), b.simd_into(self)]
    }

    #[inline(always)]
    fn transpose<'a, T: Real>(self, row: impl Fn(usize) -> &'a [T; 4]) -> [u8x32<Self>; 4] {
        // SAFETY: `self` proves that the processor has these instructions. Each load reads one
        // whole row: 256 bits of `f64` or 128 of `f32`.
        let [a, b, c, d] = unsafe {
            if T::WIDTH == 64 {
                let load = {
                    #[inline(always)]
                    |lane| _mm256_loadu_si256(row(lane).as_ptr().cast())
                };
                let (a, b, c, d) = (load(0), load(1), load(2), load(3));
                let (ab02, ab13) = (_mm256_unpacklo_epi64(a, b), _mm256_unpackhi_epi64(a, b));
                let (cd02, cd13) = (_mm256_unpacklo_epi64(c, d), _mm256_unpackhi_epi64(c, d));
                [
                    _mm256_permute2x128_si256::<0x20>(ab02, cd02),
                    _mm256_permute2x128_si256::<0x20>(ab13, cd13),
                    _mm256_permute2x128_si256::<0x31>(ab02, cd02),
                    _mm256_permute2x128_si256::<0x31>(ab13, cd13),
                ]
            } else {
                let load = {
                    #[inline(always)]
                    |lane| {
                        _mm256_loadu2_m128i(
                            row(lane + 4).as_ptr().cast(),
                            row(lane).as_ptr().cast(),
                        )
                    }
                };
                transpose_blocks!(
                    [load(0), load(1), load(2), load(3)],
                    _mm256_unpacklo_epi32,
                    _mm256_unpackhi_epi32,
                    _mm256_unpacklo_epi64,
                    _mm256_unpackhi_epi64
                )
            }
        };
        [a.simd_into(self), b.simd_into(self), c.simd_into(self), d.simd_into(self)]
    }
}

/// The rows of lanes `first`, `first + step` and so on, side by side.
///
/// # Safety
///
/// The processor must have AVX-512, and a row must be 128 bits.
#[inline(always)]
unsafe fn four_blocks<'a, R: 'a>(
    row: &impl Fn(usize) -> &'a R,
    first: usize,
    step: usize,
) -> __m512i {
    // SAFETY: the caller's promise.
    unsafe {
        let load = {
            #[inline(always)]
            |block: usize| _mm_loadu_si128(core::ptr::from_ref(row(first + block * step)).cast())
        };
        let rows = _mm512_inserti32x4::<1>(_mm512_castsi128_si512(load(0)), load(1));
        _mm512_inserti32x4::<3>(_mm512_inserti32x4::<2>(rows, load(2)), load(3))
    }
}

impl Isa for Avx512 {
    const FUSED: bool = true;
    const PERMUTE_REGISTERS: [usize; 2] = [2, 3];

    clamp!(at_most, _mm512_min_ps f32x16, _mm512_min_pd f64x8);
    clamp!(at_least, _mm512_max_ps f32x16, _mm512_max_pd f64x8);

    #[inline(always)]
    fn permute<T: Real>(
        self,
        count: usize,
        register: impl Fn(usize) -> u8x64<Self>,
        indices: u8x64<Self>,
    ) -> u8x64<Self> {
        let (a, b, c, indices) =
            (register(0).into(), register(1).into(), register(2).into(), indices.into());
        // SAFETY: `self` proves that the processor has these instructions.
        let entries = unsafe {
            match (T::WIDTH, count) {
                (32, 1) => _mm512_permutexvar_epi32(indices, a),
                (32, _) => _mm512_permutex2var_epi32(a, indices, b),
                (_, 1) => _mm512_permutexvar_epi64(indices, a),
                (_, 2) => _mm512_permutex2var_epi64(a, indices, b),
                _ => {
                    let is_third = _mm512_cmpgt_epi64_mask(indices, _mm512_set1_epi64(15));
                    _mm512_mask_permutexvar_epi64(
                        _mm512_permutex2var_epi64(a, indices, b),
                        is_third,
                        indices,
                        c,
                    )
                }
            }
        };
        entries.simd_into(self)
    }

    #[inline(always)]
    fn transpose_two<'a, T: Real>(self, row: impl Fn(usize) -> &'a [T; 2]) -> [u8x64<Self>; 2] {
        assert!(T::WIDTH == 64);
        // SAFETY: `self` proves that the processor has these instructions. A row is 128 bits.
        let (a, b) = unsafe {
            let (even, odd) = (four_blocks(&row, 0, 2), four_blocks(&row, 1, 2));
            (_mm512_unpacklo_epi64(even, odd), _mm512_unpackhi_epi64(even, odd))
        };
        [a.simd_into(self), b.simd_into(self)]
    }

    #[inline(always)]
    fn transpose<'a, T: Real>(self, row: impl Fn(usize) -> &'a [T; 4]) -> [u8x64<Self>; 4] {
        // SAFETY: `self` proves that the processor has these instructions. Each load reads one
        // whole row: 256 bits of `f64` or 128 of `f32`.
        let [a, b, c, d] = unsafe {
            if T::WIDTH == 64 {
                let load = {
                    #[inline(always)]
                    |lane| {
                        let low = _mm256_loadu_si256(row(lane).as_ptr().cast());
                        let high = _mm256_loadu_si256(row(lane + 2).as_ptr().cast());
                        _mm512_inserti64x4::<1>(_mm512_castsi256_si512(low), high)
                    }
                };
                let (a, b, c, d) = (load(0), load(1), load(4), load(5));
                let (ab02, ab13) = (_mm512_unpacklo_epi64(a, b), _mm512_unpackhi_epi64(a, b));
                let (cd02, cd13) = (_mm512_unpacklo_epi64(c, d), _mm512_unpackhi_epi64(c, d));
                [
                    _mm512_shuffle_i64x2::<0x88>(ab02, cd02),
                    _mm512_shuffle_i64x2::<0x88>(ab13, cd13),
                    _mm512_shuffle_i64x2::<0xdd>(ab02, cd02),
                    _mm512_shuffle_i64x2::<0xdd>(ab13, cd13),
                ]
            } else {
                let load = {
                    #[inline(always)]
                    |lane| four_blocks(&row, lane, 4)
                };
                transpose_blocks!(
                    [load(0), load(1), load(2), load(3)],
                    _mm512_unpacklo_epi32,
                    _mm512_unpackhi_epi32,
                    _mm512_unpacklo_epi64,
                    _mm512_unpackhi_epi64
                )
            }
        };
        [a.simd_into(self), b.simd_into(self), c.simd_into(self), d.simd_into(self)]
    }

    #[inline(always)]
    fn transpose_eight<'a, T: Real>(
        self,
        row: impl Fn(usize) -> &'a [T; 8],
    ) -> [[u8x64<Self>; 4]; 2] {
        assert!(T::WIDTH == 64);
        // SAFETY: `self` proves that the processor has these instructions. A row is 512 bits.
        unsafe {
            let pair = {
                #[inline(always)]
                |lane: usize| {
                    let first = _mm512_loadu_si512(row(lane).as_ptr().cast());
                    let second = _mm512_loadu_si512(row(lane + 1).as_ptr().cast());
                    [_mm512_unpacklo_epi64(first, second), _mm512_unpackhi_epi64(first, second)]
                }
            };
            let deal = {
                #[inline(always)]
                |a, b| (_mm512_shuffle_i64x2::<0x88>(a, b), _mm512_shuffle_i64x2::<0xdd>(a, b))
            };
            let four = {
                #[inline(always)]
                |a, b, c, d| {
                    let (low, high) = (deal(a, b), deal(c, d));
                    let ((c0, c4), (c2, c6)) = (deal(low.0, high.0), deal(low.1, high.1));
                    let bytes = u8x64::simd_from;
                    [bytes(self, c0), bytes(self, c2), bytes(self, c4), bytes(self, c6)]
                }
            };
            let (a, b, c, d) = (pair(0), pair(2), pair(4), pair(6));
            let [c0, c2, c4, c6] = four(a[0], b[0], c[0], d[0]);
            let [c1, c3, c5, c7] = four(a[1], b[1], c[1], d[1]);
            [[c0, c1, c2, c3], [c4, c5, c6, c7]]
        }
    }
}
