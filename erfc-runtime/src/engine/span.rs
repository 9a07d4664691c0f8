//! Arguments, and the room for their results, which may be the same memory.

use core::marker::PhantomData;
use core::ops::Range;
use core::slice::{from_raw_parts, from_raw_parts_mut};

/// Either an input and an output of one length, or one slice that is both.
pub(super) struct Span<'a, T> {
    source: *const T,
    target: *mut T,
    length: usize,
    borrow: PhantomData<&'a mut [T]>,
}

impl<'a, T> Span<'a, T> {
    /// Without an `input`, the arguments are in `output`. A longer input is cut short.
    #[inline(always)]
    pub(super) fn new(input: Option<&'a [T]>, output: &'a mut [T]) -> Self {
        let (target, length) = (output.as_mut_ptr(), output.len());
        let source = input.map_or(target.cast_const(), |input| input[..length].as_ptr());
        Self { source, target, length, borrow: PhantomData }
    }

    #[inline(always)]
    pub(super) fn len(&self) -> usize {
        self.length
    }

    #[inline(always)]
    pub(super) fn arguments(&self) -> &[T] {
        // SAFETY: the memory is borrowed for 'a, and nothing writes to it while `self` is shared.
        unsafe { from_raw_parts(self.source, self.length) }
    }

    #[inline(always)]
    pub(super) fn results(&mut self) -> &mut [T] {
        // SAFETY: the memory is borrowed for 'a, and no arguments are while `self` is.
        unsafe { from_raw_parts_mut(self.target, self.length) }
    }

    #[inline(always)]
    pub(super) fn part(&mut self, places: Range<usize>) -> Span<'_, T> {
        let length = self.arguments()[places.clone()].len();
        // SAFETY: that has checked the places.
        unsafe { self.part_unchecked(places.start, length) }
    }

    /// # Safety
    ///
    /// The `length` places from `start` on must lie within the span.
    #[inline(always)]
    pub(super) unsafe fn part_unchecked(&mut self, start: usize, length: usize) -> Span<'_, T> {
        // SAFETY: both slices reach that far.
        let (source, target) = unsafe { (self.source.add(start), self.target.add(start)) };
        Span { source, target, length, borrow: PhantomData }
    }
}
