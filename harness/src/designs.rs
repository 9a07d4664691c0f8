//! Measures copies of the runtime that `xtask` has built as shared libraries around other tables.

use std::mem::take;
use std::path::PathBuf;

use anyhow::{Context, Result};
use fastrand::Rng;
use indicatif::ProgressBar;
use libloading::Library;
use rayon::prelude::*;
use serde::Serialize;

use crate::accuracy::inputs;
use crate::accuracy::reference::par_references;
use crate::accuracy::search::{Findings, Search};
use crate::float::Real;
use crate::function::Function;
use crate::speed::timing::{Race, Run};
use crate::speed::workload::Workload;

#[derive(clap::Args)]
pub struct Options {
    #[arg(long = "type", value_parser = ["f32", "f64"])]
    float: String,
    /// Search as thoroughly as an adoption needs: both functions on the table, with and without FMA
    #[arg(long)]
    thorough: bool,
    libraries: Vec<PathBuf>,
}

#[derive(Serialize)]
struct Measured {
    function: &'static str,
    max_ulp: f64,
    worst_input: String,
    ns: f64,
    scalar_ns: f64,
}

/// Prints a JSON list with an entry for each library.
pub fn run(options: &Options) -> Result<()> {
    let measured =
        if options.float == "f32" { measure::<f32>(options)? } else { measure::<f64>(options)? };
    println!("{}", serde_json::to_string(&measured)?);
    Ok(())
}

/// One of the functions in `xtask/src/design/exports.rs`.
fn export<T: Real>(
    library: &Library,
    name: &str,
) -> Result<impl Fn(&[T], &mut [T]) + Sync + use<T>> {
    // SAFETY: that file gives each of them this type. The libraries are never unloaded.
    let call = *unsafe { library.get::<unsafe extern "C" fn(*const T, *mut T, usize)>(name) }?;
    Ok(move |input: &[T], output: &mut [T]| {
        // SAFETY: both slices have at least this length.
        unsafe { call(input.as_ptr(), output.as_mut_ptr(), input.len().min(output.len())) }
    })
}

fn measure<T: Real>(options: &Options) -> Result<Vec<Measured>> {
    let load = |path: &PathBuf| {
        // SAFETY: a copy of the runtime runs no code when it is loaded.
        let library = unsafe { Library::new(path) }
            .with_context(|| format!("cannot load {}", path.display()))?;
        Ok(&*Box::leak(Box::new(library)))
    };
    let libraries = options.libraries.iter().map(load).collect::<Result<Vec<_>>>()?;
    let function = Function::<T>::named("compact::erfc");

    let mut runs: Vec<Run<T>> = Vec::new();
    for library in &libraries {
        runs.push(Box::new(export(library, "erfc_slice")?));
        runs.push(Box::new(export(library, "erfc_scalar")?));
    }
    let mut rng = Rng::with_seed(0);
    let times =
        Race::ARRAY.time(&runs, |arguments| Workload::Usual.fill(&function, &mut rng, arguments));

    let errors = if options.thorough {
        libraries.iter().map(|library| thorough::<T>(library)).collect::<Result<_>>()?
    } else {
        sampled(&function, &libraries)?
    };
    let entry = |((function, max_ulp, x), times): ((_, _, T), &[f64])| Measured {
        function,
        // JSON has no infinity.
        max_ulp: f64::min(max_ulp, f64::MAX),
        worst_input: x.hex(),
        ns: times[0],
        scalar_ns: times[1],
    };
    Ok(errors.into_iter().zip(times.chunks(2)).map(entry).collect())
}

/// A function's name, its worst error and the argument.
type Worst<T> = (&'static str, f64, T);

fn with_and_without_fma(library: &Library, mut run: impl FnMut()) -> Result<()> {
    // SAFETY: the type is that of the export.
    let hold = unsafe { library.get::<extern "C" fn(u32) -> bool>("hold_vector_width") }?;
    [256, 128].into_iter().filter(|&width| hold(width)).for_each(|_| run());
    Ok(())
}

/// Every design sees the same arguments, so their true values are found once.
fn sampled<T: Real>(function: &Function<T>, libraries: &[&Library]) -> Result<Vec<Worst<T>>> {
    let arguments =
        inputs::sorted([inputs::random(function, 2_000_000, 0), inputs::edges(function)].concat());
    let truths = par_references(function.exact, &arguments);
    let worst = |library: &&Library| {
        let mut results = arguments.clone();
        let (evaluate, mut findings) = (export(library, "erfc_slice")?, Findings::default());
        with_and_without_fma(library, || {
            evaluate(&arguments, &mut results);
            findings =
                take(&mut findings).merge(Findings::judge(function, &arguments, &results, &truths));
        })?;
        let (error, x) = findings.worst();
        Ok((function.forms.name, error, x))
    };
    libraries.par_iter().map(worst).collect()
}

fn thorough<T: Real>(library: &Library) -> Result<Worst<T>> {
    let mut finds = Vec::new();
    for (name, symbol) in [("compact::erfc", "erfc_slice"), ("erfcx", "erfcx_slice")] {
        let function = &Function::<T>::named(name);
        let search = Search {
            function,
            evaluate: &export(library, symbol)?,
            progress: &ProgressBar::hidden(),
        };
        with_and_without_fma(library, || {
            let mut findings =
                search
                    .on([inputs::random(function, 4_000_000, 0), inputs::edges(function)].concat());
            if T::NAME == "f32" {
                // Closer to zero, both functions round to 1; further out, they do not use the table.
                let rank = |x| T::nearest(x).rank();
                let tiny = 2.0_f64.powi(-27);
                for ranks in [rank(-16.0)..rank(-tiny), rank(tiny)..rank(32.0)] {
                    findings = findings.merge(search.exhaustively(ranks));
                }
            }
            let (error, x) = search.refine(findings).worst();
            finds.push((name, error, x));
        })?;
    }
    finds
        .into_iter()
        .max_by(|a, b| a.1.total_cmp(&b.1))
        .context("the library runs on no instruction set")
}
