//! erf and erfc, correctly rounded. `docs/correct.md` says what is proved.
//!
//! A fast kernel finds the value to some ten bits more than the type has, and declines an argument
//! if its error could change the rounding. That then passes down the chain to the slow kernel.

mod tables;

mod rounding;
pub mod slow;

mod grid;

mod ends;

mod body;

pub(crate) use body::{Erf, Erfc};
