//! What to approximate, and how.

use std::collections::BTreeMap;
use std::str::FromStr;

use serde::{Deserialize, Deserializer, Serialize};
use strum::IntoEnumIterator;
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use crate::error::{Error, ErrorKind, Result, fail};
use crate::expression::parser;
use crate::options::{self, Center, ConstantTerm, FloatType, Format, Measure, Outside};
use crate::table::list;
use crate::table::partition::Partition;

/// The only version of spec files.
const FORMAT: u32 = 1;

/// Above the most constants of the greatest length. Reading TOML takes many times its size.
const MAX_BYTES: usize = 2 << 20;

/// A request for a table. Each field is a key of a spec file, and each string is an expression.
///
/// ```
/// let spec = erfc_generator::Spec {
///     expression: Some("exp(x)".into()),
///     domain: Some(["0".into(), "log(2)".into()]),
///     degree: Some(5),
///     ..Default::default()
/// };
/// assert!(spec.fit()?.worst_error() < 1e-7);
/// # Ok::<(), erfc_generator::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Spec {
    /// Names the table and its evaluator. The default is `approx`.
    pub name: Option<String>,
    /// The function of x. A spec without one holds only constants.
    #[serde(deserialize_with = "optional_formula")]
    pub expression: Option<String>,
    /// The low and the high end.
    #[serde(deserialize_with = "two_formulas")]
    pub domain: Option<[String; 2]>,
    /// The type of the stored numbers. Its key is `type`.
    #[serde(rename = "type")]
    pub float_type: FloatType,
    /// Use every power up to this one.
    #[serde(deserialize_with = "degree")]
    pub degree: Option<usize>,
    /// Use only these powers.
    #[serde(deserialize_with = "powers")]
    pub monomials: Option<Vec<usize>>,
    /// Divide by a polynomial of this degree. A file may also say `degree = "7/6"`.
    #[serde(deserialize_with = "degree")]
    pub denominator_degree: Option<usize>,
    /// Divide by one with only these powers. A file may also say `monomials = "1,3,5/0,2,4"`.
    #[serde(deserialize_with = "powers")]
    pub denominator_monomials: Option<Vec<usize>>,
    /// Hold the coefficients of these powers at these values, in the numerator if there are two.
    #[serde(deserialize_with = "fixed")]
    pub fix: BTreeMap<usize, String>,
    /// Return the correctly rounded value at these points. `ends` stands for those of every piece.
    #[serde(deserialize_with = "numbers")]
    pub exact_at: Vec<String>,
    /// The format of each power's coefficient in rising order, the last repeating.
    #[serde(deserialize_with = "formats")]
    pub formats: Vec<Format>,
    /// Find the least degree that reaches this error or, with an adaptive partition, the pieces.
    #[serde(deserialize_with = "optional_formula")]
    pub target_error: Option<String>,
    /// The default is relative error, unless there is a `weight`.
    pub error: Option<Measure>,
    /// The w in the error w·(p − f).
    #[serde(deserialize_with = "optional_formula")]
    pub weight: Option<String>,
    /// How to cut the domain.
    pub partition: Partition,
    /// Where to centre each piece.
    pub center: Center,
    /// How to store the constant term.
    pub constant_term: ConstantTerm,
    /// Fail if any piece's error is above this.
    #[serde(deserialize_with = "optional_formula")]
    pub max_error: Option<String>,
    /// Numbers to round along with the table.
    pub constants: Vec<ConstantSpec>,
    /// A kernel's error has to be proved under this many ULP. The default is 1.
    pub max_ulp: Option<f64>,
    /// The most that a kernel's table may take. The default is 64,000.
    pub max_bytes: Option<usize>,
    /// What a kernel gives outside its domain.
    pub outside: Option<Outside>,
    /// The version of the file's format, which a file has to state.
    pub format: Option<u32>,
}

/// A request for a correctly rounded number, or a list of them.
///
/// ```
/// use erfc_generator::{ConstantSpec, Spec};
/// let root = ConstantSpec { name: "root".into(), value: "sqrt(2)".into(), count: None, bits: Some(4) };
/// let table = Spec { constants: vec![root], ..Spec::default() }.fit()?;
/// assert_eq!(table.constants[0].value, Some(1.375));
/// # Ok::<(), erfc_generator::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ConstantSpec {
    /// Letters, digits and underscores.
    pub name: String,
    /// An expression. In it, the name of an earlier constant means its rounded value.
    #[serde(deserialize_with = "formula")]
    pub value: String,
    /// Makes a list, for x = 0 to `count` − 1.
    pub count: Option<usize>,
    /// Significant bits to keep. The default is all that the type has.
    pub bits: Option<u32>,
}

impl Spec {
    /// Reads the text of a spec file.
    ///
    /// ```
    /// let text = "format = 1\nexpression = 'sin(x)'\ndomain = [0, 'pi/4']\nmonomials = [1, 3, 5]";
    /// let spec = erfc_generator::Spec::from_toml(text)?;
    /// assert_eq!(spec.monomials, Some(vec![1, 3, 5]));
    /// # Ok::<(), erfc_generator::Error>(())
    /// ```
    pub fn from_toml(text: &str) -> Result<Self> {
        if text.len() > MAX_BYTES {
            fail!(Limit, "the spec is past the limit of {} MiB; shorten it", MAX_BYTES >> 20);
        }
        let describe = |error: toml::de::Error| {
            Error::new(ErrorKind::Syntax, error.to_string().trim_end().to_owned())
        };
        let versioned: Result<Versioned, _> = toml::from_str(text);
        let spec = DeTable::parse(text).and_then(|mut keys| {
            split_ratios(keys.get_mut());
            Self::deserialize(toml::Deserializer::from(keys))
        });
        let spec = spec.map_err(|mut error| {
            error.set_input(Some(text));
            describe(error)
        });
        match versioned.map_err(describe)?.format {
            // A misspelt `format` is better reported as the unknown key that it is.
            None => spec.and_then(|_: Self| {
                fail!(Syntax, "the spec has no format; start it with `format = {FORMAT}`")
            }),
            Some(format) => check_format(format, FORMAT).and(spec),
        }
    }
}

