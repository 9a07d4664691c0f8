//! Arithmetic and table reads for x86. Plain loads and shuffles beat the gather instructions.

#[cfg(target_arch = "x86")]
use core::arch::x86::*;
#[cfg(target_arch = "x86_64")]
use core::arch::x86_64::*;

use core::mem::MaybeUninit;

use fearless_simd::{
    Avx2, Avx512, Sse2, f32x8, f32x16, f64x4, f64x8, prelude::*, u8x32, u8x64, u32x8,
};

use super::isa::{Isa, load, write};
use crate::engine::real::Real;

/// Transposes four vectors of `f32` as 4 × 4 matrices, one in each 128-bit block.
macro_rules! transpose_blocks {
    ($rows:expr, $low32:ident, $high32:ident, $low64:ident, $high64:ident) => {{
        let [a, b, c, d] = $rows;
        // SAFETY: the method's token proves that the processor has these instructions.
        unsafe {
            let (ab01, ab23) = ($low32(a, b), $high32(a, b));
            let (cd01, cd23) = ($low32(c, d), $high32(c, d));
            [$low64(ab01, cd01), $high64(ab01, cd01), $low64(ab23, cd23), $high64(ab23, cd23)]
        }
    }};
}

/// x86 defines its minimum and maximum just as `at_most` and `at_least` are defined.
macro_rules! clamp {
    ($name:ident, $($intrinsics:tt)*) => {
        #[inline(always)]
        fn $name<T: Real>(self, x: T::Wide<Self>, limit: T::Wide<Self>) -> T::Wide<Self> {
            by_width!(self, $($intrinsics)*, x, limit)
        }
    };
}

/// The fused operation of a set that has one.
macro_rules! fused {
    ($($intrinsics:tt)*) => {
        #[inline(always)]
        fn mul_add<T: Real>(self, [a, b, c]: [T::Wide<Self>; 3]) -> T::Wide<Self> {
            by_width!(self, $($intrinsics)*, a, b, c)
        }
    };
}

#[cfg(target_feature = "fma")]
use fearless_simd::{f32x4, f64x2};

/// A target may have FMA without the rest of x86-64-v3.
impl Isa for Sse2 {
    const FUSED: bool = cfg!(target_feature = "fma");

    #[cfg(target_feature = "fma")]
    fused!(_mm_fmadd_ps f32x4, _mm_fmadd_pd f64x2);
}

/// The bits of a row of 128, 256 or 512 bits.
#[inline(always)]
fn bits<Vector: Plain, T: Real, const N: usize>(row: &[T; N]) -> Vector {
    assert!(size_of::<Vector>() == size_of::<[T; N]>());
    // SAFETY: the read is of the row's own bytes, and any bits are a vector.
    unsafe { row.as_ptr().cast::<Vector>().read_unaligned() }
}

/// A vector of integers.
trait Plain: Copy {}

impl Plain for __m128i {}
impl Plain for __m256i {}
impl Plain for __m512i {}

/// The 128-bit rows of two lanes, side by side.
#[inline(always)]
fn two_blocks<T: Real, const N: usize>(_: Avx2, low: &[T; N], high: &[T; N]) -> __m256i {
    let (low, high) = (bits(low), bits(high));
    // SAFETY: the token proves that the processor has this instruction.
    unsafe { _mm256_set_m128i(high, low) }
}

/// The 128-bit rows of lanes `first`, `first + step` and so on, side by side.
#[inline(always)]
fn four_blocks<'a, T: Real, const N: usize>(
    _: Avx512,
    row: &impl Fn(usize) -> &'a [T; N],
    first: usize,
    step: usize,
) -> __m512i {
    let (a, b) = (bits(row(first)), bits(row(first + step)));
    let (c, d) = (bits(row(first + 2 * step)), bits(row(first + 3 * step)));
    // SAFETY: the token proves that the processor has these instructions.
    unsafe {
        let rows = _mm512_inserti32x4::<1>(_mm512_castsi128_si512(a), b);
        _mm512_inserti32x4::<3>(_mm512_inserti32x4::<2>(rows, c), d)
    }
}

/// For each set of chosen lanes, a four-bit digit for each 32 bits of a vector.
struct Shuffles<const SETS: usize> {
    /// Where packing takes them from.
    sources: [u32; SETS],
    /// Where they are among the chosen lanes, plus 8, or else among the others.
    ranks: [u32; SETS],
}

impl<const SETS: usize> Shuffles<SETS> {
    const ALL: &Self = &{
        let (mut all, mut set) = (Self { sources: [0; _], ranks: [0; _] }, 0);
        while set < SETS {
            let (mut counts, mut word) = ([0; 2], 0);
            while word < 8 {
                let chosen = set >> (word * SETS.ilog2() / 8) & 1;
                all.sources[set] |= (word * chosen as u32) << (4 * counts[1] % 32);
                all.ranks[set] |= (counts[chosen] + 8 * chosen as u32) << (4 * word);
                (counts[chosen], word) = (counts[chosen] + 1, word + 1);
            }
            set += 1;
        }
        all
    };
}

