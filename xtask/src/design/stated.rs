//! The errors that the runtime states for its functions.

use std::ops::Range;
use std::path::Path;

use anyhow::{Context, Result};
use erfc_generator::FloatType;

use crate::tables::{self, File};

const PATH: &str = "erfc-runtime/src/errors.rs";

/// The first number of two digits above `error`, or 1 if that is more.
pub fn rounded_up(error: f64) -> f64 {
    if error < 1.0 {
        return 1.0;
    }
    let exponent = error.min(1e300).log10().floor() - 1.0;
    let digits = (error.min(1e300) / 10_f64.powf(exponent)).floor();
    // Parsing gives the number nearest the decimal, which prints as that decimal again.
    let above =
        [1.0, 2.0].map(|step| format!("{}e{exponent}", digits + step).parse().expect("a number"));
    if above[0] > error { above[0] } else { above[1] }
}

/// The file that holds them, as seen for one type.
pub struct Stated {
    text: String,
    float: FloatType,
}

impl Stated {
    pub fn open(float: FloatType) -> Result<Self> {
        Ok(Self { text: tables::read(Path::new(PATH))?, float })
    }

    pub fn get(&self, function: &str) -> Result<f64> {
        let number = &self.text[self.find(function)?];
        number
            .parse()
            .with_context(|| format!("{PATH} has {number:?} for {function}; write a number"))
    }

    pub fn set(&mut self, function: &str, ulp: f64) -> Result<()> {
        // A longer whole number would not fit the `i32` that Rust takes it for.
        let number = if ulp < 1e9 { ulp.to_string() } else { format!("{ulp:e}") };
        self.text.replace_range(self.find(function)?, &number);
        Ok(())
    }

    pub fn file(self) -> File {
        (PATH.into(), self.text)
    }

    fn find(&self, function: &str) -> Result<Range<usize>> {
        let span = || {
            let name = format!("\"{function}\":");
            let after = self.text.find(&name)? + name.len();
            let line = self.text[after..].lines().next()?;
            let start = line.find(&format!("{} ", self.float))? + "f64 ".len();
            Some(after + start..after + start + line[start..].find([',', ';'])?)
        };
        span()
            .with_context(|| format!("{PATH} needs a line such as `\"{function}\": f64 1, f32 1;`"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_stated_error_is_just_above_the_proved_one_and_at_least_one() {
        let errors = [0.51, 0.999, 1.0, 2.3, 2.35, 9.99, 10.0, 123.4, 4.56e11];
        assert_eq!(errors.map(rounded_up), [1.0, 1.0, 1.1, 2.4, 2.4, 10.0, 11.0, 130.0, 4.6e11]);
    }

    #[test]
    fn one_number_changes_and_changes_back() {
        let text = "\"compact::erfc\": f64 1, f32 1;\n\"erfc\": f64 1, f32 1;\n";
        let mut stated = Stated { text: text.into(), float: FloatType::F32 };
        stated.set("erfc", 2.4).unwrap();
        assert_eq!(stated.text, "\"compact::erfc\": f64 1, f32 1;\n\"erfc\": f64 1, f32 2.4;\n");
        assert_eq!(stated.get("erfc").unwrap(), 2.4);
        stated.set("erfc", 1.0).unwrap();
        assert_eq!(stated.text, text);
        assert!(stated.get("erf").is_err());
    }
}
