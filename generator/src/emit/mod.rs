//! A table as text or as a picture.

mod context;
mod curve;
mod engine;
pub mod file;
mod identifier;
#[cfg(feature = "plot")]
mod plot;
mod statements;
mod taken;
pub mod template;
