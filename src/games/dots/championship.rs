//! The Dots and Boxes record of the Chinese computer-games championship: JSON, whose `game` is a
//! list of pieces or, in the 2017 form, one string.

use serde_json::{Map, Value, json};

use super::{Grid, Snapshot, parse_size};
use crate::base::error::{Error, Result, refuse};
use crate::base::files::excerpt;
use crate::games::records::replay::{Replay, placed};
use crate::games::records::words::fold_width;
use crate::games::records::{Format, Lines, MAX_TAGS, Reading, Readings, Record, Tags};
use crate::games::{Game, Side};

const MAX_RECORD_BYTES: usize = 4 << 20;
/// Keys that are not tags. `Size` and `Position` are our additions.
const OWN_KEYS: [&str; 6] = ["game", "winner", "RScore", "BScore", "Size", "Position"];
const SIDES: [&str; 2] = ["red", "blue"];

/// Whether a line holds the key that every record has.
pub fn has_key(line: &str) -> bool {
    let line = line.to_ascii_lowercase();
    line.split_once("\"game\"").is_some_and(|(_, rest)| rest.trim_start().starts_with(':'))
}

/// The board that the first record names.
pub fn game_name(text: &str) -> Option<String> {
    let mut objects = Objects { lines: Box::new(std::iter::empty()), line: text.into(), used: 0 };
    let record = serde_json::from_str(&objects.next()?.ok()?).ok()?;
    Some(format!("dots:{}", text_of(&record, "Size")?))
}

pub fn read(lines: Lines, game: Box<dyn Game>) -> Readings {
    let objects = Objects { lines, line: String::new(), used: 0 };
    Box::new(objects.zip(1..).map(move |(text, number): (_, u64)| {
        placed(text.and_then(|text| check(&text, &*game)), || format!("game {number}"))
    }))
}

/// The outermost JSON objects of a text, whether it has one, one a line, or a list of them.
struct Objects {
    lines: Lines,
    line: String,
    used: usize,
}

impl Iterator for Objects {
    type Item = Result<String>;

    fn next(&mut self) -> Option<Self::Item> {
        let (mut object, mut depth) = (String::new(), 0usize);
        loop {
            // No JSON string spans lines, so a lost quote spoils only its own.
            let (mut in_string, mut escaped) = (false, false);
            for c in self.line[self.used..].chars() {
                self.used += c.len_utf8();
                depth += usize::from(c == '{' && !in_string);
                if depth == 0 {
                    continue;
                }
                if object.len() <= MAX_RECORD_BYTES {
                    object.push(c);
                }
                depth -= usize::from(c == '}' && !in_string);
                in_string ^= c == '"' && !escaped;
                escaped = c == '\\' && !escaped;
                if depth == 0 {
                    return Some(Ok(object));
                }
            }
            match self.lines.next() {
                Some(Ok(line)) => (self.line, self.used) = (line + "\n", 0),
                Some(Err(error)) => return Some(Err(error)),
                None => return (depth > 0).then_some(Ok(object)),
            }
            // The next record shows that this one was cut short.
            if depth > 0 && self.line.starts_with('{') && has_key(&self.line) {
                return Some(Ok(object));
            }
        }
    }
}

fn check(text: &str, game: &dyn Game) -> Result<Reading> {
    if text.len() > MAX_RECORD_BYTES {
        refuse!("the record is larger than {} MB", MAX_RECORD_BYTES >> 20);
    }
    let record: Map<String, Value> = serde_json::from_str(text)
        .map_err(|cause| Error::input(format!("the record is not valid JSON: {cause}")))?;
    if let Some(size) = text_of(&record, "Size") {
        let grid @ Grid { rows, cols } = parse_size(&format!("dots:{size}"))?;
        if Snapshot::of(game).map(|start| start.grid) != Some(grid) {
            refuse!("it is played on {rows}x{cols} boxes; use `--game dots:{rows}x{cols}`");
        }
    }
    let mut replay = Replay::from_position(game, text_of(&record, "Position").as_deref())?;
    for (piece, number) in pieces(&record)?.iter().zip(1..) {
        play(&mut replay, piece, number)?;
    }
    let scores = Snapshot::of(&*replay.game.position).map_or([0; 2], |snapshot| snapshot.scores);
    for ((key, side), boxes) in ["RScore", "BScore"].into_iter().zip(SIDES).zip(scores) {
        if let Some(stated) =
            text_of(&record, key).filter(|text| text.parse() != Ok(f64::from(boxes)))
        {
            let stated = excerpt(&stated);
            replay.warnings.push(format!("{key} is {stated}, but the moves give {side} {boxes}"));
        }
    }
    let winner = text_of(&record, "winner").and_then(|winner| {
        let is_player = |key| text_of(&record, key).is_some_and(|name| name == winner);
        match [is_player("R"), is_player("B")] {
            [true, false] if winner.len() > 1 => Some("1-0"),
            [false, true] if winner.len() > 1 => Some("0-1"),
            _ => replay.stated_result(&winner),
        }
    });
    Ok(replay.finish(winner, tags(&record)))
}

