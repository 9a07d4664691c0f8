//! Table reads for AVX2 and AVX-512. Plain loads and shuffles beat the gather instructions.

#[cfg(target_arch = "x86")]
use core::arch::x86::*;
#[cfg(target_arch = "x86_64")]
use core::arch::x86_64::*;

use fearless_simd::{Avx2, Avx512, prelude::*, u8x32, u8x64};

use super::Isa;
use crate::real::Real;

/// Transposes four vectors of `f32` as 4 × 4 matrices, one in each 128-bit block.
macro_rules! transpose_blocks {
    ($rows:expr, $low32:ident, $high32:ident, $low64:ident, $high64:ident) => {{
        let [a, b, c, d] = $rows;
        let (ab01, ab23) = ($low32(a, b), $high32(a, b));
        let (cd01, cd23) = ($low32(c, d), $high32(c, d));
        [
            $low64(ab01, cd01),
            $high64(ab01, cd01),
            $low64(ab23, cd23),
            $high64(ab23, cd23),
        ]
    }};
}

/// One register of `column` from entry `start` on, filled up with zeros.
#[inline(always)]
fn register<T: Real, S: Isa>(isa: S, column: &[T], start: usize) -> S::u8s {
    let mut entries = <T::Wide<S>>::splat(isa, T::from(0f32));
    let count = (column.len() - start).min(<T::Wide<S>>::LEN);
    entries.as_mut_slice()[..count].copy_from_slice(&column[start..start + count]);
    entries.bitcast()
}

impl Isa for Avx2 {
    const FUSED: bool = true;

    #[inline(always)]
    fn permute<T: Real>(self, column: &[T], indices: u8x32<Self>) -> Option<u8x32<Self>> {
        if T::WIDTH != 32 || !(9..=16).contains(&column.len()) {
            return None;
        }
        let indices = indices.into();
        let (low, high) = (register(self, column, 0), register(self, column, 8));
        // SAFETY: `self` proves that the processor has these instructions.
        let entries = unsafe {
            _mm256_castps_si256(_mm256_blendv_ps(
                _mm256_castsi256_ps(_mm256_permutevar8x32_epi32(low.into(), indices)),
                _mm256_castsi256_ps(_mm256_permutevar8x32_epi32(high.into(), indices)),
                _mm256_castsi256_ps(_mm256_slli_epi32::<28>(indices)),
            ))
        };
        Some(entries.simd_into(self))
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
        [
            a.simd_into(self),
            b.simd_into(self),
            c.simd_into(self),
            d.simd_into(self),
        ]
    }
}

impl Isa for Avx512 {
    const FUSED: bool = true;

    #[inline(always)]
    fn permute<T: Real>(self, column: &[T], indices: u8x64<Self>) -> Option<u8x64<Self>> {
        let lanes = <T::Wide<Self>>::LEN;
        let indices = indices.into();
        let part = {
            #[inline(always)]
            |number: usize| __m512i::from(register(self, column, number * lanes))
        };
        // SAFETY: `self` proves that the processor has these instructions.
        let entries = unsafe {
            match (T::WIDTH, column.len().div_ceil(lanes)) {
                (32, 1) => _mm512_permutexvar_epi32(indices, part(0)),
                (32, 2) => _mm512_permutex2var_epi32(part(0), indices, part(1)),
                (64, 1) => _mm512_permutexvar_epi64(indices, part(0)),
                (64, 2) => _mm512_permutex2var_epi64(part(0), indices, part(1)),
                (64, 3) => _mm512_mask_permutexvar_epi64(
                    _mm512_permutex2var_epi64(part(0), indices, part(1)),
                    _mm512_test_epi64_mask(indices, _mm512_set1_epi64(16)),
                    indices,
                    part(2),
                ),
                _ => return None,
            }
        };
        Some(entries.simd_into(self))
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
                    |lane: usize| {
                        let mut rows =
                            _mm512_castsi128_si512(_mm_loadu_si128(row(lane).as_ptr().cast()));
                        rows = _mm512_inserti32x4::<1>(
                            rows,
                            _mm_loadu_si128(row(lane + 4).as_ptr().cast()),
                        );
                        rows = _mm512_inserti32x4::<2>(
                            rows,
                            _mm_loadu_si128(row(lane + 8).as_ptr().cast()),
                        );
                        _mm512_inserti32x4::<3>(
                            rows,
                            _mm_loadu_si128(row(lane + 12).as_ptr().cast()),
                        )
                    }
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
        [
            a.simd_into(self),
            b.simd_into(self),
            c.simd_into(self),
            d.simd_into(self),
        ]
    }
}
