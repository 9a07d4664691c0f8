//! The choices in a spec that are single words. Letter case and spaces around them do not matter.

use std::{fmt, mem::discriminant, str::FromStr};

use serde_with::{DeserializeFromStr, SerializeDisplay};
use strum::{Display, EnumIter, IntoEnumIterator};

use crate::error::{Error, fail};

/// The type of the stored numbers.
///
/// ```
/// assert_eq!("f32".parse(), Ok(erfc_generator::FloatType::F32));
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, SerializeDisplay, DeserializeFromStr)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[derive(Display, EnumIter)]
#[strum(serialize_all = "lowercase")]
pub enum FloatType {
    /// IEEE 754 binary64
    #[default]
    F64,
    /// IEEE 754 binary32
    F32,
}

/// The error to minimise.
///
/// ```
/// assert_eq!("absolute".parse(), Ok(erfc_generator::Measure::Absolute));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, SerializeDisplay, DeserializeFromStr)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[derive(Display, EnumIter)]
#[strum(serialize_all = "lowercase")]
pub enum Measure {
    /// (p - f)/f
    Relative,
    /// p - f
    Absolute,
    /// w*(p - f), for the given weight w
    Weighted,
}

/// The point of each piece about which its polynomial is written.
///
/// ```
/// assert_eq!("middle".parse(), Ok(erfc_generator::Center::Middle));
/// assert_eq!("-1/4".parse(), Ok(erfc_generator::Center::At(-0.25)));
/// ```
#[derive(Clone, Copy, Debug, Default, SerializeDisplay)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[derive(Display, EnumIter)]
#[strum(serialize_all = "lowercase")]
pub enum Center {
    /// Where x - center is exact and the constant term rounds well
    #[default]
    Auto,
    /// 0, so that the polynomial is in x itself
    Zero,
    /// The piece's low end
    Left,
    /// The piece's midpoint, or its grid point
    Middle,
    /// This number, rounded to the table's type
    #[cfg_attr(feature = "cli", value(skip))]
    #[strum(to_string = "{0:?}")]
    At(f64),
}

/// Numbers are compared by their bits, so that every centre equals itself.
impl PartialEq for Center {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::At(a), Self::At(b)) => a.to_bits() == b.to_bits(),
            _ => discriminant(self) == discriminant(other),
        }
    }
}

impl Eq for Center {}

/// How the constant term is stored. Its rounding is often most of the error.
///
/// ```
/// assert_eq!("split".parse(), Ok(erfc_generator::ConstantTerm::Split));
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, SerializeDisplay, DeserializeFromStr)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[derive(Display, EnumIter)]
#[strum(serialize_all = "lowercase")]
pub enum ConstantTerm {
    /// As one number
    #[default]
    Plain,
    /// As the sum of two numbers
    Split,
    /// As split, with the second number in the low bits of the top coefficient
    Packed,
    /// As scale*(1 + q(z)), with a scale of half the type's precision
    Factored,
}

/// A language in which a table and its evaluator can be written.
///
/// ```
/// assert_eq!("C".parse(), Ok(erfc_generator::Language::C));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[non_exhaustive]
#[derive(Display, EnumIter)]
#[strum(serialize_all = "lowercase")]
pub enum Language {
    /// Rust, with or without std
    Rust,
    /// C99, which is also valid C++
    C,
}

/// What a kernel gives for a number outside its domain.
///
/// ```
/// assert_eq!("clamp".parse(), Ok(erfc_generator::Outside::Clamp));
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, SerializeDisplay, DeserializeFromStr)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[non_exhaustive]
#[derive(Display, EnumIter)]
#[strum(serialize_all = "lowercase")]
pub enum Outside {
    /// NaN
    #[default]
    Nan,
    /// The result at the nearest end
    Clamp,
}

/// The numbers from which a coefficient is chosen. Each is also a number of the table's type, or
/// for `dd` the sum of two.
///
/// ```
/// use erfc_generator::Format;
/// assert_eq!("q15".parse(), Ok(Format::Q(15)));
/// assert_eq!(Format::Bits(20).to_string(), "bits:20");
/// ```
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, SerializeDisplay, DeserializeFromStr, Display, EnumIter,
)]
#[strum(serialize_all = "lowercase")]
#[non_exhaustive]
pub enum Format {
    /// IEEE 754 binary64
    F64,
    /// IEEE 754 binary32
    F32,
    /// IEEE 754 binary16
    F16,
    /// bfloat16: the range of f32, with 8 significant bits
    Bf16,
    /// The sum of two numbers of the table's type
    Dd,
    /// A multiple of 2^−N, for this N
    #[strum(to_string = "q{0}")]
    Q(u16),
    /// A number with this many significant bits
    #[strum(to_string = "bits:{0}")]
    Bits(u16),
}

impl FromStr for Format {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let word = text.replace(' ', "").to_lowercase();
        let number = |prefix| word.strip_prefix(prefix)?.parse().ok();
        let bits = number("bits:").filter(|&bits| bits > 0).map(Self::Bits);
        let named = Self::iter().filter(|format| !matches!(format, Self::Q(_) | Self::Bits(_)));
        number("q").map(Self::Q).or(bits).map_or_else(|| read_name(named, text), Ok).or_else(
            |unknown| {
                fail!(Syntax, "{unknown}, qN for a multiple of 2^-N, bits:N for N significant bits")
            },
        )
    }
}

pub(crate) fn read_name<T: fmt::Display>(
    choices: impl Iterator<Item = T> + Clone,
    text: &str,
) -> Result<T, Error> {
    let is_named = |choice: &T| choice.to_string().eq_ignore_ascii_case(text.trim());
    let Some(choice) = choices.clone().find(is_named) else {
        let names = Vec::from_iter(choices.map(|choice| choice.to_string()));
        fail!(Syntax, "{text:?} is not known; choose from {}", names.join(", "))
    };
    Ok(choice)
}

macro_rules! read_by_name {
    ($($choice:ty),*) => {$(
        impl FromStr for $choice {
            type Err = Error;
            fn from_str(text: &str) -> Result<Self, Error> {
                read_name(Self::iter(), text)
            }
        }
    )*};
}

read_by_name!(FloatType, Measure, ConstantTerm, Language, Outside);
