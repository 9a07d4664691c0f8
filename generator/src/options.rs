//! The choices in a spec that are single words. Letter case and spaces around them do not matter.

use std::{fmt, mem::discriminant, str::FromStr};

use serde_with::{DeserializeFromStr, SerializeDisplay};

use crate::error::{Error, fail};

/// The type of the stored numbers.
///
/// ```
/// assert_eq!("f32".parse(), Ok(erfc_generator::FloatType::F32));
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, SerializeDisplay, DeserializeFromStr)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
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
    At(f64),
}

impl Center {
    pub(crate) const NAMED: [(&str, Self); 4] = [
        ("auto", Self::Auto),
        ("zero", Self::Zero),
        ("left", Self::Left),
        ("middle", Self::Middle),
    ];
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

impl fmt::Display for Center {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::At(x) => write!(formatter, "{x:?}"),
            named => {
                let entry = Self::NAMED.iter().find(|(_, center)| center == named);
                formatter.write_str(entry.ok_or(fmt::Error)?.0)
            }
        }
    }
}

/// How the constant term is stored. Its rounding is often most of the error.
///
/// ```
/// assert_eq!("split".parse(), Ok(erfc_generator::ConstantTerm::Split));
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, SerializeDisplay, DeserializeFromStr)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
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
pub enum Outside {
    /// NaN
    #[default]
    Nan,
    /// The result at the nearest end
    Clamp,
}

pub(crate) fn read_name<T: Copy>(names: &[(&str, T)], text: &str) -> Result<T, Error> {
    let Some((_, choice)) = names.iter().find(|(name, _)| name.eq_ignore_ascii_case(text.trim()))
    else {
        let names = Vec::from_iter(names.iter().map(|(name, _)| *name));
        fail!(Syntax, "{text:?} is not known; choose from {}", names.join(", "))
    };
    Ok(*choice)
}

/// Reads and writes each choice by the name that the command line has for it.
macro_rules! by_name {
    ($choice:ty: $($name:literal => $variant:ident),*) => {
        impl fmt::Display for $choice {
            fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
                formatter.write_str(match self { $(Self::$variant => $name),* })
            }
        }

        impl FromStr for $choice {
            type Err = Error;
            fn from_str(text: &str) -> Result<Self, Error> {
                read_name(&[$(($name, Self::$variant)),*], text)
            }
        }
    };
}

by_name!(FloatType: "f64" => F64, "f32" => F32);
by_name!(Measure: "relative" => Relative, "absolute" => Absolute, "weighted" => Weighted);
by_name!(ConstantTerm: "plain" => Plain, "split" => Split, "packed" => Packed, "factored" => Factored);
by_name!(Language: "rust" => Rust, "c" => C);
by_name!(Outside: "nan" => Nan, "clamp" => Clamp);