/// Moves what follows the slash in `degree = "7/6"`, or in `monomials`, to the denominator's key.
fn split_ratios(keys: &mut DeTable) {
    for (key, other) in [("degree", "denominator_degree"), ("monomials", "denominator_monomials")] {
        let Some(value) = keys.get(key).filter(|_| !keys.contains_key(other)).cloned() else {
            continue;
        };
        if let Some((above, Some(below))) = value.get_ref().as_str().map(list::sides) {
            for (key, text) in [(key, above), (other, below)] {
                let text = DeValue::String(text.to_owned().into());
                keys.insert(
                    Spanned::new(value.span(), key.into()),
                    Spanned::new(value.span(), text),
                );
            }
        }
    }
}

/// Read first, so that a newer file is refused for its version and not for a new key.
#[derive(Deserialize)]
pub(crate) struct Versioned {
    pub format: Option<u32>,
}

pub(crate) fn check_format(format: u32, newest: u32) -> Result<()> {
    if !(1..=newest).contains(&format) {
        fail!(
            Syntax,
            "this release reads up to format {newest}, not {format}; use a newer erfc-gen"
        );
    }
    Ok(())
}

impl FromStr for Center {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        options::read_name(Self::iter().filter(|center| !matches!(center, Self::At(_))), text)
            .or_else(|unknown| match parser::constant(text, &[]) {
                Ok(number) => FloatType::F64.evaluate(&number, 53).map(Self::At),
                Err(_) if text.trim().chars().all(char::is_alphabetic) => {
                    fail!(Syntax, "{unknown}, or give a number")
                }
                Err(error) => Err(error),
            })
    }
}

impl<'de> Deserialize<'de> for Center {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        formula(input)?.parse().map_err(serde::de::Error::custom)
    }
}

/// An expression, which may be written as a bare number.
#[derive(Deserialize)]
#[serde(untagged, expecting = "expected a number, or an expression in quotes")]
enum Formula {
    Text(String),
    Integer(i64),
    Float(f64),
}

impl From<Formula> for String {
    fn from(formula: Formula) -> Self {
        match formula {
            Formula::Text(text) => text,
            Formula::Integer(number) => number.to_string(),
            Formula::Float(number) => format!("{number:?}"),
        }
    }
}

fn formula<'de, D: Deserializer<'de>>(input: D) -> Result<String, D::Error> {
    Formula::deserialize(input).map(String::from)
}

fn optional_formula<'de, D: Deserializer<'de>>(input: D) -> Result<Option<String>, D::Error> {
    formula(input).map(Some)
}

fn two_formulas<'de, D: Deserializer<'de>>(input: D) -> Result<Option<[String; 2]>, D::Error> {
    let ends: [Formula; 2] = (Vec::deserialize(input)?.try_into()).map_err(|all: Vec<_>| {
        serde::de::Error::invalid_length(all.len(), &"two ends, as in [0, 1]")
    })?;
    Ok(Some(ends.map(String::from)))
}

/// A list, which may be written as its flag has it.
#[derive(Deserialize)]
#[serde(untagged, expecting = "expected a list of numbers and quoted expressions")]
enum Listed {
    Flag(Formula),
    Items(Vec<Formula>),
    Pairs(BTreeMap<String, Formula>),
}

/// Reads a list as its flag would be read, unless it is empty.
fn listed<'de, D: Deserializer<'de>, T: Default>(
    input: D,
    read: fn(&str) -> Result<T>,
) -> Result<T, D::Error> {
    let items: Vec<String> = match Listed::deserialize(input)? {
        Listed::Flag(text) => vec![text.into()],
        Listed::Items(items) => items.into_iter().map(String::from).collect(),
        Listed::Pairs(pairs) => {
            pairs.into_iter().map(|(key, value)| format!("{key}={}", String::from(value))).collect()
        }
    };
    if items.is_empty() {
        Ok(T::default())
    } else {
        read(&items.join(",")).map_err(serde::de::Error::custom)
    }
}

fn degree<'de, D: Deserializer<'de>>(input: D) -> Result<Option<usize>, D::Error> {
    list::degree(&formula(input)?).map(Some).map_err(serde::de::Error::custom)
}

fn powers<'de, D: Deserializer<'de>>(input: D) -> Result<Option<Vec<usize>>, D::Error> {
    listed(input, list::powers).map(Some)
}

fn fixed<'de, D: Deserializer<'de>>(input: D) -> Result<BTreeMap<usize, String>, D::Error> {
    listed(input, list::fixed)
}

fn numbers<'de, D: Deserializer<'de>>(input: D) -> Result<Vec<String>, D::Error> {
    listed(input, list::numbers)
}

fn formats<'de, D: Deserializer<'de>>(input: D) -> Result<Vec<Format>, D::Error> {
    listed(input, list::formats)
}