/// Each digit in the low bits of its own lane.
#[inline(always)]
fn digits(isa: Avx2, digits: u32) -> u32x8<Avx2> {
    u32x8::splat(isa, digits) >> u32x8::simd_from(isa, [0, 4, 8, 12, 16, 20, 24, 28])
}

/// `x`, 32 bits at a time, at the low three bits of `indices`.
#[inline(always)]
fn shuffle<T: Real>(_: Avx2, x: T::Wide<Avx2>, indices: u32x8<Avx2>) -> __m256 {
    let x = x.bitcast::<f32x8<Avx2>>().into();
    // SAFETY: the token proves that the processor has this instruction.
    unsafe { _mm256_permutevar8x32_ps(x, indices.into()) }
}

impl Isa for Avx2 {
    const FUSED: bool = true;
    const PERMUTE_REGISTERS: [usize; 2] = [2, 0];

    fused!(_mm256_fmadd_ps f32x8, _mm256_fmadd_pd f64x4);
    clamp!(at_most, _mm256_min_ps f32x8, _mm256_min_pd f64x4);
    clamp!(at_least, _mm256_max_ps f32x8, _mm256_max_pd f64x4);

    /// `compress` starts from a mask, and making one of the bits would double the time.
    #[inline(always)]
    fn pack<T: Real>(self, x: T::Wide<Self>, bits: u64, pile: &mut [MaybeUninit<T>]) {
        let sources: &[u32] = if T::WIDTH == 32 {
            &Shuffles::<256>::ALL.sources
        } else {
            &Shuffles::<16>::ALL.sources
        };
        let packed = shuffle::<T>(self, x, digits(self, sources[bits as usize % sources.len()]));
        write::<T, Self>(f32x8::simd_from(self, packed).bitcast(), pile);
    }

    #[inline(always)]
    fn unpack<T: Real>(self, bits: u64, yes: &[T], no: &[T]) -> T::Wide<Self> {
        let ranks: &[u32] =
            if T::WIDTH == 32 { &Shuffles::<256>::ALL.ranks } else { &Shuffles::<16>::ALL.ranks };
        let ranks = digits(self, ranks[bits as usize % ranks.len()]);
        let (yes, no) =
            (shuffle::<T>(self, load(self, yes), ranks), shuffle::<T>(self, load(self, no), ranks));
        let chosen = (ranks << 28).bitcast::<f32x8<Self>>().into();
        // SAFETY: `self` proves that the processor has this instruction.
        f32x8::simd_from(self, unsafe { _mm256_blendv_ps(no, yes, chosen) }).bitcast()
    }

    #[inline(always)]
    fn permute<T: Real>(
        self,
        count: usize,
        register: impl Fn(usize) -> u8x32<Self>,
        indices: u8x32<Self>,
    ) -> u8x32<Self> {
        let (low, high, indices) = (register(0).into(), register(1).into(), indices.into());
        // SAFETY: `self` proves that the processor has these instructions.
        let entries = unsafe {
            let low = _mm256_permutevar8x32_epi32(low, indices);
            if count == 1 {
                low
            } else {
                _mm256_castps_si256(_mm256_blendv_ps(
                    _mm256_castsi256_ps(low),
                    _mm256_castsi256_ps(_mm256_permutevar8x32_epi32(high, indices)),
                    _mm256_castsi256_ps(_mm256_slli_epi32::<28>(indices)),
                ))
            }
        };
        entries.simd_into(self)
    }

    #[inline(always)]
    fn transpose_two<'a, T: Real>(self, row: impl Fn(usize) -> &'a [T; 2]) -> [u8x32<Self>; 2] {
        let (even, odd) = (two_blocks(self, row(0), row(2)), two_blocks(self, row(1), row(3)));
        // SAFETY: `self` proves that the processor has these instructions.
        let (a, b) =
            unsafe { (_mm256_unpacklo_epi64(even, odd), _mm256_unpackhi_epi64(even, odd)) };
        [a.simd_into(self), b.simd_into(self)]
    }

    #[inline(always)]
    fn transpose<'a, T: Real>(self, row: impl Fn(usize) -> &'a [T; 4]) -> [u8x32<Self>; 4] {
        let [a, b, c, d] = if const { T::WIDTH == 64 } {
            let (a, b, c, d) = (bits(row(0)), bits(row(1)), bits(row(2)), bits(row(3)));
            // SAFETY: `self` proves that the processor has these instructions.
            unsafe {
                let (ab02, ab13) = (_mm256_unpacklo_epi64(a, b), _mm256_unpackhi_epi64(a, b));
                let (cd02, cd13) = (_mm256_unpacklo_epi64(c, d), _mm256_unpackhi_epi64(c, d));
                [
                    _mm256_permute2x128_si256::<0x20>(ab02, cd02),
                    _mm256_permute2x128_si256::<0x20>(ab13, cd13),
                    _mm256_permute2x128_si256::<0x31>(ab02, cd02),
                    _mm256_permute2x128_si256::<0x31>(ab13, cd13),
                ]
            }
        } else {
            let load = {
                #[inline(always)]
                |lane| two_blocks(self, row(lane), row(lane + 4))
            };
            transpose_blocks!(
                [load(0), load(1), load(2), load(3)],
                _mm256_unpacklo_epi32,
                _mm256_unpackhi_epi32,
                _mm256_unpacklo_epi64,
                _mm256_unpackhi_epi64
            )
        };
        [a.simd_into(self), b.simd_into(self), c.simd_into(self), d.simd_into(self)]
    }
}

