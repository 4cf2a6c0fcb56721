//! What the rest of evoply knows of chess.

use super::Chess;
use crate::base::error::Result;
use crate::games::Game;
use crate::games::definition::{Definition, FromGame};
use crate::games::records::pgn::{numbered, tag_text};
use crate::games::records::{Format, Record, is_absorbed, replay};

const LINE_WIDTH: usize = 79;
const CHESS_ROSTER: [&str; 6] = ["Event", "Site", "Date", "Round", "White", "Black"];

pub static DEFINITION: Definition = Definition {
    names: &["chess"],
    replay_pgn: Some(|games, game| {
        replay::plainly(games, game, "White", |position, text| {
            position
                .downcast()
                .map_or_else(|| position.parse_move(text), |chess| Chess::parse_san(chess, text))
        })
    }),
    usual_format: Format::Pgn,
    write_record: |record, format| (format == Format::Pgn).then(|| pgn_text(record)),
    ..Definition::PLAIN
};

pub fn start<T: FromGame>(_name: &str) -> Result<T> {
    Ok(T::rules_only(Chess::default()))
}

fn pgn_text(record: &Record) -> String {
    let mut text = String::new();
    for name in CHESS_ROSTER {
        let unknown = if name == "Date" { "????.??.??" } else { "?" };
        let red = record.tag("Red").filter(|_| name == "White");
        text += &tag_text(name, record.tag(name).or(red).unwrap_or(unknown));
    }
    text += &tag_text("Result", record.result);
    let is_written = |name: &str| {
        name == "Red"
            || is_absorbed(name)
            || CHESS_ROSTER.iter().any(|r| r.eq_ignore_ascii_case(name))
    };
    for (name, value) in record.tags.iter().filter(|(name, _)| !is_written(name)) {
        text += &tag_text(name, value);
    }
    let start = record.start.position_text();
    if start != Chess::default().position_text() {
        text += &(tag_text("SetUp", "1") + &tag_text("FEN", &start));
    }
    let mut width = LINE_WIDTH;
    for item in numbered(record, Chess::san) {
        let fits = width + 1 + item.len() <= LINE_WIDTH;
        width = if fits { width + 1 + item.len() } else { item.len() };
        text.extend([if fits { " " } else { "\n" }, &item]);
    }
    text + "\n\n"
}
