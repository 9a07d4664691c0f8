//! A table as text or as a picture.

mod context;
mod curve;
mod engine;
pub mod file;
mod identifier;
pub mod kernel;
mod lanes;
#[cfg(feature = "plot")]
mod plot;
mod statements;
mod taken;
pub mod template;
