//! Fits and proves every row of one design.

use std::sync::Mutex;

use indicatif::ProgressBar;
use rayon::prelude::*;

use crate::error::Error;
use crate::kernel::design::{Design, Lifts, Setting, Settings};
use crate::kernel::evaluation::Code;
use crate::kernel::rows::Row;
use crate::kernel::subject::Subject;
use crate::options::Outside;
use crate::program::code::{Fusing, Program, Rows};
use crate::program::prover::Bound;
use crate::table::parallel;

#[derive(Clone, Copy)]
pub struct Limits {
    pub max_ulp: f64,
    pub max_bytes: usize,
    pub outside: Outside,
}

/// A kernel with its table, with and without fused operations.
pub struct Proved {
    pub design: Design,
    pub fused: Code,
    pub unfused: Code,
    /// The arguments that each row serves, and its bound, in the table's order. Some serve none.
    pub rows: Vec<Option<Bound>>,
    /// The bound on both programs, in ULP.
    pub ulp: f64,
    pub bytes: usize,
    pub nanoseconds: f64,
}

pub enum Failure {
    /// A row is not accurate enough, at these arguments.
    Row {
        number: usize,
        bound: Bound,
    },
    Fatal(Error),
}

/// A design to be tried, and the time that the cost model gives it.
pub struct Attempt<'a> {
    pub subject: &'a Subject,
    pub limits: Limits,
    pub lifts: Lifts,
    pub design: Design,
    pub nanoseconds: f64,
}

impl Attempt<'_> {
    /// Takes the design's `rows` in this `order`, which has each once, and stops at a failure.
    pub fn run(
        self,
        rows: &[Row],
        order: &[usize],
        progress: &ProgressBar,
    ) -> Result<Proved, Failure> {
        let Self { subject, limits: Limits { max_ulp, outside, .. }, lifts, design, nanoseconds } =
            self;
        let each = Vec::from_par_iter(
            rows.par_iter().map(|row| Setting::at(subject, lifts, row.middle())),
        );
        let settings = Settings::new(rows.iter().map(|row| row.lo).zip(each.iter().cloned()));
        let [fused, unfused] = [Fusing::Always, Fusing::Never]
            .map(|fusing| Code::new(subject, outside, &design, &settings, fusing));
        let width = design.shape.degree + 1 + fused.columns.len();
        // Each row is proved in a table whose other rows are NaN, so the proof shows that it alone is read.
        let mut table =
            Rows { width, numbers: vec![f64::NAN; design.layout.rows(subject.float_type) * width] };
        // A fresh copy of the table for each row would take quadratic time.
        let spares = Mutex::new(Vec::new());
        let finish = |&number: &usize| {
            let (row, setting) = (&rows[number], &each[number]);
            let failure = |bound| Failure::Row { number, bound };
            let unbounded = Bound { error: f64::INFINITY, lo: row.lo, hi: row.hi };
            let mut numbers = row
                .fit(subject, &design, -libm::ilogb(setting.lowering))
                .ok_or(failure(unbounded))?;
            numbers.extend(fused.columns.iter().map(|field| field.of(setting)));
            let spare = spares.lock().expect("nothing panics with it").pop();
            let mut programs = spare.unwrap_or_else(|| {
                [&unfused, &fused].map(|code| code.with_table(table.clone()).program)
            });
            set_row(&mut programs, row.index, &numbers);
            let degree = design.shape.degree + setting.factors.len();
            let bound = row.prove(subject, &programs, degree, max_ulp).map_err(Failure::Fatal)?;
            set_row(&mut programs, row.index, &vec![f64::NAN; width]);
            spares.lock().expect("nothing panics with it").push(programs);
            if bound.error < max_ulp {
                Ok((row, numbers, bound.error))
            } else {
                Err(failure(bound))
            }
        };
        let finished = parallel::map(order, progress, finish)?;

        table.numbers.fill(0.0);
        let mut bounds = vec![None; table.count()];
        for (row, numbers, error) in finished {
            table.numbers[row.index * width..][..width].copy_from_slice(&numbers);
            let earlier = bounds[row.index].replace(Bound { error, lo: row.lo, hi: row.hi });
            assert!(earlier.is_none(), "no two stretches share a row");
        }
        Ok(Proved {
            ulp: bounds.iter().flatten().map(|bound| bound.error).fold(0.0, f64::max),
            bytes: design.bytes(width, subject.float_type),
            fused: fused.with_table(table.clone()),
            unfused: unfused.with_table(table),
            rows: bounds,
            design,
            nanoseconds,
        })
    }
}

fn set_row(programs: &mut [Program], index: usize, numbers: &[f64]) {
    for program in programs {
        program.tables[0].numbers[index * numbers.len()..][..numbers.len()]
            .copy_from_slice(numbers);
    }
}
