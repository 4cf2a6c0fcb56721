//! Game records: reading the formats that users have, and writing the common ones.

use std::path::Path;

use crate::error::Result;
use crate::game::{Game, Move};

/// One game, or one position if it has no moves.
#[derive(Clone)]
pub struct Record {
    pub start: Box<dyn Game>,
    pub moves: Vec<Move>,
    /// `1-0`, `0-1`, `1/2-1/2` or `*`.
    pub result: &'static str,
    /// PGN-style tags, such as `Red`, `Black`, `Event` and `Termination`.
    pub tags: Vec<(String, String)>,
}

/// Streams the games or positions of a file in any supported format, FEN and EPD lists included.
/// A bad game is an `Err` item that names file, game and move, and the rest follow it.
pub fn read(_path: &Path, _game: &dyn Game) -> Result<Box<dyn Iterator<Item = Result<Record>>>> {
    todo!()
}

/// The record in its game's usual format, such that several can be appended to one file.
pub fn to_text(_record: &Record) -> Result<String> {
    todo!()
}
