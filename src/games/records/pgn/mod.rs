//! PGN, and the looser texts that people call PGN: moves under a title, or with no tags at all.

mod split;
mod tags;
mod words;

pub use split::Games;
pub use tags::{is_tag_line, tag_text};
pub use words::{LeadingMove, fold_width, starts_with_first_move};

use super::{Record, Tags};
use crate::games::{Game, Move, Side};

/// A game as written, before its moves are checked.
#[derive(Debug, Default, PartialEq)]
pub struct Draft {
    /// The line on which the game starts.
    pub line: usize,
    pub tags: Tags,
    /// The main line.
    pub moves: Vec<WrittenMove>,
    /// The result that follows the moves.
    pub result: Option<&'static str>,
    /// What makes the text unreadable, if anything does.
    pub flaw: Option<String>,
}

#[derive(Debug, PartialEq)]
pub struct WrittenMove {
    pub line: usize,
    pub text: String,
}

/// Each number with its two moves, and then the result.
pub fn numbered<G: Game>(record: &Record, write: fn(&G, Move) -> String) -> Vec<String> {
    let mut moves = record.written_moves(|position, mv| {
        position.downcast().map_or_else(|| position.move_text(mv), |game| write(game, mv))
    });
    if record.start.to_move() == Side::Second && !moves.is_empty() {
        moves.insert(0, "...".into());
    }
    let pairs = moves.chunks(2).zip(1..).map(|(pair, number): (_, u32)| match pair {
        [skipped, reply] if skipped == "..." => format!("{number}... {reply}"),
        _ => format!("{number}. {}", pair.join(" ")),
    });
    pairs.chain([record.result.to_owned()]).collect()
}
