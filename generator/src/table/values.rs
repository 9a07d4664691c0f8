//! The values of a spec's keys, in each way that they may be written.

use std::collections::BTreeMap;
use std::str::FromStr;

use serde::{Deserialize, Deserializer, de::Error as _};
use strum::IntoEnumIterator;

use crate::error::{Error, Result, fail};
use crate::expression::parser;
use crate::options::{self, Center, FloatType, Format};
use crate::table::list;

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
        formula(input)?.parse().map_err(D::Error::custom)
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

pub fn formula<'de, D: Deserializer<'de>>(input: D) -> Result<String, D::Error> {
    Formula::deserialize(input).map(String::from)
}

pub fn optional_formula<'de, D: Deserializer<'de>>(input: D) -> Result<Option<String>, D::Error> {
    formula(input).map(Some)
}

pub fn two_formulas<'de, D: Deserializer<'de>>(input: D) -> Result<Option<[String; 2]>, D::Error> {
    let ends: [Formula; 2] = match Listed::deserialize(input)? {
        Listed::Flag(Formula::Text(text)) => {
            return list::ends(&text).map(Some).map_err(D::Error::custom);
        }
        Listed::Items(items) => items.try_into().ok(),
        _ => None,
    }
    .ok_or_else(|| D::Error::custom("give two ends, as in [0, 1]"))?;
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
        read(&items.join(",")).map_err(D::Error::custom)
    }
}

pub fn degree<'de, D: Deserializer<'de>>(input: D) -> Result<Option<usize>, D::Error> {
    list::degree(&formula(input)?).map(Some).map_err(D::Error::custom)
}

pub fn powers<'de, D: Deserializer<'de>>(input: D) -> Result<Option<Vec<usize>>, D::Error> {
    listed(input, list::powers).map(Some)
}

pub fn fixed<'de, D: Deserializer<'de>>(input: D) -> Result<BTreeMap<usize, String>, D::Error> {
    listed(input, list::fixed)
}

pub fn numbers<'de, D: Deserializer<'de>>(input: D) -> Result<Vec<String>, D::Error> {
    listed(input, list::numbers)
}

pub fn formats<'de, D: Deserializer<'de>>(input: D) -> Result<Vec<Format>, D::Error> {
    listed(input, list::formats)
}
