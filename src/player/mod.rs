//! Players, built in or outside, behind one trait.

mod kit;
pub mod outside;
mod spec;
mod turn;

pub use kit::*;
pub use spec::*;
pub use turn::*;
