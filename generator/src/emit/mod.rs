//! A table as text or as a picture.

mod curve;
mod engine;
pub mod file;
mod identifier;
#[cfg(feature = "plot")]
mod plot;
mod taken;
pub mod template;
