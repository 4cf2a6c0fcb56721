//! DhtmlXQ, the bracketed record that Xiangqi forums and web pages embed.

use std::collections::VecDeque;

use super::placement::{self, PIECES};
use crate::base::error::{Result, refuse};
use crate::base::files::excerpt;
use crate::games::records::replay::placed;
use crate::games::records::{Lines, MAX_PLIES, Reading, Readings, Tags, result_named, tag};
use crate::games::xiangqi::Square;
use crate::games::{Game, Side};

const OPENER: &str = "[dhtmlxq";
const USUAL_START: &str = "0919293949596979891777062646668600102030405060708012720323436383";
/// The fields that become tags.
const TAGS: [(&str, &str); 9] = [
    ("event", "Event"),
    ("title", "Title"),
    ("date", "Date"),
    ("place", "Site"),
    ("round", "Round"),
    ("red", "Red"),
    ("redteam", "RedTeam"),
    ("black", "Black"),
    ("blackteam", "BlackTeam"),
];
/// The other fields that matter. Without `movelist`, branch 0 is the main line.
const FIELDS: [&str; 5] = ["binit", "fen", "movelist", "move_0_1_0", "result"];

pub fn has_tag(line: &str) -> bool {
    line.to_ascii_lowercase().contains(OPENER)
}

pub fn read(lines: Lines, game: Box<dyn Game>) -> Readings {
    let blocks = Blocks { lines, fields: Vec::new(), is_open: false, ready: VecDeque::new() };
    Box::new(blocks.zip(1..).map(move |(fields, number): (_, u64)| {
        placed(check(&fields?, &*game), || format!("game {number}"))
    }))
}

/// The fields of each game. Closing tags are often misspelt, so any one ends a value.
struct Blocks {
    lines: Lines,
    fields: Tags,
    /// Whether the last field goes on in the next line.
    is_open: bool,
    ready: VecDeque<Tags>,
}

impl Blocks {
    fn close_game(&mut self) {
        let fields = std::mem::take(&mut self.fields);
        if FIELDS.iter().any(|name| tag(&fields, name).is_some()) {
            self.ready.push_back(fields);
        }
    }

    fn take_line(&mut self, line: &str) {
        for (index, piece) in line.split('[').enumerate() {
            let (name, text) = piece.split_once(']').unwrap_or_default();
            let name = name.to_ascii_lowercase();
            let is_tag = index > 0 && name.trim_start_matches('/').starts_with(&OPENER[1..]);
            if is_tag {
                self.take_tag(&name);
            }
            if self.is_open
                && let Some((_, value)) = self.fields.last_mut()
                && value.len() <= 8 * MAX_PLIES
            {
                value.extend(if is_tag { ["", text] } else { [["", "["][index.min(1)], piece] });
            }
        }
    }

    fn take_tag(&mut self, name: &str) {
        self.is_open = false;
        match name.split_once('_') {
            None => self.close_game(),
            Some(("dhtmlxq", field))
                if FIELDS.contains(&field) || TAGS.iter().any(|(own, _)| *own == field) =>
            {
                let earlier = tag(&self.fields, field).map(str::is_empty);
                if earlier == Some(false) && field != "result" && FIELDS.contains(&field) {
                    self.close_game();
                }
                self.fields.retain(|(own, _)| own != field);
                self.fields.push((field.to_owned(), String::new()));
                self.is_open = true;
            }
            Some(_) => {}
        }
    }
}

impl Iterator for Blocks {
    type Item = Result<Tags>;

    fn next(&mut self) -> Option<Self::Item> {
        while self.ready.is_empty() {
            match self.lines.next() {
                Some(Ok(line)) => self.take_line(&line),
                Some(Err(error)) => return Some(Err(error)),
                None => {
                    self.close_game();
                    break;
                }
            }
        }
        self.ready.pop_front().map(Ok)
    }
}

fn check(fields: &Tags, game: &dyn Game) -> Result<Reading> {
    let field = |name| tag(fields, name).map(str::trim).filter(|value| !value.is_empty());
    let moves = points(field("movelist").or(field("move_0_1_0")).unwrap_or_default())?;
    let (line, []) = moves.as_chunks::<2>() else {
        refuse!("the last move lacks its second point");
    };
    if line.len() > MAX_PLIES {
        refuse!("more than {MAX_PLIES} moves");
    }
    let replay = match (field("binit"), field("fen")) {
        (None, Some(fen)) => placement::replay_from(game, fen, line)?,
        (start, _) => {
            let Ok(start) = <[_; PIECES]>::try_from(points(start.unwrap_or(USUAL_START))?) else {
                refuse!("`binit` must have {} digits, two for each piece", 2 * PIECES);
            };
            placement::replay(game, &start, Side::First, line)?
        }
    };
    let tags = TAGS.iter().filter_map(|&(own, name)| Some((name.into(), field(own)?.into())));
    Ok(replay.finish(field("result").and_then(result_named), tags.collect()))
}

/// Pairs of digits: the file, and the rank from Black's side. `99` is off the board.
fn points(text: &str) -> Result<Vec<Option<Square>>> {
    let digits: Option<Vec<u8>> =
        text.chars().filter(|c| !c.is_whitespace()).map(|c| Some(c.to_digit(10)? as u8)).collect();
    let Some((pairs, [])) = digits.as_deref().map(<[u8]>::as_chunks::<2>) else {
        refuse!("`{}` is not a list of points, two digits each", excerpt(text));
    };
    Ok(pairs.iter().map(|&[file, row]| Square::new(file, 9 - row)).collect())
}
