//! What to approximate, and how.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::options::{Center, ConstantTerm, FloatType, Format, Measure, Outside};
use crate::table::partition::Partition;
use crate::table::values::{
    degree, fixed, formats, formula, numbers, optional_formula, powers, two_formulas,
};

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
