//! Reads from short lists that repeat, such as the powers 2^(n/16).
//!
//! Where a list fits in registers, one or two permutes are the whole lookup.

use super::lanes::{Lanes, MAX_LANES, each_lane};

/// An index for each lane, in lists whose length is a power of two. Indices wrap around.
pub struct Lookup<V> {
    lanes: V,
    length: usize,
    /// Only where the lists do not fit in registers.
    indices: [usize; MAX_LANES],
}

impl<V: Lanes> Lookup<V> {
    /// The indices in the low bits of `lanes`, for lists of `length` numbers.
    #[inline(always)]
    pub fn new(lanes: &V, length: usize) -> Self {
        let indices = if V::TRACED || length <= V::PERMUTES {
            [0; _]
        } else {
            each_lane::<V, _>(
                #[inline(always)]
                |lane| lanes.index(lane),
            )
        };
        Self { lanes: *lanes, length, indices }
    }

    /// Each lane's number in `list`.
    ///
    /// # Panics
    ///
    /// If the list is shorter than was said.
    #[inline(always)]
    pub fn read(&self, list: &[V::Real]) -> V {
        let (list, wrap) = (&list[..self.length], self.length - 1);
        if V::TRACED {
            self.lanes.and_bits(self.lanes.pattern(wrap as u64)).permute(self.length, |at| list[at])
        } else if self.length <= V::PERMUTES {
            // A list of less than a register repeats to fill it.
            self.lanes.permute(
                self.length.max(V::LEN),
                #[inline(always)]
                |index| list[index & wrap],
            )
        } else {
            self.lanes.gather(
                #[inline(always)]
                |lane| list[self.indices[lane] & wrap],
            )
        }
    }
}
