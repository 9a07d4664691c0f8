#![doc = include_str!("../README.md")]
#![forbid(unsafe_code)]
#![warn(missing_docs)]

// Numbers and expressions.
mod error;
mod expression;
mod function;
mod interval;
mod jet;
mod number;
mod parser;
mod real;
mod series;
mod special;

// One piece: model, fit, round, bound.
mod basis;
mod cell;
mod center;
mod form;
mod lattice;
mod minimax;
mod model;
mod piece;
mod polynomial;
mod problem;
mod remez;
mod residual;
mod rounding;
mod singularity;
mod tiling;

// A table: what is asked for, and what is found.
mod constants;
mod fit;
mod options;
mod partition;
mod search;
mod spec;
mod table;

// Output.
mod curve;
mod emit;
mod file;
mod plot;

pub use emit::{C_TEMPLATE, REPORT_TEMPLATE, RUST_TEMPLATE};
pub use error::Error;
pub use file::write_atomically;
pub use options::{Center, ConstantTerm, FloatType, Measure};
pub use partition::Partition;
pub use spec::{ConstantSpec, Spec};
pub use table::{Constant, Piece, Table};
