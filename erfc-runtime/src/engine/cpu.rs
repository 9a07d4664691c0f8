//! Which x86 instruction sets may be used: detected once with `std`, fixed by the target without.

use core::sync::atomic::{AtomicU8, Ordering::Relaxed};

use fearless_simd::{Avx2, Avx512, Level};

const UNKNOWN: u8 = 0;
const SSE2: u8 = 1;
const AVX2: u8 = 2;
const AVX512: u8 = 3;

/// Whether a set can be chosen at all. Callers ask first, so that no kernel is compiled for nothing.
pub(crate) const MAY_HAVE_AVX2: bool = cfg!(any(feature = "std", target_feature = "avx2"));
pub(crate) const MAY_HAVE_AVX512: bool = cfg!(any(feature = "std", target_feature = "avx512f"));

/// Never above what the processor has. Reading it is cheaper than asking [`Level`] on every call.
static RANK: AtomicU8 = AtomicU8::new(UNKNOWN);

#[inline(always)]
fn supported() -> u8 {
    let level = Level::try_detect().unwrap_or(Level::baseline());
    SSE2 + u8::from(level.as_avx2().is_some()) + u8::from(level.as_avx512().is_some())
}

#[inline(always)]
fn known_rank() -> u8 {
    if cfg!(feature = "std") { RANK.load(Relaxed) } else { supported() }
}

#[inline(always)]
fn rank() -> u8 {
    #[cold]
    fn detect() -> u8 {
        RANK.store(supported(), Relaxed);
        supported()
    }
    match known_rank() {
        UNKNOWN => detect(),
        rank => rank,
    }
}

/// AVX2 with FMA, if an earlier call has already found it.
#[inline(always)]
pub(crate) fn known_avx2() -> Option<Avx2> {
    // SAFETY: the rank is never above what the processor has.
    (known_rank() >= AVX2).then(|| unsafe { Avx2::assume_supported() })
}

#[inline(always)]
pub(crate) fn avx2() -> Option<Avx2> {
    // SAFETY: as above.
    (rank() >= AVX2).then(|| unsafe { Avx2::assume_supported() })
}

#[inline(always)]
pub(crate) fn avx512() -> Option<Avx512> {
    // SAFETY: as above.
    (rank() >= AVX512).then(|| unsafe { Avx512::assume_supported() })
}

/// Holds the whole process to vectors of `bits` bits: 128 (SSE2, without FMA), 256 or 512.
/// Returns false, and changes nothing, if the processor has none of that width.
#[cfg(feature = "std")]
pub fn hold_vector_width(bits: u32) -> bool {
    let rank = match bits {
        128 => SSE2,
        256 => AVX2,
        512 => AVX512,
        _ => return false,
    };
    let possible = rank <= supported();
    if possible {
        RANK.store(rank, Relaxed);
    }
    possible
}
