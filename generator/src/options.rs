//! The choices in a spec that are single words. Letter case and spaces around them do not matter.

use std::{fmt, str::FromStr};

use clap::ValueEnum;
use serde_with::{DeserializeFromStr, SerializeDisplay};

use crate::error::{Error, fail};

/// The type of the stored numbers.
///
/// ```
/// assert_eq!("f32".parse(), Ok(erfc_generator::FloatType::F32));
/// ```
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, ValueEnum, SerializeDisplay, DeserializeFromStr,
)]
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
#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum, SerializeDisplay, DeserializeFromStr)]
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
/// ```
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, ValueEnum, SerializeDisplay, DeserializeFromStr,
)]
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
}

/// How the constant term is stored. Its rounding is often most of the error.
///
/// ```
/// assert_eq!("split".parse(), Ok(erfc_generator::ConstantTerm::Split));
/// ```
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, ValueEnum, SerializeDisplay, DeserializeFromStr,
)]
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

/// Reads and writes each choice by the name that the command line has for it.
macro_rules! by_name {
    ($($choice:ty),*) => {$(
        impl fmt::Display for $choice {
            fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
                formatter.write_str(self.to_possible_value().ok_or(fmt::Error)?.get_name())
            }
        }

        impl FromStr for $choice {
            type Err = Error;
            fn from_str(text: &str) -> Result<Self, Error> {
                ValueEnum::from_str(text.trim(), true).or_else(|_| {
                    let names = Vec::from_iter(Self::value_variants().iter().map(Self::to_string));
                    fail!(Syntax, "{text:?} is not known; choose from {}", names.join(", "))
                })
            }
        }
    )*};
}

by_name!(FloatType, Measure, Center, ConstantTerm);
