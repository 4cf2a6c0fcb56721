//! What the rest of evoply knows of chess.

use super::{Chess, san};
use crate::games::Game;
use crate::games::definition::Definition;
use crate::games::records::pgn::{numbered, tags_text};
use crate::games::records::replay::{Notation, plainly};
use crate::games::records::words::Spelling;
use crate::games::records::{Format, Record};

const LINE_WIDTH: usize = 79;
const CHESS_ROSTER: [&str; 6] = ["Event", "Site", "Date", "Round", "White", "Black"];

pub static DEFINITION: Definition = USUAL;

pub const USUAL: Definition = Definition {
    names: &["chess"],
    capture_gain: |position, mv| position.downcast().map_or(0, |it: &Chess| it.capture_gain(mv)),
    is_in_check: |position| {
        position.downcast().is_some_and(|it: &Chess| !it.board.checkers().is_empty())
    },
    notation: Notation {
        first_side: "White",
        variants: &[],
        is_board: |board| board.matches('/').count() < 8 && board.contains('/'),
        spelling: Spelling { is_move: Some(san::is_move), ..Spelling::PLAIN },
        reader: || {
            plainly("White", |position, text| match position.downcast() {
                Some(chess) => Chess::parse_san(chess, text),
                None => position.parse_move(text),
            })
        },
    },
    usual_format: Format::Pgn,
    write_record: |record, format| (format == Format::Pgn).then(|| pgn_text(record)),
    ..Definition::PLAIN
};

fn pgn_text(record: &Record) -> String {
    let mut record = record.clone();
    if record.tag("White").is_none() {
        record.tags.iter_mut().filter(|tag| tag.0 == "Red").for_each(|tag| tag.0 = "White".into());
    }
    let mut added = Vec::new();
    for name in CHESS_ROSTER.into_iter().filter(|name| record.tag(name).is_none()) {
        added.push((name, if name == "Date" { "????.??.??" } else { "?" }));
    }
    let start = record.start.position_text();
    let is_960 = record.start.downcast::<Chess>().is_some_and(|start| start.is_960);
    added.extend(is_960.then_some(("Variant", "Chess960")));
    if is_960 || start != Chess::default().position_text() {
        added.extend([("SetUp", "1"), ("FEN", &start)]);
    }
    let mut text = tags_text(&record, &added);
    let mut width = LINE_WIDTH;
    for item in numbered(&record, Chess::san) {
        let fits = width + 1 + item.len() <= LINE_WIDTH;
        width = if fits { width + 1 + item.len() } else { item.len() };
        text.extend([if fits { " " } else { "\n" }, &item]);
    }
    text + "\n\n"
}