fn value_of<'a>(record: &'a Map<String, Value>, key: &str) -> Option<&'a Value> {
    record.iter().find(|(own, _)| own.eq_ignore_ascii_case(key)).map(|(_, value)| value)
}

fn text_of(record: &Map<String, Value>, key: &str) -> Option<String> {
    plain_text(value_of(record, key)?).map(|text| text.trim().to_owned()).filter(|t| !t.is_empty())
}

fn plain_text(value: &Value) -> Option<String> {
    match value {
        Value::String(text) => Some(text.clone()),
        Value::Number(number) => Some(number.to_string()),
        _ => None,
    }
}

fn pieces(record: &Map<String, Value>) -> Result<Vec<String>> {
    let piece = |item: &Value| {
        let piece = item.as_object().and_then(|item| text_of(item, "piece"));
        fold_width(&piece.or_else(|| plain_text(item)).unwrap_or_else(|| item.to_string()))
    };
    match value_of(record, "game") {
        Some(Value::Array(items)) => Ok(items.iter().map(piece).collect()),
        Some(Value::String(text)) => {
            let text = fold_width(text);
            Ok(text.split(';').map(str::trim).filter(|p| !p.is_empty()).map(String::from).collect())
        }
        _ => refuse!("it needs `game`: a list of pieces, or one string of moves"),
    }
}

fn play(replay: &mut Replay, piece: &str, number: usize) -> Result<()> {
    let bare = piece.replace(|c: char| c.is_whitespace() || c == ',', "").to_ascii_lowercase();
    let (side, edge) = match bare.strip_suffix(')').and_then(|bare| bare.split_once('(')) {
        Some(("r", edge)) => (Side::First, edge),
        Some(("b", edge)) => (Side::Second, edge),
        _ => refuse!("move {number}: `{}` is not a move such as `r(a2,h)`", excerpt(piece)),
    };
    let mover = replay.game.position.to_move();
    if side != mover {
        let (piece, mover) = (excerpt(piece), SIDES[mover.index()]);
        refuse!("move {number} is out of turn: it reads `{piece}`, but {mover} is to move");
    }
    let mv = replay.game.position.parse_move(&excerpt(edge));
    replay.game.play(mv.map_err(|error| error.at(format!("move {number}")))?);
    Ok(())
}

fn tags(record: &Map<String, Value>) -> Tags {
    let as_tag = |(key, value): (&String, &Value)| {
        let name = match key.as_str() {
            "R" | "r" => "Red",
            "B" | "b" => "Blue",
            other => other,
        };
        Some((name.to_owned(), plain_text(value)?))
    };
    record.iter().filter(|(key, _)| !is_own_key(key)).filter_map(as_tag).take(MAX_TAGS).collect()
}

fn is_own_key(key: &str) -> bool {
    OWN_KEYS.iter().any(|own| own.eq_ignore_ascii_case(key))
}

/// The record on one line.
pub fn to_text(record: &Record, format: Format) -> Option<String> {
    let as_string = format == Format::Championship2017;
    let start =
        Snapshot::of(&*record.start).filter(|_| as_string || format == Format::Championship)?;
    let end = Snapshot::of(&*record.end())?;
    let winner = match record.result {
        "1-0" => "R",
        "0-1" => "B",
        "1/2-1/2" => "draw",
        _ => "",
    };
    let [red, blue] = end.scores;
    let mut object = json!({
        "R": "", "B": "", "winner": winner, "RScore": red, "BScore": blue, "Date": "", "Event": "",
    });
    for (name, value) in record.tags.iter().filter(|(name, _)| !is_own_key(name)) {
        let key = match name.as_str() {
            "Red" | "White" => "R",
            "Blue" | "Black" => "B",
            other => other,
        };
        object[key] = json!(value);
    }
    if start.grid != Grid::USUAL {
        object["Size"] = json!(format!("{}x{}", start.grid.rows, start.grid.cols));
    }
    if start.drawn.contains(&true) || record.start.to_move() == Side::Second {
        object["Position"] = json!(record.start.position_text());
    }
    let letters = if as_string { ["R", "B"] } else { ["r", "b"] };
    let pieces = record.written_moves(|position, mv| {
        let edge = position.move_text(mv);
        let (dot, direction) = edge.split_at(edge.len() - 1);
        format!("{}({dot},{direction})", letters[position.to_move().index()])
    });
    object["game"] = if as_string {
        json!(pieces.join(";"))
    } else {
        pieces.iter().map(|piece| json!({"piece": piece})).collect()
    };
    Some(format!("{object}\n"))
}
