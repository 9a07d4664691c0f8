//! A set of places in one round of a slice.

use core::mem::MaybeUninit;

/// Arguments that are handled at a time.
pub(super) const ROUND: usize = 1024;

/// Places that are listed between two tests, of which most would be mispredicted.
const BATCH: usize = 8;

/// Room for a list of places.
pub(super) type Room = [MaybeUninit<u16>; ROUND + BATCH];

/// A bit for each place.
pub(super) struct Places {
    words: [u64; ROUND / 64],
    length: usize,
}

impl Places {
    /// None of `length` places.
    #[inline(always)]
    pub(super) fn none(length: usize) -> Self {
        Self { words: [0; _], length }
    }

    /// The other places.
    #[inline(always)]
    pub(super) fn complement(mut self) -> Self {
        for (number, word) in self.words.iter_mut().enumerate() {
            *word = !*word & first(self.length.saturating_sub(64 * number));
        }
        self
    }

    /// The bits, 64 to a word.
    #[inline(always)]
    pub(super) fn words(&mut self) -> &mut [u64] {
        &mut self.words[..self.length.div_ceil(64)]
    }

    /// The bits of `count` places from `start` on, which must not pass the next multiple of 64.
    #[inline(always)]
    pub(super) fn bits(&self, start: usize, count: usize) -> u64 {
        self.words[start % ROUND / 64] >> (start % 64) & first(count)
    }

    #[inline(always)]
    pub(super) fn count(&self) -> usize {
        self.words.iter().map(|word| word.count_ones() as usize).sum()
    }

    /// The places, in rising order.
    #[inline(always)]
    pub(super) fn list<'a>(&self, room: &'a mut Room) -> &'a [u16] {
        let mut count = 0;
        for (word, &(mut bits)) in self.words[..self.length.div_ceil(64)].iter().enumerate() {
            let end = count + bits.count_ones() as usize;
            loop {
                for place in &mut room[count..count + BATCH] {
                    let number = (64 * word + bits.trailing_zeros() as usize) as u16;
                    // SAFETY: it is a reference. A plain write would be vectorised, which is slower.
                    unsafe { place.as_mut_ptr().write_volatile(number) };
                    bits &= bits.wrapping_sub(1);
                }
                count += BATCH;
                if count >= end {
                    break;
                }
            }
            count = end;
        }
        // SAFETY: the batches leave no gap below `count`.
        unsafe { core::slice::from_raw_parts(room.as_ptr().cast(), count) }
    }
}

/// The bits of a word's first `count` places, or of all 64.
#[inline(always)]
fn first(count: usize) -> u64 {
    !u64::MAX.unbounded_shl(count as u32)
}
