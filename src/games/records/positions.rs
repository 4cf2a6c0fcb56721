//! Lists with one entry a line: FEN, EPD, Dots positions, or an engine's `position … moves …`.

use super::entry::{self, Entry};
use super::numbers::Columns;
use super::pgn::{self, Drafts, Splitter};
use super::replay::Notation;
use super::words::{Spelling, is_plain_move};
use super::{Lines, Record, result_named};
use crate::games::Game;

/// So many lines show what a list's numbers mean.
const JUDGED_LINES: usize = 1000;

pub fn is_comment(line: &str) -> bool {
    line.starts_with(['#', ';', '%']) || line.starts_with("//")
}

/// Whether a line shows that its text is a list.
pub fn is_entry(line: &str) -> bool {
    let is_plain = |cell: &str| {
        let mut words = cell.trim().trim_matches('"').split_whitespace();
        words.next().is_some_and(is_plain_move)
            && words.all(|word| is_plain_move(word) || result_named(word).is_some())
    };
    entry::has_position(line) || line.split([',', ';', '\t']).any(is_plain)
}

/// What stands above the current line, which decides whether its moves continue that entry.
enum Above {
    Title,
    Position(String),
    MovesOfPosition,
    WholeEntry,
}

/// What a list's first lines show of its columns.
fn columns<'a>(lines: impl Iterator<Item = &'a String>, spelling: Spelling) -> Columns {
    let mut lines = lines.map(|line| line.trim()).filter(|line| !is_comment(line)).peekable();
    let titles = std::iter::from_fn(|| lines.next_if(|line| !is_meant_as_entry(line, spelling)));
    let names = titles.filter_map(entry::header).last().unwrap_or_default();
    let mut columns = Columns { names, ..Columns::default() };
    let numbers =
        Vec::from_iter(lines.flat_map(|line| entry::parse(line, &columns, spelling).numbers));
    columns.judge(numbers.into_iter());
    columns
}

pub fn drafts(mut lines: Lines, game: Box<dyn Game>, notation: &'static Notation) -> Drafts {
    let (mut above, spelling) = (Above::Title, notation.spelling);
    let head = Vec::from_iter(lines.by_ref().take(JUDGED_LINES));
    let columns = columns(head.iter().flatten(), spelling);
    pgn::split(Box::new(head.into_iter().chain(lines)), spelling, move |games, line| {
        if is_comment(line) || !line.contains(char::is_alphanumeric) {
            return;
        }
        if matches!(above, Above::Title) && !is_meant_as_entry(line, spelling) {
            return;
        }
        let entry = match result_named(line) {
            Some(result) => Entry { label: Some(result.into()), ..Entry::default() },
            None => entry::parse(line, &columns, spelling),
        };
        let goes_on = match (&entry.position, &above) {
            (Some(_), _) => false,
            _ if entry.moves.is_empty() => true,
            (_, Above::Position(position)) => {
                let plies = |from| plies_from(from, &entry.moves, &*game, notation);
                plies(position) >= plies("")
            }
            (_, above) => matches!(above, Above::MovesOfPosition),
        };
        if !goes_on {
            games.close_game();
        }
        above = match &entry {
            Entry { position: Some(position), moves, flaw: None, .. } if moves.is_empty() => {
                Above::Position(position.clone())
            }
            Entry { label: None, .. } if goes_on => Above::MovesOfPosition,
            _ => Above::WholeEntry,
        };
        games.take_entry(entry);
    })
}

/// Whether a line is meant as an entry, so that a mistyped first one does not pass for a title.
fn is_meant_as_entry(line: &str, spelling: Spelling) -> bool {
    let first = line.split_whitespace().next().unwrap_or_default();
    let is_board = first.matches(['/', '\\']).count() >= 3 && !first.contains([':', '.']);
    is_board || is_entry(line) || entry::is_moves(line, spelling)
}

/// How many of some moves can be played from a position.
fn plies_from(position: &str, moves: &str, game: &dyn Game, notation: &Notation) -> usize {
    let mut games = Splitter::new(notation.spelling);
    let (position, moves) = (Some(position.into()), moves.into());
    games.take_entry(Entry { position, moves, ..Entry::default() });
    notation.plies_played(&games.draft, game)
}

/// A record's final position as EPD, with its counters and its result.
pub fn epd(record: &Record) -> String {
    let position = record.end().position_text();
    let text = match position.split(' ').collect::<Vec<_>>()[..] {
        [board, side, castling, passed, clock, number] => {
            format!("{board} {side} {castling} {passed} hmvc {clock}; fmvn {number};")
        }
        _ => position,
    };
    match record.label() {
        "*" => text + "\n",
        result => format!("{text} c9 \"{result}\";\n"),
    }
}
