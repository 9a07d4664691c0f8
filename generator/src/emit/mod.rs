//! A table as text or as a picture.

mod curve;
pub mod file;
mod plot;
pub mod template;
