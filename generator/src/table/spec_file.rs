//! Reads a spec from TOML.

use serde::Deserialize;
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use crate::error::{Error, ErrorKind, Result, fail};
use crate::table::list;
use crate::table::spec::Spec;

/// The only version of spec files.
const FORMAT: u32 = 1;

/// Above the most constants of the greatest length. Reading TOML takes many times its size.
const MAX_BYTES: usize = 2 << 20;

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
