//! Game records: reading the formats that users have, and writing the common ones.

mod championship;
mod pgn;
mod positions;
mod replay;
mod source;
#[cfg(test)]
mod tests;
mod write;
mod xiangqi;

use std::path::Path;

pub use source::{likeliest_game, read_checked, read_stream};
pub use write::{Format, to_text, to_text_as};
pub use xiangqi::{chinese_move, wxf_move};

use crate::base::error::Result;
use crate::base::seed::Seed;
use crate::games::{Game, History, Move, result_text};

/// The most moves that one game may have, counting those of both sides.
pub const MAX_PLIES: usize = 20_000;
const MAX_TAGS: usize = 1_000;
const MAX_TAG_BYTES: usize = 64 << 10;

type Tags = Vec<(String, String)>;
type Lines = Box<dyn Iterator<Item = Result<String>>>;

/// The games of one file, each read or refused on its own.
pub type Readings = Box<dyn Iterator<Item = Result<Reading>>>;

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

impl Record {
    /// The position after the last move.
    pub fn end(&self) -> Box<dyn Game> {
        self.start.after(&self.moves)
    }

    /// Each move in a notation of the game `G`, or in plain notation if it is another game.
    pub fn moves_as<G: Game>(&self, write: fn(&G, Move) -> String) -> Vec<String> {
        self.written_moves(|position, mv| {
            position.downcast().map_or_else(|| position.move_text(mv), |game| write(game, mv))
        })
    }

    /// Writes each move, given the position in which it is played.
    pub fn written_moves<T>(&self, mut write: impl FnMut(&dyn Game, Move) -> T) -> Vec<T> {
        let mut position = self.start.clone();
        let written = |&mv| {
            let text = write(&*position, mv);
            position.play(mv);
            text
        };
        self.moves.iter().map(written).collect()
    }

    /// Equal for duplicates: records with the same start, moves and result.
    pub fn fingerprint(&self) -> u64 {
        let start = Seed(self.start.key()).purpose(self.result);
        self.moves.iter().fold(start, |hash, mv| hash.index(mv.0.into())).0
    }

    /// The names of the first and the second player, by whichever colours the game has.
    pub fn players(&self) -> [Option<&str>; 2] {
        [["Red", "White"], ["Black", "Blue"]].map(|tags| tags.iter().find_map(|tag| self.tag(tag)))
    }

    /// A tag's value, whatever the letter case of its name.
    pub fn tag(&self, name: &str) -> Option<&str> {
        tag(&self.tags, name)
    }
}

/// A record, and what is doubtful about it.
pub struct Reading {
    pub record: Record,
    pub warnings: Vec<String>,
}

/// Streams the games or positions of a file in any supported format, FEN and EPD lists included.
/// A bad game is an `Err` item that names file, game and move, and the rest follow it.
///
/// Real games may go on after a repetition at which the rules would end them.
pub fn read(path: &Path, game: &dyn Game) -> Result<Box<dyn Iterator<Item = Result<Record>>>> {
    let readings = read_checked(path, game, None)?;
    Ok(Box::new(readings.map(|reading| reading.map(|reading| reading.record))))
}

fn tag<'a>(tags: &'a Tags, name: &str) -> Option<&'a str> {
    tags.iter().find(|(own, _)| own.eq_ignore_ascii_case(name)).map(|(_, value)| value.as_str())
}

/// The result that a word states, in any of its usual spellings.
pub fn result_named(word: &str) -> Option<&'static str> {
    Some(match word {
        "1-0" | "1:0" | "红胜" | "紅勝" | "红先胜" | "紅先勝" | "红方胜" | "紅方勝" | "黑负"
        | "黑負" => "1-0",
        "0-1" | "0:1" | "黑胜" | "黑勝" | "黑先胜" | "黑先勝" | "黑方胜" | "黑方勝" | "红先负"
        | "紅先負" | "红负" | "紅負" => "0-1",
        "1/2-1/2" | "1/2" | "½-½" | "0.5-0.5" | "和" | "和棋" | "和局" | "红先和" | "紅先和" => {
            "1/2-1/2"
        }
        "*" => "*",
        _ => return None,
    })
}

impl From<History> for Record {
    fn from(History { start, moves, position }: History) -> Self {
        Self { start, moves, result: result_text(position.outcome()), tags: Vec::new() }
    }
}
