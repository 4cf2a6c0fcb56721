//! The games that evoply knows, one folder each.

pub mod chess;
pub mod dots;
pub mod xiangqi;
