//! What every game provides, and the games that evoply knows, one folder each.

pub mod chess;
#[cfg(test)]
pub mod conformance;
pub mod dots;
pub mod records;
mod rules;
mod searchable;
pub mod surface;
pub mod xiangqi;

pub use rules::*;
pub use searchable::*;
