//! PGN, and the looser texts that people call PGN: moves under a title, or with no tags at all.

mod split;
mod tags;
mod words;
mod write;

pub use split::Games;
pub use tags::is_tag_line;
pub use words::{fold_width, starts_with_first_move};
pub use write::to_text;

use super::Tags;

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
