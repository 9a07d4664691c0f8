//! The pieces that kernels are built from.

pub(crate) mod columns;
pub(crate) mod exp;
pub(crate) mod log;
pub(crate) mod polynomial;
pub(crate) mod rows;
pub(crate) mod wide;
