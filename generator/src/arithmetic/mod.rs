//! Intervals, series, special functions and machine formats.

mod bessel;
mod format;
pub mod function;
pub mod interval;
mod normal;
#[cfg(test)]
pub mod oracle;
pub mod polynomial;
pub mod real;
pub mod series;
pub mod show;
pub mod size;
pub mod special;
#[cfg(test)]
mod tests;
