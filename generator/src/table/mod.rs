//! What was found, and its JSON form.

pub mod check;
pub mod coefficients;
mod constants;
pub mod list;
pub mod parallel;
pub mod partition;
pub mod proof;
mod request;
mod sealing;
pub mod search;
mod shape;
pub mod spec;

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_with::{serde_as, skip_serializing_none};

use crate::error::{Error, ErrorKind, Result, fail};
use crate::fit::piece::{Hex, Piece};
use crate::fit::shape::ExactAt;
use crate::options::{ConstantTerm, FloatType, Format, Measure};
use crate::table::partition::Partition;
use crate::table::proof::Seal;
use crate::table::spec::{Versioned, check_format};

/// The version of a table that a reader of format 1 would evaluate wrongly.
const NEWEST_FORMAT: u32 = 2;

/// Polynomials with machine coefficients, and their errors. Each field is a key of the JSON.
///
/// ```
/// # let table = erfc_generator::Spec::from_toml(include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/examples/exp.toml")))?.fit()?;
/// assert_eq!((table.pieces.len(), table.degree), (4, 5));
/// # Ok::<(), erfc_generator::Error>(())
/// ```
#[skip_serializing_none]
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Table {
    /// The version of the JSON's format: 2 with a denominator, `dd` or `exact_at`, and otherwise 1.
    pub format: u32,
    /// The spec's name.
    pub name: String,
    /// The function of x, unless the table holds only constants.
    pub expression: Option<String>,
    /// The type of the stored numbers. Its key is `type`.
    #[serde(rename = "type")]
    pub float_type: FloatType,
    /// The highest power, in the numerator if there is a denominator.
    pub degree: usize,
    /// Which error the pieces state.
    pub measure: Measure,
    /// The weight of a weighted error.
    pub weight: Option<String>,
    /// How the domain was cut.
    pub partition: Partition,
    /// How each piece stores its constant term.
    pub constant_term: ConstantTerm,
    /// The powers whose coefficients were fixed, with the spec's values for them.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub fix: BTreeMap<usize, String>,
    /// The spec's points at which the code returns the correctly rounded value.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub exact_at: Vec<String>,
    /// If formats were asked for, that of each power from 0 up, the last repeating.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub formats: Vec<Format>,
    /// The same for the denominator.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub denominator_formats: Vec<Format>,
    /// From left to right, each starting where the last one ends.
    pub pieces: Vec<Piece>,
    /// In the spec's order.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub constants: Vec<Constant>,
    #[serde(skip)]
    seal: Seal,
}

/// A correctly rounded number, or a list of them.
///
/// ```
/// let spec = "format = 1\n[[constants]]\nname = 'square'\nvalue = 'x^2'\ncount = 3";
/// let table = erfc_generator::Spec::from_toml(spec)?.fit()?;
/// assert_eq!(table.constants[0].values, Some(vec![0.0, 1.0, 4.0]));
/// # Ok::<(), erfc_generator::Error>(())
/// ```
#[serde_as]
#[skip_serializing_none]
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Constant {
    /// The spec's name for it.
    pub name: String,
    /// What it is the rounding of.
    pub expression: String,
    /// The number, if the spec gave no count.
    #[serde_as(as = "Option<Hex>")]
    pub value: Option<f64>,
    /// The list, if the spec gave a count.
    #[serde_as(as = "Option<Vec<Hex>>")]
    pub values: Option<Vec<f64>>,
}

impl Table {
    /// The greatest `error` of any piece.
    ///
    /// ```
    /// # let table = erfc_generator::Spec::from_toml(include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/examples/exp.toml")))?.fit()?;
    /// assert!(table.pieces.iter().all(|piece| piece.error <= table.worst_error()));
    /// # Ok::<(), erfc_generator::Error>(())
    /// ```
    pub fn worst_error(&self) -> f64 {
        self.pieces.iter().map(|piece| piece.error).fold(0.0, f64::max)
    }

    /// The greatest `code_error` of any piece.
    ///
    /// ```
    /// # let table = erfc_generator::Spec::from_toml(include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/examples/exp.toml")))?.fit()?;
    /// assert!(table.worst_code_error() <= 2.0 * table.worst_error() + 4.0 * f64::EPSILON);
    /// # Ok::<(), erfc_generator::Error>(())
    /// ```
    pub fn worst_code_error(&self) -> f64 {
        self.pieces.iter().map(|piece| piece.code_error).fold(0.0, f64::max)
    }

    /// The table as JSON text, ending in a newline.
    ///
    /// ```
    /// # let table = erfc_generator::Spec::from_toml(include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/examples/exp.toml")))?.fit()?;
    /// assert!(table.to_json().contains(r#""hi": "0x1.0p-2""#));
    /// # Ok::<(), erfc_generator::Error>(())
    /// ```
    pub fn to_json(&self) -> String {
        serde_json::to_string_pretty(self).expect("a table has only strings for keys") + "\n"
    }

    /// Reads what [`Table::to_json`] wrote, in this release or an earlier one.
    ///
    /// ```
    /// # let table = erfc_generator::Spec::from_toml(include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/examples/exp.toml")))?.fit()?;
    /// assert_eq!(erfc_generator::Table::from_json(&table.to_json())?, table);
    /// # Ok::<(), erfc_generator::Error>(())
    /// ```
    pub fn from_json(text: &str) -> Result<Self> {
        let text = text.trim_start_matches('\u{feff}');
        let describe = |error| {
            Error::new(ErrorKind::Syntax, format!("{error}; correct the table, or fit it again"))
        };
        let versioned: Versioned = serde_json::from_str(text).map_err(describe)?;
        versioned.format.map(|format| check_format(format, NEWEST_FORMAT)).transpose()?;
        let table: Self = serde_json::from_str(text).map_err(describe)?;
        table.validate()?;
        Ok(table)
    }

    pub(crate) fn is_rational(&self) -> bool {
        self.pieces.first().is_some_and(|piece| piece.denominator.is_some())
    }

    /// Whether some coefficients are sums of two numbers.
    pub(crate) fn has_pairs(&self) -> bool {
        (self.pieces.first()).is_some_and(|piece| {
            piece.coefficients_low.is_some() || piece.denominator_low.is_some()
        })
    }

    /// The least format that tells a reader all that it must know.
    fn least_format(&self) -> u32 {
        if self.is_rational() || self.has_pairs() || !self.exact_at.is_empty() {
            NEWEST_FORMAT
        } else {
            1
        }
    }

    /// The ends of a table that has pieces.
    pub(crate) fn domain(&self) -> [f64; 2] {
        [self.pieces[0].lo, self.pieces[self.pieces.len() - 1].hi]
    }

    pub(crate) fn exact(&self) -> Result<ExactAt> {
        shape::exact_at(&self.exact_at, self.float_type, self.domain())
    }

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
