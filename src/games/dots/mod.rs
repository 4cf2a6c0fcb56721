//! Dots and Boxes: closing a box earns another move, and capturing is optional.

mod board;
mod captures;
mod chains;
mod championship;
mod cursor;
mod definition;
mod dispersion;
mod endgame;
mod evaluator;
mod features;
mod first_network;
mod forecast;
mod grid;
mod mask;
mod network;
mod playout;
#[cfg(test)]
mod reference;
mod rules;
mod solver;

pub use definition::{DEFINITION, start};
pub use grid::{Grid, parse_size};
pub use rules::{Dots, Snapshot};

/// Boards whose masks fit one machine word: up to 64 dots, as on 7x7.
pub type SmallDots = Dots<u64>;

/// Boards of up to 128 dots, such as 10x10.
pub type LargeDots = Dots<u128>;
