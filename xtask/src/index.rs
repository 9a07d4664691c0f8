//! The runtime's module `tables`, which names what every spec defines.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Context, Result};
use erfc_generator::{Partition, Spec};
use heck::ToUpperCamelCase;
use serde::Serialize;
use serde_json::json;

use crate::checkout::{self, File};
use crate::layout;
use crate::tables::{self, GENERATED};

/// Its file's name, beside the tables' own.
pub const STEM: &str = "tables";

/// The trait that holds the members of exactly these types.
const GROUPS: [(&str, &[&str]); 3] =
    [("Tables", &["f32", "f64"]), ("SingleTables", &["f32"]), ("DoubleTables", &["f64"])];

/// An associated type or constant.
#[derive(Serialize, PartialEq, Eq, PartialOrd, Ord)]
struct Member {
    keyword: &'static str,
    name: String,
    kind: &'static str,
}

pub fn file() -> Result<File> {
    let (mut stems, mut members) = (BTreeMap::<_, Vec<_>>::new(), BTreeMap::<_, Vec<_>>::new());
    let mut kernels = BTreeMap::new();
    for name in tables::names(None)? {
        let path = tables::spec_path(&name);
        let spec =
            Spec::from_toml(&checkout::read(&path)?).with_context(|| path.display().to_string())?;
        let (stem, float) = (layout::stem(&name), spec.float_type.to_string());
        if tables::is_kernel(&spec) {
            kernels.insert(stem.to_owned(), stem.to_upper_camel_case());
        } else {
            for member in members_of(stem, &spec) {
                members.entry(member).or_default().push(float.clone());
            }
        }
        stems.entry(stem.to_owned()).or_default().push(float);
    }
    let groups = GROUPS.iter().filter_map(|(name, types)| {
        let own = members.iter().filter(|(_, found)| found == types).map(|(member, _)| member);
        let own = Vec::from_iter(own);
        (!own.is_empty()).then(|| json!({ "name": name, "types": types, "members": own }))
    });
    let stems = stems
        .iter()
        .map(|(name, types)| json!({ "name": name, "types": types, "kernel": kernels.get(name) }));
    let context = json!({ "groups": Vec::from_iter(groups), "stems": Vec::from_iter(stems) });
    let text = checkout::render("runtime_tables.rs.tera", &context)?;
    Ok((Path::new(GENERATED).join(format!("{STEM}.rs")), text))
}

fn members_of(stem: &str, spec: &Spec) -> Vec<Member> {
    let constant = |name: &str, kind| Member { keyword: "const", name: name.to_uppercase(), kind };
    let marker = |kind| Member { keyword: "type", name: stem.to_upper_camel_case(), kind };
    let table = match spec.partition {
        Partition::Single => constant(stem, "engine::Polynomial<Self>"),
        Partition::Log(_) => marker("engine::Octaves<Real = Self>"),
        _ => marker("engine::Fine<Real = Self>"),
    };
    let constants = spec.constants.iter().map(|stated| {
        constant(&stated.name, if stated.count.is_some() { "&'static [Self]" } else { "Self" })
    });
    constants.chain(spec.expression.is_some().then_some(table)).collect()
}
