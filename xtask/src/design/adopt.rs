//! Makes a design the shipped one, if the compiled kernels are accurate enough with it.

use anyhow::{Context, Result, ensure};
use clap::value_parser;

use super::compile::{self, Measured};
use super::{Design, Editable, MAX_DEGREE, MAX_PER_OCTAVE, replace};
use crate::tables::Built;

/// The constant in an erfcx spec that the runtime's documentation and tests read.
const BOUND: &str = "max_ulp";

#[derive(clap::Args)]
#[group(requires = "table")]
pub struct Changes {
    /// Adopt this degree for an erfcx table
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=i64::from(MAX_DEGREE)))]
    degree: Option<u32>,
    /// Adopt the bounds 2^(n/K) - 1 for an erfcx table
    #[arg(long, value_name = "K", value_parser = value_parser!(u32).range(1..=i64::from(MAX_PER_OCTAVE)))]
    per_octave: Option<u32>,
    /// State this error, from 1 up, for the functions on that table, in their documentation and tests
    #[arg(long, value_name = "ULP")]
    max_ulp: Option<f64>,
}

impl Changes {
    pub fn is_empty(&self) -> bool {
        self.degree.is_none() && self.per_octave.is_none() && self.max_ulp.is_none()
    }
}

/// The error that the documentation states for the functions on this table.
pub fn stated_bound(built: &Built) -> Result<f64> {
    let constant = built.table.constants.iter().find(|constant| constant.name == BOUND);
    constant
        .and_then(|constant| constant.value)
        .with_context(|| format!("the spec needs a constant named {BOUND}"))
}

/// The least bound that may be stated. An `f64` search is only a sample, so it gets some room.
pub fn least_bound(float: &str, measured: &Measured) -> f64 {
    measured.max_ulp * if float == "f64" { 1.02 } else { 1.0 }
}

/// A design that is accurate enough, not yet written.
pub struct Adoption {
    pub spec: String,
    pub built: Built,
    /// What was measured.
    pub report: String,
}

pub fn prepare(name: &str, changes: &Changes) -> Result<Adoption> {
    let mut spec = Editable::open(name)?;
    let design = Design {
        degree: changes.degree.unwrap_or(spec.shipped.degree),
        per_octave: changes.per_octave.unwrap_or(spec.shipped.per_octave),
    };
    if let Some(bound) = changes.max_ulp {
        ensure!((1.0..=1e15).contains(&bound), "--max-ulp must be from 1 to 1e15, not {bound}");
        let mut constants = spec.document["constants"]
            .as_array_of_tables_mut()
            .into_iter()
            .flat_map(|list| list.iter_mut());
        if let Some(constant) = constants.find(|constant| constant["name"].as_str() == Some(BOUND))
        {
            replace(&mut constant["value"], bound.to_string());
        }
    }
    let built = spec.fit(design)?;
    let bound = stated_bound(&built)?;
    let error_log2 = built.table.worst_error().log2();

    let measured = compile::measure_thoroughly(&spec, &built)?;
    let figures = format!(
        "degree {} with {} pieces per octave approximates to 2^{error_log2:.1}, and {} {} is then off by {:.3} ULP at {}",
        design.degree,
        design.per_octave,
        spec.float(),
        measured.function,
        measured.max_ulp,
        measured.worst_input,
    );
    let needed = least_bound(spec.float(), &measured);
    ensure!(
        needed < bound,
        "{figures}. That is too much to state under {bound} ULP, so nothing was written. \
         Choose a finer design, or accept the loss with --max-ulp {}",
        (needed * 10.0 + 1.0).floor() / 10.0
    );
    let report =
        format!("Adopted: {figures}, the worst found. The stated error is under {bound} ULP.");

    // From now on, the fit itself refuses an edit by hand that is coarser than what was measured.
    spec.set_design(design);
    replace(
        &mut spec.document["max_error"],
        format!("2^{}", (error_log2 * 10.0 + 1.0).floor() / 10.0),
    );
    Ok(Adoption { spec: spec.document.to_string(), built, report })
}
