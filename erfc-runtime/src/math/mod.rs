//! The pieces that kernels are built from.

pub(crate) mod exp;
pub(crate) mod log;
mod lookup;
pub(crate) mod octaves;
pub(crate) mod polynomial;
pub(crate) mod rows;
pub(crate) mod wide;
