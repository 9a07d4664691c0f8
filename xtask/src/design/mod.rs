//! A design of the erfcx table: a degree, and a number of pieces per octave.

pub mod adopt;
pub mod compile;

use anyhow::{Context, Result, bail};
use erfc_generator::{Partition, Spec};
use toml_edit::{DocumentMut, Item, Value};

pub use crate::layout::MAX_DEGREE;
use crate::tables::{self, Built};

pub const MAX_PER_OCTAVE: u32 = 64;

#[derive(Clone, Copy, PartialEq)]
pub struct Design {
    pub degree: u32,
    pub per_octave: u32,
}

/// An erfcx spec, which keeps its comments and layout through edits.
#[derive(Clone)]
pub struct Editable {
    pub name: String,
    pub shipped: Design,
    document: DocumentMut,
}

impl Editable {
    pub fn open(name: &str) -> Result<Self> {
        let path = tables::spec_path(name);
        let text = tables::read(&path)?;
        let spec = Spec::from_toml(&text).with_context(|| path.display().to_string())?;
        let (Some(degree), Partition::Log(per_octave)) = (spec.degree, spec.partition) else {
            bail!(
                "only erfcx_f64 and erfcx_f32, with a degree and a log partition, have designs; edit {} instead",
                path.display()
            );
        };
        let shipped = Design { degree: degree as u32, per_octave };
        Ok(Self { name: name.into(), shipped, document: text.parse()? })
    }

    pub fn float(&self) -> &str {
        if self.name.ends_with("f32") { "f32" } else { "f64" }
    }

    /// The table of `design`, however large its error.
    pub fn fit(&self, design: Design) -> Result<Built> {
        let mut edited = self.clone();
        edited.set_design(design);
        edited.document.remove("max_error");
        Built::from_spec(&self.name, &edited.document.to_string())
    }

    fn set_design(&mut self, design: Design) {
        replace(&mut self.document["degree"], i64::from(design.degree));
        replace(&mut self.document["partition"], format!("log:{}", design.per_octave));
    }
}

/// Changes a value, and keeps the comment beside it.
fn replace(item: &mut Item, value: impl Into<Value>) {
    let mut value = value.into();
    if let Some(old) = item.as_value() {
        *value.decor_mut() = old.decor().clone();
    }
    *item = Item::Value(value);
}
