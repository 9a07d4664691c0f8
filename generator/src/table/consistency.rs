//! What the fields of a table have to agree on.

use crate::error::{Result, fail};
use crate::fit::piece::Piece;
use crate::options::{ConstantTerm, Measure};
use crate::table::{Constant, Table, constants};

impl Table {
    /// The low part of the constant term that code reads out of a top coefficient.
    fn packed_low(&self, top: f64) -> f64 {
        self.float_type.decode(self.float_type.encode(top) << (self.float_type.width() / 2))
    }

    /// Refuses a table that contradicts itself, from which wrong code would be emitted.
    pub(crate) fn validate(&self) -> Result<()> {
        let refuse = |fault: &str| fail!(Syntax, "{fault}; correct the table, or fit it again");
        let holds = |x: &f64| self.float_type.holds(*x);
        if self.pieces.is_empty() != self.expression.is_none() {
            return refuse("the table needs both an expression and pieces, or neither");
        } else if self.weight.is_some() != (self.measure == Measure::Weighted) {
            return refuse("the table needs both a weight and a weighted measure, or neither");
        } else if self.format < self.least_format() {
            return refuse("a table with a denominator, low parts or exact_at needs format 2");
        }
        let widths = |piece: &Piece| piece.lists().map(|list| list.map(Vec::len));
        let has_low = matches!(self.constant_term, ConstantTerm::Split | ConstantTerm::Packed);
        for (index, piece) in self.pieces.iter().enumerate() {
            let Piece { lo, hi, center, scale, constant_low, coefficients, .. } = piece;
            let mut numbers = [lo, hi, center]
                .into_iter()
                .chain(scale)
                .chain(constant_low)
                .chain(piece.lists().into_iter().flatten().flatten());
            let [above, lows, below, lows_below] = widths(piece);
            let fault = if !numbers.all(holds) {
                "has a number that the table's type cannot hold"
            } else if coefficients.len().checked_sub(1) != Some(self.degree) {
                "does not have the table's degree"
            } else if widths(piece) != widths(&self.pieces[0]) || below == Some(0) {
                "has an empty denominator, or other lists of coefficients than the first piece"
            } else if (lows.is_some() && lows != above)
                || (lows_below.is_some() && lows_below != below)
            {
                "does not have a low part for each coefficient"
            } else if self.constant_term != ConstantTerm::Plain
                && (lows.is_some() || below.is_some())
            {
                "has a denominator or low parts, which need a plain constant term"
            } else if lo >= hi || (index > 0 && *lo != self.pieces[index - 1].hi) {
                "is empty, or does not start where the one before it ends"
            } else if constant_low.is_some() != has_low
                || scale.is_some() != (self.constant_term == ConstantTerm::Factored)
            {
                "does not have the table's form of constant term"
            } else if self.constant_term == ConstantTerm::Packed
                && *constant_low != Some(self.packed_low(coefficients[self.degree]))
            {
                "has a constant_low that is not the low bits of its top coefficient"
            } else if !(piece.error >= 0.0
                && piece.minimax_error >= 0.0
                && piece.nearest_error >= 0.0)
            {
                "has a negative error"
            } else {
                continue;
            };
            return refuse(&format!("piece {index} {fault}"));
        }
        constants::check_names(self.constants.iter().map(|constant| &*constant.name))?;
        for Constant { name, value, values, .. } in &self.constants {
            let list = values.as_deref().unwrap_or_default();
            if value.is_some() != list.is_empty() || !value.iter().chain(list).all(holds) {
                return refuse(&format!(
                    "constant {name} needs a value or values of the table's type"
                ));
            }
        }
        Ok(())
    }
}
