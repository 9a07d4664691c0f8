//! `cargo xtask sweep`.

mod choice;
mod page;
mod row;

use std::fs;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use erfc_generator::write_atomically;
use rayon::prelude::*;

use crate::design::compile::{self, Depth};
use crate::design::{Design, Editable, MAX_DEGREE, MAX_PER_OCTAVE};
use row::Row;

/// Fits the erfcx table for many designs, compiles compact::erfc with each, and measures it
#[derive(clap::Args)]
pub struct Options {
    /// Numbers and ranges, with both ends included [default: 6..14 for f64, 2..10 for f32]
    #[arg(long, value_name = "LIST", value_parser = |text: &str| List::parse(text, MAX_DEGREE))]
    degree: Option<List>,
    /// The K of the bounds 2^(n/K) - 1: numbers and ranges from 1 to 64
    #[arg(long, value_name = "LIST", default_value = "1,2,4,8,16", value_parser = |text: &str| List::parse(text, MAX_PER_OCTAVE))]
    per_octave: List,
    #[arg(long = "type", value_name = "TYPE", default_value = "f64", value_parser = ["f32", "f64"])]
    float: String,
    /// Where to write sweep.json, .csv, .html and .svg [default: target/sweep]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    #[command(flatten)]
    limits: choice::Limits,
}

#[derive(Clone)]
struct List(Vec<u32>);

impl List {
    fn parse(text: &str, most: u32) -> Result<Self> {
        let number = |word: &str| {
            let number =
                word.trim().parse::<u32>().ok().filter(|number| (1..=most).contains(number));
            number.with_context(|| format!("{word:?} is not a whole number from 1 to {most}"))
        };
        let mut numbers = Vec::new();
        for item in text.split(',') {
            let (first, last) = item.split_once("..").unwrap_or((item, item));
            let range = number(first)?..=number(last.trim_start_matches('='))?;
            ensure!(!range.is_empty(), "{item} is empty; put the lower end first");
            numbers.extend(range);
        }
        numbers.sort_unstable();
        numbers.dedup();
        Ok(Self(numbers))
    }
}

pub fn run(options: &Options) -> Result<()> {
    let spec = Editable::open(&format!("erfcx_{}", options.float))?;
    let out = options.out.clone().unwrap_or(crate::root().join("target/sweep"));
    fs::create_dir_all(&out).with_context(|| format!("cannot create {}", out.display()))?;
    let usual = List(if options.float == "f32" { 2..=10 } else { 6..=14 }.collect());
    let degrees = &options.degree.as_ref().unwrap_or(&usual).0;
    let with_degrees =
        |&per_octave| degrees.iter().map(move |&degree| Design { degree, per_octave });
    let designs: Vec<_> = options.per_octave.0.iter().flat_map(with_degrees).collect();

    let progress = crate::progress("Fitting", designs.len());
    let fits: Vec<_> =
        designs.par_iter().map(|&design| spec.fit(design)).inspect(|_| progress.inc(1)).collect();
    drop(progress);
    let mut measured =
        compile::measure(&spec, &Vec::from_iter(fits.iter().flatten()), Depth::Quick)?.into_iter();
    let mut rows = Vec::new();
    for (&design, fit) in designs.iter().zip(&fits) {
        let outcome = fit.as_ref().map_err(|error| format!("{error:#}"));
        let outcome = outcome.and_then(|built| Ok((built, measured.next().expect("one per fit")?)));
        rows.push(Row::new(design, design == spec.shipped, outcome));
    }
    row::mark_front(&mut rows);

    let shipped = spec.fit(spec.shipped)?;
    let mut csv = csv::Writer::from_writer(Vec::new());
    rows.iter().try_for_each(|row| csv.serialize(row))?;
    for (file, text) in [
        ("sweep.json", serde_json::to_string_pretty(&rows)? + "\n"),
        ("sweep.csv", String::from_utf8(csv.into_inner()?)?),
        ("sweep.html", page::html(&options.float, &rows, &shipped.table)?),
        ("sweep.svg", page::speed_against_accuracy(&rows)?),
    ] {
        let path = out.join(file);
        write_atomically(&path, &text)
            .with_context(|| format!("cannot write {}", path.display()))?;
    }
    println!("{}", crate::table(&row::HEADER).add_rows(rows.iter().map(Row::cells)));
    println!("{}", row::METHOD);
    println!("Wrote sweep.html, .json, .csv and .svg to {}", out.display());
    choice::recommend(&spec, &shipped, &rows, &options.limits)
}
