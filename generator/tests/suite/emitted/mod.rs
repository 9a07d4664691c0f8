//! Emitted Rust and C compile without warnings, and are as good as they are said to be.

mod compiled;
mod judge;
mod known;
mod random;
mod text;
