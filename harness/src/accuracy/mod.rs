//! The error against MPFR.

pub mod command;
pub mod exact;
pub mod inputs;
pub mod reference;
pub mod search;
pub mod steps;