impl Isa for Avx512 {
    const FUSED: bool = true;
    const PERMUTE_REGISTERS: [usize; 2] = [2, 3];

    fused!(_mm512_fmadd_ps f32x16, _mm512_fmadd_pd f64x8);
    clamp!(at_most, _mm512_min_ps f32x16, _mm512_min_pd f64x8);
    clamp!(at_least, _mm512_max_ps f32x16, _mm512_max_pd f64x8);

    /// These merge, because on AMD processors the zeroing instructions wait for their old result.
    #[inline(always)]
    fn pack<T: Real>(self, x: T::Wide<Self>, bits: u64, pile: &mut [MaybeUninit<T>]) {
        write::<T, Self>(x.compress_merge(SimdMask::from_bitmask(self, bits), x), pile);
    }

    #[inline(always)]
    fn unpack<T: Real>(self, bits: u64, yes: &[T], no: &[T]) -> T::Wide<Self> {
        let (yes, no) = (load::<T, Self>(self, yes), load::<T, Self>(self, no));
        let no = no.expand_merge(SimdMask::from_bitmask(self, !bits), no);
        yes.expand_merge(SimdMask::from_bitmask(self, bits), no)
    }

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
        let (even, odd) = (four_blocks(self, &row, 0, 2), four_blocks(self, &row, 1, 2));
        // SAFETY: `self` proves that the processor has these instructions.
        let (a, b) =
            unsafe { (_mm512_unpacklo_epi64(even, odd), _mm512_unpackhi_epi64(even, odd)) };
        [a.simd_into(self), b.simd_into(self)]
    }

    #[inline(always)]
    fn transpose<'a, T: Real>(self, row: impl Fn(usize) -> &'a [T; 4]) -> [u8x64<Self>; 4] {
        let [a, b, c, d] = if const { T::WIDTH == 64 } {
            let load = {
                #[inline(always)]
                |lane| {
                    let (low, high) = (bits(row(lane)), bits(row(lane + 2)));
                    // SAFETY: `self` proves that the processor has these instructions.
                    unsafe { _mm512_inserti64x4::<1>(_mm512_castsi256_si512(low), high) }
                }
            };
            let (a, b, c, d) = (load(0), load(1), load(4), load(5));
            // SAFETY: `self` proves that the processor has these instructions.
            unsafe {
                let (ab02, ab13) = (_mm512_unpacklo_epi64(a, b), _mm512_unpackhi_epi64(a, b));
                let (cd02, cd13) = (_mm512_unpacklo_epi64(c, d), _mm512_unpackhi_epi64(c, d));
                [
                    _mm512_shuffle_i64x2::<0x88>(ab02, cd02),
                    _mm512_shuffle_i64x2::<0x88>(ab13, cd13),
                    _mm512_shuffle_i64x2::<0xdd>(ab02, cd02),
                    _mm512_shuffle_i64x2::<0xdd>(ab13, cd13),
                ]
            }
        } else {
            let load = {
                #[inline(always)]
                |lane| four_blocks(self, &row, lane, 4)
            };
            transpose_blocks!(
                [load(0), load(1), load(2), load(3)],
                _mm512_unpacklo_epi32,
                _mm512_unpackhi_epi32,
                _mm512_unpacklo_epi64,
                _mm512_unpackhi_epi64
            )
        };
        [a.simd_into(self), b.simd_into(self), c.simd_into(self), d.simd_into(self)]
    }

    #[inline(always)]
    fn transpose_eight<'a, T: Real>(
        self,
        row: impl Fn(usize) -> &'a [T; 8],
    ) -> [[u8x64<Self>; 4]; 2] {
        let pair = {
            #[inline(always)]
            |lane: usize| {
                let (a, b) = (bits(row(lane)), bits(row(lane + 1)));
                // SAFETY: `self` proves that the processor has these instructions.
                unsafe { [_mm512_unpacklo_epi64(a, b), _mm512_unpackhi_epi64(a, b)] }
            }
        };
        let deal = {
            #[inline(always)]
            // SAFETY: `self` proves that the processor has these instructions.
            |a, b| unsafe {
                (_mm512_shuffle_i64x2::<0x88>(a, b), _mm512_shuffle_i64x2::<0xdd>(a, b))
            }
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
