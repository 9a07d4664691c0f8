//! Correctly rounded constants.

use crate::error::{Result, fail};
use crate::expression::parser;
use crate::options::FloatType;
use crate::table::Constant;
use crate::table::spec::ConstantSpec;

const MAX_CONSTANTS: usize = 256;
const MAX_COUNT: usize = 100_000;

pub fn evaluate(specs: &[ConstantSpec], float_type: FloatType) -> Result<Vec<Constant>> {
    check_names(specs.iter().map(|spec| &*spec.name))?;
    let mut constants = Vec::new();
    for spec in specs {
        let constant = evaluate_one(spec, &constants, float_type);
        constants
            .push(constant.map_err(|error| error.within(&format!("constant {}: ", spec.name)))?);
    }
    Ok(constants)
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
