//! The error against MPFR.

pub mod command;
pub mod exact;
pub mod hard;
pub mod inputs;
pub mod interval;
pub mod nearest;
pub mod reference;
pub mod search;
pub mod steps;
