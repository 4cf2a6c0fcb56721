//! What every game provides, and the games that evoply knows, one folder each.

pub mod chess;
pub mod chess960;
#[cfg(test)]
pub mod conformance;
pub mod definition;
pub mod dots;
pub mod protocol;
pub mod record_files;
pub mod records;
pub mod registry;
mod rules;
mod searchable;
pub(crate) mod solved;
pub mod surface;
pub mod xiangqi;

pub use rules::{
    Game, History, MAX_MOVES, Move, MoveList, Outcome, Side, illegal_move, result_text,
};
pub use searchable::{
    COUNTED_WIN, Cursor, MAX_EVALUATION, MAX_PLY, Policy, Proof, Ranked, RankedList, Score,
    Searchable, Solution, WIN,
};
