//! Lists with one entry a line: FEN, EPD, Dots positions, or an engine's `position … moves …`.

use super::replay::{Replay, placed};
use super::starts_with_board;
use super::{Lines, MAX_PLIES, Reading, Readings, result_named};
use crate::base::error::{Result, refuse};
use crate::base::files::excerpt;
use crate::games::Game;

pub fn is_comment(line: &str) -> bool {
    line.starts_with(['#', ';', '%']) || line.starts_with("//")
}

/// Whether a line is meant as an entry, be it sound or not.
pub fn is_entry(line: &str) -> bool {
    let entry = entry_cell(line);
    let mut words = entry.split_whitespace();
    let first = words.next().unwrap_or_default();
    starts_with_board(first)
        || first.eq_ignore_ascii_case("startpos")
        || starts_with_edges(first)
        || (is_plain_move(first) && words.all(|w| is_plain_move(w) || result_named(w).is_some()))
}

fn starts_with_edges(text: &str) -> bool {
    let edges = text.split_whitespace().next().unwrap_or_default();
    edges.len() >= 4 && edges.bytes().all(|byte| matches!(byte, b'0' | b'1'))
}

fn is_plain_move(word: &str) -> bool {
    let word = word.to_ascii_lowercase();
    match word.as_bytes() {
        [b'a'..=b'i', b'0'..=b'9', b'a'..=b'i', b'0'..=b'9', promotion @ ..] => promotion.len() < 2,
        [b'a'..=b'z', row @ .., b'h' | b'v'] => {
            !row.is_empty() && row.iter().all(u8::is_ascii_digit)
        }
        _ => false,
    }
}

/// The entry without the quotes, row numbers and further cells that a spreadsheet adds, and
/// without the words that an engine command puts before it.
fn entry_cell(line: &str) -> &str {
    let cells = line.split([',', ';']).map(|cell| cell.trim().trim_matches('"'));
    let edge_digits = |cell: &&str| cell.len() - cell.trim_start_matches(['0', '1']).len();
    let entry = (cells.clone().find(|cell| starts_with_board(cell)))
        .or_else(|| cells.clone().filter(|cell| starts_with_edges(cell)).max_by_key(edge_digits))
        .or_else(|| cells.clone().find(|cell| cell.contains(char::is_alphabetic)));
    ["position ", "fen:", "fen "].iter().fold(
        entry.unwrap_or_default(),
        |entry, prefix| match entry.split_at_checked(prefix.len()) {
            Some((start, rest)) if start.eq_ignore_ascii_case(prefix) => rest.trim_start(),
            _ => entry,
        },
    )
}

pub fn read(lines: Lines, game: Box<dyn Game>) -> Readings {
    let mut below_title = false;
    Box::new(lines.zip(1..).filter_map(move |(line, number): (_, u64)| {
        let line = match line {
            Ok(line) => line,
            Err(error) => return Some(Err(error)),
        };
        let line = line.trim();
        if is_comment(line) || !line.contains(char::is_alphanumeric) {
            return None;
        }
        below_title |= is_entry(line);
        below_title.then(|| placed(read_entry(line, &*game), || format!("line {number}")))
    }))
}

fn read_entry(line: &str, game: &dyn Game) -> Result<Reading> {
    let line = line.split(" #").next().and_then(|line| line.split(" //").next()).unwrap_or(line);
    if !is_entry(line) {
        refuse!(
            "`{}` is not a position of {}; start a comment with `#`",
            excerpt(line),
            game.name()
        );
    }
    let words: Vec<&str> = entry_cell(line).split_whitespace().collect();
    let (position, moves) = match words.iter().position(|word| word.eq_ignore_ascii_case("moves")) {
        Some(index) => (&words[..index], &words[index + 1..]),
        None if is_plain_move(words[0]) => words.split_at(0),
        None => (&words[..], &[][..]),
    };
    let mut replay = Replay::from_position(game, Some(&position_fields(position)))?;
    if moves.len() > MAX_PLIES {
        refuse!("more than {MAX_PLIES} moves");
    }
    for (word, number) in moves.iter().take_while(|word| stated_result(word).is_none()).zip(1..) {
        let mv =
            replay.game.position.parse_move(word).map_err(|e| e.at(format!("move {number}")))?;
        replay.game.play(mv);
    }
    Ok(replay.finish(stated_result(line), Vec::new()))
}

/// The position without the operations or the result that follow it.
fn position_fields(words: &[&str]) -> String {
    let has_edges = words.first().is_some_and(|first| starts_with_edges(first));
    let belongs = |&(index, word): &(usize, &&str)| match (index, word.as_bytes()) {
        (0, _) => !word.eq_ignore_ascii_case("startpos"),
        _ if has_edges => stated_result(word).is_none(),
        (1, _) | (3, [b'a'..=b'h', b'3' | b'6']) => true,
        (2, castling) if castling.iter().all(|right| b"KQkqAHah".contains(right)) => true,
        (_, field) => field == b"-" || field.iter().all(u8::is_ascii_digit),
    };
    let fields: Vec<&str> = words.iter().enumerate().take_while(belongs).map(|(_, w)| *w).collect();
    fields.join(" ")
}

/// A result after the position, as training sets give it: `c9 "1-0"`, `1-0` or `[0.5]`.
fn stated_result(line: &str) -> Option<&'static str> {
    line.split([' ', '\t', ',', ';', '"', '|']).find_map(|word| match word {
        "[1.0]" | "[1]" => Some("1-0"),
        "[0.0]" | "[0]" => Some("0-1"),
        "[0.5]" => Some("1/2-1/2"),
        _ if word.contains('-') => result_named(word.trim_matches(['[', ']'])),
        _ => None,
    })
}
