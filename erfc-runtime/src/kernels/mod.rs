//! The kernels, and the `exp` and `log` that they share. Each file states its identities, and
//! `docs/method.md` gives the reasons.

pub(crate) mod compact;
pub(crate) mod correct;
pub(crate) mod density;
pub(crate) mod erf;
pub(crate) mod erfc;
pub(crate) mod erfcx;
mod exp;
mod extremes;
mod factor;
pub(crate) mod gaussian;
pub(crate) mod gelu;
pub(crate) mod hazard;
pub(crate) mod interval;
pub(crate) mod inverse;
mod log;
pub(crate) mod logarithms;
pub(crate) mod mirror;
pub(crate) mod quantile_from_ln;
mod tail;
