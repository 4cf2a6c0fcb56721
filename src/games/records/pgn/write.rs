//! Writing PGN.

use super::tags;
use crate::base::error::{Result, refuse};
use crate::games::chess::Chess;
use crate::games::records::replay::is_absorbed;
use crate::games::records::{Format, Record, chinese_move, wxf_move};
use crate::games::xiangqi::Xiangqi;
use crate::games::{Game, Move, Side};

const LINE_WIDTH: usize = 79;
const CHESS_ROSTER: [&str; 6] = ["Event", "Site", "Date", "Round", "White", "Black"];

pub fn to_text(record: &Record, format: Format) -> Result<String> {
    let start = &*record.start;
    match (start.name().as_str(), format) {
        ("xiangqi", Format::Chinese) => Ok(xiangqi(record, "Chinese", chinese_move)),
        ("xiangqi", Format::Wxf) => Ok(xiangqi(record, "WXF", wxf_move)),
        ("xiangqi", _) => Ok(xiangqi(record, "ICCS", iccs_move)),
        ("chess", Format::Pgn) => Ok(chess(record)),
        ("chess", _) => refuse!("that notation is for Xiangqi; write chess as `pgn`"),
        (name, _) => {
            refuse!("there is no PGN for {name}; Dots and Boxes is written as `championship`")
        }
    }
}

fn iccs_move(position: &Xiangqi, mv: Move) -> String {
    let text = position.move_text(mv).to_ascii_uppercase();
    format!("{}-{}", &text[..2], &text[2..])
}

/// One numbered move a line, which is what Xiangqi programs expect.
fn xiangqi(record: &Record, notation: &str, write: fn(&Xiangqi, Move) -> String) -> String {
    let mut text = tags::to_text("Game", "Chinese Chess");
    for (name, value) in record.tags.iter().filter(|(name, _)| !is_absorbed(name)) {
        text += &tags::to_text(name, value);
    }
    text += &tags::to_text("Result", record.result);
    let start = record.start.position_text();
    if start != Xiangqi::default().position_text() {
        text += &tags::to_text("FEN", &start);
    }
    text += &tags::to_text("Format", notation);
    format!("{text}\n{}\n\n", numbered(record, write).join("\n"))
}

fn chess(record: &Record) -> String {
    let mut text = String::new();
    for name in CHESS_ROSTER {
        let unknown = if name == "Date" { "????.??.??" } else { "?" };
        let red = record.tag("Red").filter(|_| name == "White");
        text += &tags::to_text(name, record.tag(name).or(red).unwrap_or(unknown));
    }
    text += &tags::to_text("Result", record.result);
    let is_written = |name: &str| {
        name == "Red"
            || is_absorbed(name)
            || CHESS_ROSTER.iter().any(|r| r.eq_ignore_ascii_case(name))
    };
    for (name, value) in record.tags.iter().filter(|(name, _)| !is_written(name)) {
        text += &tags::to_text(name, value);
    }
    let start = record.start.position_text();
    if start != Chess::default().position_text() {
        text += &(tags::to_text("SetUp", "1") + &tags::to_text("FEN", &start));
    }
    let mut width = LINE_WIDTH;
    for item in numbered(record, Chess::san) {
        let fits = width + 1 + item.len() <= LINE_WIDTH;
        width = if fits { width + 1 + item.len() } else { item.len() };
        text.extend([if fits { " " } else { "\n" }, &item]);
    }
    text + "\n\n"
}

/// Each number with its two moves, and then the result.
fn numbered<G: Game>(record: &Record, write: fn(&G, Move) -> String) -> Vec<String> {
    let mut moves = record.moves_as(write);
    if record.start.to_move() == Side::Second && !moves.is_empty() {
        moves.insert(0, "...".into());
    }
    let pairs = moves.chunks(2).zip(1..).map(|(pair, number): (_, u32)| match pair {
        [skipped, reply] if skipped == "..." => format!("{number}... {reply}"),
        _ => format!("{number}. {}", pair.join(" ")),
    });
    pairs.chain([record.result.to_owned()]).collect()
}
