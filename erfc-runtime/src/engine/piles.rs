//! Moves some of a round's arguments to a pile, so that a kernel runs on full vectors of its own.

use core::mem::MaybeUninit;
use core::slice::{from_raw_parts, from_raw_parts_mut};

use super::lanes::{Isa, Lanes, MAX_LANES, Vector};
use super::places::{Places, ROUND};
use super::real::Real;
use super::span::Span;

/// Room for a round in two piles. It starts on a cache line, so that no vector straddles two.
#[repr(align(64))]
struct Room<T>([MaybeUninit<T>; ROUND + 3 * MAX_LANES]);

/// Turns the arguments of two spans into results.
pub(super) type Work<'a, T> = &'a dyn Fn(&mut Span<T>, &mut Span<T>);

/// Piles up the arguments at some `places`, lets `work` have the pile and `span`, and puts the
/// pile's numbers at those places of `span`.
#[inline(never)]
pub(super) fn pick_out<T: Real, S: Isa>(
    isa: S,
    places: &Places,
    span: &mut Span<T>,
    work: Work<T>,
) {
    isa.vectorize(
        #[inline(always)]
        move || {
            let (mut list, mut room) =
                ([MaybeUninit::uninit(); _], Room([MaybeUninit::uninit(); _]));
            let (places, arguments) = (places.list(&mut list), span.arguments());
            for (x, &place) in room.0.iter_mut().zip(places) {
                x.write(arguments[usize::from(place)]);
            }
            // SAFETY: a number has been written for each place.
            let pile = unsafe { padded::<T, S>(&mut room.0, places.len()) };
            work(&mut Span::new(None, pile), span);
            let results = span.results();
            for (&y, &place) in pile.iter().zip(places) {
                results[usize::from(place)] = y;
            }
        },
    );
}

/// Sorts the arguments into two piles, of which the second has those at the places `second`, lets
/// `work` have them, and merges them into `span`.
#[inline(never)]
pub(super) fn sort<T: Real, S: Isa>(isa: S, second: &Places, span: &mut Span<T>, work: Work<T>) {
    isa.vectorize(
        #[inline(always)]
        move || {
            let (lanes, length) = (Vector::<T, S>::LEN, span.len());
            let bits = |at: usize| second.bits(at, lanes);
            let mut room = Room::<T>([MaybeUninit::uninit(); _]);
            let count = length - second.count();
            // Each pile has room for its count and a vector more.
            let (low, high) = room.0.split_at_mut(count.next_multiple_of(lanes) + lanes);

            let mut moved = 0;
            for (vector, x) in span.arguments().chunks_exact(lanes).enumerate() {
                let (x, at) = (Vector::<T, S>::load(isa, x), vector * lanes);
                let (to_low, to_high) = (at - moved..at - moved + lanes, moved..moved + lanes);
                // SAFETY: the pile has not passed its count.
                x.pack(!bits(at), unsafe { low.get_unchecked_mut(to_low) });
                // SAFETY: nor has this one.
                x.pack(bits(at), unsafe { high.get_unchecked_mut(to_high) });
                moved += bits(at).count_ones() as usize;
            }

            // SAFETY: each pile has been written up to its count.
            let piles =
                unsafe { (padded::<T, S>(low, count), padded::<T, S>(high, length - count)) };
            work(&mut Span::new(None, piles.0), &mut Span::new(None, piles.1));

            let (low, high, mut moved) = (low.as_ptr().cast::<T>(), high.as_ptr().cast::<T>(), 0);
            for (vector, y) in span.results().chunks_exact_mut(lanes).enumerate() {
                let at = vector * lanes;
                // SAFETY: each pile has been written for a vector past its count.
                let (low, high) = unsafe {
                    (
                        from_raw_parts(low.add(at - moved), lanes),
                        from_raw_parts(high.add(moved), lanes),
                    )
                };
                Vector::<T, S>::unpack(isa, bits(at), high, low).store(y);
                moved += bits(at).count_ones() as usize;
            }
        },
    );
}

/// The first `count` of `room` as whole vectors. The first number is repeated for a vector after them.
///
/// # Safety
///
/// Those must have been written.
#[inline(always)]
unsafe fn padded<T: Real, S: Isa>(room: &mut [MaybeUninit<T>], count: usize) -> &mut [T] {
    let lanes = Vector::<T, S>::LEN;
    let first = if count > 0 { room[0] } else { MaybeUninit::new(0f32.into()) };
    room[count..count + lanes].fill(first);
    // SAFETY: the caller has written the first `count`, and the others were just written.
    unsafe { from_raw_parts_mut(room.as_mut_ptr().cast(), count.next_multiple_of(lanes)) }
}
