//! One piece: the exchange, its centre, and the rounding of its coefficients.

mod center;
pub mod extent;
pub mod fitter;
pub mod form;
pub mod given;
mod lattice;
pub mod minimax;
pub mod piece;
mod rational;
pub mod remez;
mod retreat;
pub mod rounding;
pub mod shape;
mod simplex;
