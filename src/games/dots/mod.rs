//! Dots and Boxes: closing a box earns another move, and capturing is optional.

mod board;
mod cursor;
mod grid;
mod mask;
mod rules;

pub use grid::{Direction, Edge, Grid, parse_size};
pub use rules::{Dots, Snapshot};

/// Boards whose masks fit one machine word: up to 64 dots, as on 7x7.
pub type SmallDots = Dots<u64>;

/// Boards of up to 128 dots, such as 10x10.
pub type LargeDots = Dots<u128>;
