//! Reads from tables of a few rows.
//!
//! Where a column fits in registers, one or two permutes are the whole lookup. The compiler gathers
//! such columns from the table while it builds the program.

use crate::lanes::{Lanes, MAX_LANES, each_lane};

/// A row for each lane. Indices wrap around if the number of rows is a power of two, and must
/// otherwise be in range.
pub(crate) struct Lookup<V> {
    lanes: V,
    rows: usize,
    /// Only where the columns do not fit in registers.
    indices: [usize; MAX_LANES],
}

impl<V: Lanes> Lookup<V> {
    #[inline(always)]
    pub(crate) fn new(lanes: &V, rows: usize) -> Self {
        let indices = if V::can_permute(rows) {
            [0; _]
        } else {
            each_lane::<V, _>(
                #[inline(always)]
                |lane| lanes.index(lane),
            )
        };
        Self { lanes: *lanes, rows, indices }
    }

    /// Each lane's number in column `column` of `table`.
    #[inline(always)]
    pub(crate) fn column(&self, table: &[V::Real], column: usize) -> V {
        let width = table.len() / self.rows;
        if V::can_permute(self.rows) {
            self.lanes.permute(
                self.rows,
                #[inline(always)]
                |row| table[row * width + column],
            )
        } else {
            self.lanes.gather(
                #[inline(always)]
                |lane| self.row(table, lane)[column],
            )
        }
    }

    /// The same for four columns, from `start` on.
    #[inline(always)]
    pub(crate) fn four_columns(&self, table: &[V::Real], start: usize) -> [V; 4] {
        if V::can_permute(self.rows) {
            return [
                self.column(table, start),
                self.column(table, start + 1),
                self.column(table, start + 2),
                self.column(table, start + 3),
            ];
        }
        self.lanes.transpose(
            #[inline(always)]
            |lane| self.row(table, lane)[start..].first_chunk().expect("within the row"),
        )
    }

    #[inline(always)]
    fn row<'a>(&self, table: &'a [V::Real], lane: usize) -> &'a [V::Real] {
        let width = table.len() / self.rows;
        let wrap = self.rows.next_power_of_two() - 1;
        &table[(self.indices[lane] & wrap) * width..][..width]
    }
}
