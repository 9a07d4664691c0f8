//! Intervals, series, special functions and machine formats.

mod bessel;
mod erfc;
mod format;
pub mod function;
mod gamma;
pub mod interval;
mod normal;
#[cfg(test)]
pub mod oracle;
pub mod polynomial;
pub mod real;
pub mod series;
pub mod show;
pub mod size;
#[cfg(test)]
mod tests;
