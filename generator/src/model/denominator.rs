//! Proves that a denominator has no zero, by splitting cells until it is steady on each.

use std::borrow::Cow;

use rug::Float;

use crate::arithmetic::polynomial::Polynomial;
use crate::model::Model;

/// A denominator that needs this many further cells is taken to touch zero.
const MAX_SPLITS: usize = 2000;

impl Model {
    /// The same model, on whose every cell Σ `denominator[j]`·(x − `center`)ʲ keeps well away from
    /// zero; or else two places between which it seems to have one. An empty denominator is 1.
    pub fn split_for(
        &self,
        denominator: &[Float],
        center: f64,
        precision: u32,
    ) -> Result<Cow<'_, Self>, [Float; 2]> {
        if denominator.is_empty() {
            return Ok(Cow::Borrowed(self));
        }
        let mut pending = Vec::from_iter(self.cells.iter().rev().map(Cow::Borrowed));
        let (mut cells, mut splits) = (Vec::new(), 0);
        let mut before: Option<(Float, bool)> = None;
        while let Some(cell) = pending.pop() {
            let local = cell.local(denominator, center, precision);
            let (middle, polynomial) = (&local[0], Polynomial::enclosing(&local));
            let (place, is_negative) = (cell.origin.clone(), middle.hi < 0);
            let (earlier, was_negative) = before
                .replace((place.clone(), is_negative))
                .unwrap_or((place.clone(), is_negative));
            if was_negative != is_negative {
                return Err([earlier, place]);
            } else if middle.may_be_zero() || splits == MAX_SPLITS {
                return Err([place.clone(), place]);
            } else if polynomial.is_steady() {
                cells.push(cell);
            } else {
                splits += 1;
                pending.extend(
                    cell.span.halves().iter().rev().map(|half| Cow::Owned(cell.part(half))),
                );
            }
        }
        Ok(match splits {
            0 => Cow::Borrowed(self),
            _ => Cow::Owned(Self {
                cells: cells.into_iter().map(Cow::into_owned).collect(),
                ..*self
            }),
        })
    }
}
