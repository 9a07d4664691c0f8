//! `cargo xtask prove`.

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use erfc_generator::proving::show_log2;
use indicatif::ProgressBar;
use serde::Serialize;

use super::{gappa, slow, trace};
use crate::float::Real;
use crate::function::Function;

/// Proves a bound on each function's error for every argument, and fails if it is not below the stated one
#[derive(clap::Args)]
pub struct Options {
    /// Such as erfc or compact::erfc [default: all]
    function: Option<String>,
    /// [default: both]
    #[arg(long = "type", value_name = "TYPE", value_parser = ["f32", "f64"])]
    float: Option<String>,
    /// Write the bounds to this file too
    #[arg(long, value_name = "FILE")]
    json: Option<PathBuf>,
    /// Succeed whatever the bounds are
    #[arg(long, hide = true)]
    any_bound: bool,
    /// Instead, have Gappa check the roundings of some rows and of the exponential
    #[arg(long, exclusive = true)]
    gappa: bool,
}

#[derive(Serialize)]
struct Entry {
    function: &'static str,
    #[serde(rename = "type")]
    float: &'static str,
    fused: bool,
    /// In ULP.
    bound: f64,
    /// The arguments that set the bound.
    #[serde(skip)]
    span: [f64; 2],
    #[serde(skip)]
    stated: f64,
}

pub fn run(options: &Options) -> Result<()> {
    if options.gappa {
        return gappa::run();
    }
    let name = options.function.as_deref();
    let wants = |float: &str| options.float.as_ref().is_none_or(|wanted| wanted == float);
    let functions =
        Vec::from_iter(Function::select(name)?.into_iter().zip(Function::select(name)?));
    let progress = crate::progress("", functions.len());
    let mut entries = Vec::new();
    for (double, single) in progress.wrap_iter(functions.iter()) {
        if wants("f64") {
            entries.extend(prove::<f64>(double, &progress)?);
        }
        if wants("f32") {
            entries.extend(prove::<f32>(single, &progress)?);
        }
    }

    let is_correct = functions.iter().any(|(function, _)| function.rounder.is_some());
    let slow_bound = is_correct.then(slow::bound).transpose()?;

    let mut table = crate::table(&["function", "type", "FMA", "bound in ULP", "set from", "to"]);
    let mut faults = Vec::new();
    for &Entry { function, float, fused, bound, span: [lo, hi], stated } in &entries {
        let shown = format!("{:.3}", (bound * 1e3).next_up().ceil() / 1e3);
        let (fma, with) = if fused { ("yes", "with") } else { ("no", "without") };
        table.add_row([function, float, fma, &shown, &lo.hex(), &hi.hex()]);
        if bound >= stated && !options.any_bound {
            faults.push(format!(
                "{float} {function} {with} FMA is not proved under {stated} ULP: the bound is {shown} for x from {lo:e} to {hi:e}"
            ));
        }
    }
    println!("{table}");
    if let Some(path) = &options.json {
        erfc_generator::write_atomically(path, &(serde_json::to_string_pretty(&entries)? + "\n"))
            .with_context(|| format!("cannot write {}", path.display()))?;
    }
    ensure!(faults.is_empty(), "{}", faults.join("\n"));
    println!("Each bound holds for every argument, and every table index is in range.");
    if let Some(bound) = slow_bound {
        println!(
            "In `correct`, the fast paths round correctly all that they do not decline, and the slow path is within 2^{} before it rounds.",
            show_log2(bound)
        );
    }
    Ok(())
}

fn prove<T: Real>(function: &Function<T>, progress: &ProgressBar) -> Result<[Entry; 2]> {
    let name = function.forms.name;
    progress.set_message(format!("{} {name}", T::NAME));
    let codes = [true, false].map(|fused| trace::code(name, T::TYPE, fused));
    let bounds = super::prove(function, &codes).with_context(|| format!("{} {name}", T::NAME))?;
    Ok([(true, bounds[0]), (false, bounds[1])].map(|(fused, bound)| Entry {
        function: name,
        float: T::NAME,
        fused,
        // A slow path may add its own error to half an ULP.
        bound: if function.rounder.is_some() { bound.error.next_up() } else { bound.error },
        span: [bound.lo, bound.hi],
        stated: function.max_ulp,
    }))
}
