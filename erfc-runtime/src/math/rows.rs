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

impl<V: Lanes, R: Table> Place<V, R> {
    /// The place of `x`. Outside the table, that is a grid's nearest end, or else any place.
    #[inline(always)]
    pub(crate) fn of(x: V) -> Self {
        let Rows { partition, lo, .. } = R::rows::<V::Real>();
        let bits = match partition {
            Partition::Grid(_) => return Self::in_grid(x.at_least(x.splat(lo))),
            Partition::Binade(bits) => bits,
        };
        let shift = V::Real::FRACTION - bits;
        let row = x.add_bits(x.pattern(lo.pattern().wrapping_neg())).shr_bits(shift);
        let center = x.truncate(bits).or_bits(x.pattern(1 << (shift - 1)));
        Self::new(row.limit_index(Self::last_row()), x - center)
    }

    /// The place of |x| in a grid that starts at zero.
    #[inline(always)]
    pub(crate) fn of_magnitude(x: V) -> Self {
        assert!(R::rows::<V::Real>().lo == 0f32.into());
        Self::in_grid(x.abs())
    }

    /// `x` is NaN, or no less than the grid's start.
    #[inline(always)]
    fn in_grid(x: V) -> Self {
        let Rows { partition: Partition::Grid(bits), lo, hi, .. } = R::rows::<V::Real>() else {
            unreachable!("the table is a grid")
        };
        let rounder = V::Real::rounder(bits) - lo;
        let (first, last) = ((lo + rounder).pattern(), (hi + rounder).pattern());
        assert!(first as u16 == 0 && last - first == Self::last_row().into());
        // Even NaN now lies in `lo..=hi`, and addition is monotonic.
        let x = x.at_most(x.splat(hi));
        let row = x + x.splat(rounder);
        Self::new(row, x - (row - x.splat(rounder)))
    }

    /// Like the others here, this check is on constants, and the compiler decides it.
    #[inline(always)]
    fn last_row() -> u16 {
        let Rows { width, data, .. } = R::rows::<V::Real>();
        assert!(matches!(width, 4 | 8) && (width..=1 << 16).contains(&data.len()));
        (data.len() / width - 1) as u16
    }

    /// `row` is at most `last_row`.
    #[inline(always)]
    fn new(row: V, offset: V) -> Self {
        Self { row: row.shl_bits(R::rows::<V::Real>().width.ilog2()), offset, table: PhantomData }
    }

    /// The table's function here.
    #[inline(always)]
    pub(crate) fn value(&self) -> Sum<V> {
        let Rows { width, data, .. } = R::rows::<V::Real>();
        // SAFETY: each index is the start of a row, which is `width` numbers long.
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
            |j| if j < 3 { first[j + 1] } else { last[j - 3] },
        );
        let constant_error = last[3].shl_bits(V::Real::WIDTH / 2);
        Sum { head: first[0], tail: slope.mul_add(self.offset, constant_error) }
    }
}
