//! What the sweep found for one design.

use serde::Serialize;

use crate::design::Design;
use crate::design::compile::Measured;
use crate::tables::Built;

pub const HEADER: [&str; 9] =
    ["K", "degree", "bytes", "proved error", "ULP", "at", "slice ns", "scalar ns", "note"];

pub const METHOD: &str = "ULP is the sampled worst of compact::erfc, with and without FMA. \
    ns is the median per element, on 4,096 arguments from [-6, 6]. \
    No other design matches one on the front in all of bytes, ULP and slice ns.";

/// The figures are absent if the design failed.
#[derive(Default, Serialize)]
pub struct Row {
    pub degree: u32,
    pub per_octave: u32,
    pub bytes: Option<usize>,
    /// The proved relative error of the table.
    pub error: Option<f64>,
    pub max_ulp: Option<f64>,
    pub worst_input: Option<String>,
    pub ns: Option<f64>,
    pub scalar_ns: Option<f64>,
    pub pareto: bool,
    pub shipped: bool,
    pub failure: Option<String>,
}

/// What designs compete on: less is better.
#[derive(Clone, Copy, PartialEq)]
pub struct Costs {
    pub bytes: f64,
    pub ulp: f64,
    pub ns: f64,
}

impl Row {
    pub fn new(design: Design, shipped: bool, outcome: Result<(&Built, Measured), String>) -> Self {
        let row = Self {
            degree: design.degree,
            per_octave: design.per_octave,
            shipped,
            ..Self::default()
        };
        match outcome {
            Ok((built, measured)) => Self {
                bytes: Some(built.bytes()),
                error: Some(built.table.worst_error()),
                max_ulp: Some(measured.max_ulp),
                worst_input: Some(measured.worst_input),
                ns: Some(measured.ns),
                scalar_ns: Some(measured.scalar_ns),
                ..row
            },
            Err(reason) => Self { failure: Some(reason), ..row },
        }
    }

    pub fn design(&self) -> Design {
        Design { degree: self.degree, per_octave: self.per_octave }
    }

    pub fn costs(&self) -> Option<Costs> {
        Some(Costs { bytes: self.bytes? as f64, ulp: self.max_ulp?, ns: self.ns? })
    }

    /// Matches [`HEADER`].
    pub fn cells(&self) -> Vec<String> {
        let figure = |x: f64| {
            if x < 1e4 { format!("{x:.2}") } else { format!("{x:.1e}") }
        };
        let notes = [
            self.pareto.then_some("front"),
            self.shipped.then_some("shipped"),
            self.failure.as_deref(),
        ];
        let cells = [
            Some(self.per_octave.to_string()),
            Some(self.degree.to_string()),
            self.bytes.map(|bytes| bytes.to_string()),
            self.error.map(|error| format!("2^{:.1}", (error.log2() * 10.0).ceil() / 10.0)),
            self.max_ulp.map(figure),
            self.worst_input.clone(),
            self.ns.map(figure),
            self.scalar_ns.map(figure),
            Some(Vec::from_iter(notes.into_iter().flatten()).join(", ")),
        ];
        cells.map(Option::unwrap_or_default).into()
    }
}

pub fn mark_front(rows: &mut [Row]) {
    let all: Vec<_> = rows.iter().filter_map(Row::costs).collect();
    let beats =
        |a: &Costs, b: &Costs| a != b && a.bytes <= b.bytes && a.ulp <= b.ulp && a.ns <= b.ns;
    for row in rows {
        row.pareto = row.costs().is_some_and(|own| !all.iter().any(|other| beats(other, &own)));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_front_leaves_out_beaten_and_failed_designs() {
        let row = |bytes, ulp, ns| Row {
            bytes: Some(bytes),
            max_ulp: Some(ulp),
            ns: Some(ns),
            ..Row::default()
        };
        let failed = Row::new(Design { degree: 3, per_octave: 2 }, false, Err("no fit".into()));
        let mut rows = [row(100, 1.0, 2.0), row(100, 1.0, 3.0), row(50, 9.0, 9.0), failed];
        mark_front(&mut rows);
        assert_eq!(rows.each_ref().map(|row| row.pareto), [true, false, true, false]);
        assert_eq!(rows[3].cells(), ["2", "3", "", "", "", "", "", "", "no fit"]);
    }
}
