//! Speed, beside other libraries.

#[cfg(feature = "peers")]
pub mod command;
#[cfg(feature = "peers")]
mod interval;
#[cfg(feature = "peers")]
mod peers;
#[cfg(feature = "peers")]
mod plot;
#[cfg(feature = "peers")]
mod suites;
pub mod timing;
pub mod workload;
