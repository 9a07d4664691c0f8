//! Correctly rounded constants.

use crate::error::{Result, fail};
use crate::expression::parser;
use crate::options::FloatType;
use crate::table::Constant;
use crate::table::spec::ConstantSpec;

const MAX_CONSTANTS: usize = 256;
const MAX_COUNT: usize = 100_000;
/// With the most pieces at the highest degree, this keeps a table's JSON small enough to be read.
const MAX_TOTAL: usize = 2_000_000;

pub fn evaluate(specs: &[ConstantSpec], float_type: FloatType) -> Result<Vec<Constant>> {
    check_names(specs.iter().map(|spec| &*spec.name))?;
    let total: usize = specs.iter().map(|spec| spec.count.unwrap_or(1).min(MAX_COUNT)).sum();
    if total > MAX_TOTAL {
        fail!(
            Limit,
            "the constants have {total} entries, past the limit of {MAX_TOTAL} in all; use several specs"
        );
    }
    let mut constants = Vec::new();
    for spec in specs {
        let constant = evaluate_one(spec, &constants, float_type);
        constants
            .push(constant.map_err(|error| error.within(&format!("constant {}: ", spec.name)))?);
    }
    Ok(constants)
}

/// Refuses a constant that is not its expression, correctly rounded.
///
/// A table does not say how many bits were asked for. But what is nearest among long numbers is
/// also nearest among any shorter ones that include it, so the bits that it has will do.
pub fn check(constants: &[Constant], float_type: FloatType) -> Result<()> {
    for (index, stated) in constants.iter().enumerate() {
        let entries = |constant: &Constant| {
            Vec::from_iter(constant.value.iter().chain(constant.values.iter().flatten()).copied())
        };
        let numbers = entries(stated);
        let spec = ConstantSpec {
            name: stated.name.clone(),
            value: stated.expression.clone(),
            count: stated.values.as_ref().map(Vec::len),
            bits: numbers.iter().map(|&x| significant_bits(x)).max(),
        };
        let found = entries(
            &evaluate_one(&spec, &constants[..index], float_type)
                .map_err(|error| error.within(&format!("constant {}: ", spec.name)))?,
        );
        if let Some(x) = (0..numbers.len()).find(|&x| numbers[x] != found[x]) {
            let place = spec.count.map_or(String::new(), |_| format!(" at x = {x}"));
            fail!(
                Request,
                "constant {}{place} is {}, but {} rounds to {}; correct the one or the other",
                spec.name,
                hexfloat2::format(numbers[x]),
                spec.value,
                hexfloat2::format(found[x])
            );
        }
    }
    Ok(())
}

fn significant_bits(x: f64) -> u32 {
    // The pattern of a fraction has no hidden bit, so that is put back.
    53 - (libm::frexp(x).0.to_bits() | 1 << 52).trailing_zeros()
}

/// The names become identifiers, both in later expressions and in emitted code.
pub fn check_names<'a>(names: impl Iterator<Item = &'a str>) -> Result<()> {
    let mut seen: Vec<&str> = Vec::new();
    for name in names {
        let is_word = name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
        if !is_word || !name.starts_with(|c: char| c.is_ascii_alphabetic()) {
            fail!(
                Request,
                "{name:?} cannot name a constant; use a letter, then letters, digits and _"
            );
        } else if parser::is_reserved(name)
            || seen.iter().any(|other| other.eq_ignore_ascii_case(name))
        {
            fail!(Request, "the name {name} is taken; give the constant another");
        } else if seen.len() == MAX_CONSTANTS {
            fail!(
                Limit,
                "there are more than the limit of {MAX_CONSTANTS} constants; use several specs"
            );
        }
        seen.push(name);
    }
    Ok(())
}

fn evaluate_one(
    spec: &ConstantSpec,
    earlier: &[Constant],
    float_type: FloatType,
) -> Result<Constant> {
    let bits = spec.bits.unwrap_or(float_type.bits());
    if !(1..=float_type.bits()).contains(&bits) {
        fail!(
            Request,
            "{float_type} cannot keep {bits} bits; set bits from 1 to {}",
            float_type.bits()
        );
    }
    let at = |index: Option<usize>| {
        let known = earlier.iter().filter_map(|constant| {
            let entry = || constant.values.as_ref()?.get(index?).copied();
            Some((&*constant.name, constant.value.or_else(entry)?))
        });
        let names: Vec<_> = known.chain(index.map(|x| ("x", x as f64))).collect();
        float_type.evaluate(&parser::constant(&spec.value, &names)?, bits)
    };
    let (value, values) = match spec.count {
        None => (Some(at(None)?), None),
        Some(count @ 1..=MAX_COUNT) => {
            let entry = |x| at(Some(x)).map_err(|error| error.within(&format!("at x = {x}, ")));
            (None, Some((0..count).map(entry).collect::<Result<_>>()?))
        }
        Some(count) => {
            fail!(Limit, "a count of {count} is past the limit; set it from 1 to {MAX_COUNT}")
        }
    };
    Ok(Constant { name: spec.name.clone(), expression: spec.value.clone(), value, values })
}
