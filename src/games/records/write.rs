//! The formats that records are written in.

use super::{Record, championship, pgn};
use crate::base::error::Result;
use crate::games::dots::Grid;

/// A way to write games. Each but `fen` reads back without loss.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum, serde::Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Format {
    /// PGN with the game's usual moves: ICCS for Xiangqi, SAN for chess
    Pgn,
    /// Xiangqi PGN with Chinese moves
    #[value(alias = "pgn-chinese")]
    Chinese,
    /// Xiangqi PGN with WXF moves
    #[value(alias = "pgn-wxf")]
    Wxf,
    /// Xiangqi PGN with ICCS moves
    #[value(alias = "pgn-iccs")]
    Iccs,
    /// The Dots and Boxes championship record, one game a line
    Championship,
    /// The same in the form of 2017, with all moves in one string
    #[value(name = "championship-2017")]
    #[serde(rename = "championship-2017")]
    Championship2017,
    /// The final positions, one a line
    #[value(aliases = ["epd", "positions"])]
    Fen,
}

/// The record in its game's usual format, such that several can be appended to one file.
pub fn to_text(record: &Record) -> Result<String> {
    let is_dots = Grid::of(&*record.start).is_some();
    to_text_as(record, if is_dots { Format::Championship } else { Format::Pgn })
}

/// The same in a format of choice, which is refused if it does not fit the game.
pub fn to_text_as(record: &Record, format: Format) -> Result<String> {
    match format {
        Format::Pgn | Format::Chinese | Format::Wxf | Format::Iccs => pgn::to_text(record, format),
        Format::Championship => championship::to_text(record, false),
        Format::Championship2017 => championship::to_text(record, true),
        Format::Fen => Ok(record.end().position_text() + "\n"),
    }
}
