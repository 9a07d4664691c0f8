//! The kernels. Each file states its identities; `docs/method.md` gives the reasons.

pub(crate) mod compact;
pub(crate) mod erf;
pub(crate) mod erfc;
pub(crate) mod erfcx;
pub(crate) mod inverse;
pub(crate) mod logarithms;
mod tail;
