//! Fine tables: many short pieces of low degree, with each piece's coefficients side by side.

use core::marker::PhantomData;

use super::polynomial;
use super::wide::Sum;
use crate::lanes::Lanes;
use crate::real::Real;

/// Partitions whose pieces and centres can be read off a float's bits.
#[derive(Clone, Copy)]
pub(crate) enum Partition {
    /// A piece around each multiple of 2^-bits.
    Grid(u32),
    /// A piece for each exponent and each value of so many leading bits of the fraction.
    Binade(u32),
}

/// A generated table on `lo..=hi`. A row holds the coefficients in rising order, and the low half
/// of the last one doubles as the high half of the constant term's rounding error.
pub(crate) struct Rows<T: 'static> {
    pub(crate) partition: Partition,
    pub(crate) lo: T,
    pub(crate) hi: T,
    /// 4 or 8.
    pub(crate) width: usize,
    pub(crate) data: &'static [T],
}

/// Names one fine table for both float types.
pub(crate) trait Table {
    fn rows<T: Real>() -> Rows<T>;
}

/// Where arguments lie in the table `R`.
pub(crate) struct Place<V, R> {
    /// Always the index of a row's first number in `R`.
    row: V,
    /// The argument less the row's centre. Exact: it needs no more bits than the argument has.
    pub(crate) offset: V,
    table: PhantomData<R>,
}

impl<V: Copy, R> Copy for Place<V, R> {}

impl<V: Copy, R> Clone for Place<V, R> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<V: Lanes, R: Table> Place<V, R> {
    /// The place of the table's nearest point to `x`.
    #[inline(always)]
    pub(crate) fn of(x: V) -> Self {
        Self::not_below(x.at_least(x.splat(R::rows().lo)))
    }

    /// The same for |x|, in a table that starts at zero.
    #[inline(always)]
    pub(crate) fn of_magnitude(x: V) -> Self {
        assert!(R::rows::<V::Real>().lo == 0f32.into());
        Self::not_below(x.abs())
    }

    #[inline(always)]
    fn not_below(x: V) -> Self {
        let Rows {
            partition,
            lo,
            hi,
            width,
            data,
        } = R::rows::<V::Real>();
        let (row, offset, last_row) = match partition {
            Partition::Grid(bits) => {
                let rounder = V::Real::rounder(bits) - lo;
                let x = x.at_most(x.splat(hi));
                let row = x + x.splat(rounder);
                let first = (lo + rounder).pattern();
                assert!(first as u16 == 0);
                let last_row = (hi + rounder).pattern() - first;
                (row, x - (row - x.splat(rounder)), last_row)
            }
            Partition::Binade(bits) => {
                let (shift, last) = (V::Real::FRACTION - bits, hi.pattern() - 1);
                let x = x.at_most(x.pattern(last));
                let row = x
                    .add_bits(x.pattern(lo.pattern().wrapping_neg()))
                    .shr_bits(shift);
                let center = x.truncate(bits).or_bits(x.pattern(1 << (shift - 1)));
                (row, x - center, (last - lo.pattern()) >> shift)
            }
        };
        // `x` is now in `lo..=hi`, even if it was NaN, so the row is at most `last_row`.
        // The compiler decides these checks.
        assert!(
            data.len() <= 1 << 16
                && matches!(width, 4 | 8)
                && last_row < (data.len() / width) as u64
        );
        Self {
            row: row.shl_bits(width.ilog2()),
            offset,
            table: PhantomData,
        }
    }

    /// The table's function here.
    #[inline(always)]
    pub(crate) fn value(&self) -> Sum<V> {
        let Rows { width, data, .. } = R::rows::<V::Real>();
        // SAFETY: `not_below` made each index the start of a row, which is `width` numbers long.
        let [first, last] = unsafe {
            let row = {
                #[inline(always)]
                |lane| data.as_ptr().add(self.row.index(lane))
            };
            if width == 4 {
                [self.row.transpose(
                    #[inline(always)]
                    |lane| &*row(lane).cast(),
                ); 2]
            } else {
                self.row.transpose_eight(
                    #[inline(always)]
                    |lane| &*row(lane).cast(),
                )
            }
        };
        let slope = polynomial::evaluate(
            self.offset,
            width - 1,
            #[inline(always)]
            |j| {
                if j < 3 { first[j + 1] } else { last[j - 3] }
            },
        );
        let constant_error = last[3].shl_bits(V::Real::WIDTH / 2);
        Sum {
            head: first[0],
            tail: slope.mul_add(self.offset, constant_error),
        }
    }
}
