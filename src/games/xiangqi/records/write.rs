//! Writing PGN.

use super::{chinese_move, wxf_move};
use crate::games::records::pgn::{numbered, tags_text};
use crate::games::records::{Format, Record};
use crate::games::xiangqi::Xiangqi;
use crate::games::{Game, Move};

pub fn to_text(record: &Record, format: Format) -> Option<String> {
    match format {
        Format::Chinese => Some(pgn_text(record, "Chinese", chinese_move)),
        Format::Wxf => Some(pgn_text(record, "WXF", wxf_move)),
        Format::Pgn | Format::Iccs => Some(pgn_text(record, "ICCS", iccs_move)),
        _ => None,
    }
}

fn iccs_move(position: &Xiangqi, mv: Move) -> String {
    let text = position.move_text(mv).to_ascii_uppercase();
    format!("{}-{}", &text[..2], &text[2..])
}

/// One numbered move a line, which is what Xiangqi programs expect.
fn pgn_text(record: &Record, notation: &str, write: fn(&Xiangqi, Move) -> String) -> String {
    let mut added = vec![("Game", "Chinese Chess"), ("Format", notation)];
    let start = record.start.position_text();
    if start != Xiangqi::default().position_text() {
        added.push(("FEN", &start));
    }
    format!("{}\n{}\n\n", tags_text(record, &added), numbered(record, write).join("\n"))
}
