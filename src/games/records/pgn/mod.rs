//! PGN, and the looser texts that people call PGN: moves under a title, or with no tags at all.

mod split;
mod tags;

pub use split::{Splitter, split};
pub use tags::{is_tag_line, tag_text};

use super::{Record, Tags, is_absorbed, move_number};
use crate::base::error::Result;
use crate::games::{Game, Move, Side};

pub type Drafts = Box<dyn Iterator<Item = Result<Draft>>>;

/// A game as written, before its moves are checked.
#[derive(Debug, Default, PartialEq)]
pub struct Draft {
    /// The line on which the game starts.
    pub line: usize,
    pub tags: Tags,
    /// The main line.
    pub moves: Vec<WrittenMove>,
    /// Each move number, and how many moves stand before it.
    pub numbers: Vec<(usize, usize)>,
    /// The result that follows the moves.
    pub result: Option<&'static str>,
    /// What makes the text unreadable, if anything does.
    pub flaw: Option<String>,
    pub warnings: Vec<String>,
}

#[derive(Debug, PartialEq)]
pub struct WrittenMove {
    pub line: usize,
    pub text: String,
}

/// The tags in the standard's order: its roster of seven, and then the others by name.
pub fn tags_text(record: &Record, added: &[(&str, &str)]) -> String {
    const ROSTER: [&str; 9] =
        ["Game", "Event", "Site", "Date", "Round", "White", "Red", "Black", "Result"];
    let own = record.tags.iter().filter(|(name, _)| !is_absorbed(name));
    let own = own.map(|(name, value)| (name.as_str(), value.as_str()));
    let all = own.chain(added.iter().copied()).chain([("Result", record.result)]);
    let placed = |(name, value): (_, _)| {
        let place = ROSTER.iter().position(|own| own.eq_ignore_ascii_case(name));
        (place.unwrap_or(ROSTER.len()), place.map_or(name, |place| ROSTER[place]), value)
    };
    let mut tags: Vec<_> = all.map(placed).collect();
    tags.sort_by_key(|&(place, name, _)| (place, name));
    tags.into_iter().map(|(_, name, value)| tag_text(name, value)).collect()
}

/// Each number with its two moves, and then the result.
pub fn numbered<G: Game>(record: &Record, write: fn(&G, Move) -> String) -> Vec<String> {
    let mut moves = record.written_moves(|position, mv| {
        position.downcast().map_or_else(|| position.move_text(mv), |game| write(game, mv))
    });
    for (mv, comment) in moves.iter_mut().zip(&record.comments).filter(|(_, it)| !it.is_empty()) {
        *mv += &format!(" {{{comment}}}");
    }
    if record.start.to_move() == Side::Second && !moves.is_empty() {
        moves.insert(0, "...".into());
    }
    let pairs =
        moves.chunks(2).zip(move_number(&*record.start)..).map(|(pair, number)| match pair {
            [skipped, reply] if skipped == "..." => format!("{number}... {reply}"),
            _ => format!("{number}. {}", pair.join(" ")),
        });
    pairs.chain([record.result.to_owned()]).collect()
}
