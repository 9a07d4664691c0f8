//! Shares a mixture of arguments between a kernel and the rest of its chain, a round at a time.
//!
//! Where either has nearly all of a round, it runs on all, and the few others are picked out and put
//! back. Otherwise the round is sorted into two piles.

use super::lanes::{Isa, Lanes, Vector};
use super::piles::{pick_out, sort};
use super::places::{Places, ROUND};
use super::real::Real;
use super::span::Span;

/// So many arguments show whether a round has many strays.
const SAMPLE: usize = 64;

/// So many vectors of mixed arguments are too few for piles to pay.
const FEW: usize = 12;

/// A kernel's loops, as `driver` describes them, and the rest of its chain. They are pointers so
/// that nothing here is compiled again for each kernel.
#[allow(clippy::type_complexity, reason = "each is written once")]
pub(super) struct Link<T, S> {
    pub(super) sweep: fn(S, &mut Span<T>, Option<&mut [u64]>) -> usize,
    pub(super) survey: fn(S, &[T], &mut [u64]),
    pub(super) one_by_one: fn(S, &mut Span<T>),
    pub(super) rest: fn(S, &mut Span<T>),
    /// Whether the rest is one kernel. A longer one might pass on to a slow kernel what it does not cover.
    pub(super) is_rest_last: bool,
}

impl<T: Real, S: Isa> Link<T, S> {
    /// Does `span`, which is whole vectors, from where a sweep has stopped.
    #[inline(never)]
    pub(super) fn resume(&self, isa: S, span: &mut Span<T>, mut done: usize) {
        isa.vectorize(
            #[inline(always)]
            move || {
                let (length, mut were_few) = (span.len(), false);
                while done < length {
                    let round = &mut span.part(done..length.min(done + ROUND));
                    let strays = if !Self::is_short(round)
                        && (were_few || self.look_few(isa, round.arguments()))
                    {
                        self.few_strays(isa, round)
                    } else {
                        self.many_strays(isa, round)
                    };
                    (done, were_few) = (done + round.len(), Self::are_few(strays, round.len()));
                    if strays == 0 {
                        done += (self.sweep)(isa, &mut span.part(done..length), None);
                    }
                }
            },
        );
    }

    /// Whether to pick out `count` of `length` arguments. That takes about 5 cycles each, where a
    /// sort takes about 10 for a vector, however many lanes it has.
    #[inline(always)]
    fn are_few(count: usize, length: usize) -> bool {
        count * (Vector::<T, S>::LEN + 5) <= 2 * length
    }

    #[inline(always)]
    fn is_short(round: &Span<T>) -> bool {
        round.len() <= FEW * Vector::<T, S>::LEN
    }

    #[inline(always)]
    fn look_few(&self, isa: S, arguments: &[T]) -> bool {
        let (sample, mut strays) = (&arguments[..arguments.len().min(SAMPLE)], [0]);
        (self.survey)(isa, sample, &mut strays);
        Self::are_few(strays[0].count_ones() as usize, sample.len())
    }

    /// Runs the kernel on all of a round, and the rest on its strays. Says how many there were.
    #[inline(always)]
    fn few_strays(&self, isa: S, round: &mut Span<T>) -> usize {
        let mut strays = Places::none(round.len());
        (self.sweep)(isa, round, Some(strays.words()));
        let count = strays.count();
        if count > 0 {
            pick_out(isa, &strays, round, &|pile, _| (self.rest)(isa, pile));
        }
        count
    }

    /// Runs the rest on all of a round if it has nearly all, and otherwise sorts it, unless it is short.
    /// Says how many strays there were.
    #[inline(always)]
    fn many_strays(&self, isa: S, round: &mut Span<T>) -> usize {
        let own = |span: &mut Span<T>| _ = (self.sweep)(isa, span, None);
        let rest = |span: &mut Span<T>| (self.rest)(isa, span);
        let (length, mut strays) = (round.len(), Places::none(round.len()));
        (self.survey)(isa, round.arguments(), strays.words());
        let count = strays.count();
        if count == length {
            rest(round);
        } else if Self::is_short(round) {
            (self.one_by_one)(isa, round);
        } else if self.is_rest_last && Self::are_few(length - count, length) {
            pick_out(isa, &strays.complement(), round, &|pile, all| {
                rest(all);
                own(pile);
            });
        } else {
            sort(isa, &strays, round, &|covered, others| {
                own(covered);
                rest(others);
            });
        }
        count
    }
}
