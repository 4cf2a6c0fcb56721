//! DhtmlXQ, the bracketed record that Xiangqi forums and web pages embed.

use std::collections::VecDeque;

use super::placement::{self, PIECES};
use crate::base::error::{Result, refuse};
use crate::base::files::excerpt;
use crate::games::records::replay::placed;
use crate::games::records::{Lines, MAX_PLIES, Reading, Readings, Tags, tag};
use crate::games::xiangqi::Square;
use crate::games::{Game, Side};

const OPENER: &str = "[dhtmlxq";
const VARIABLE: &str = "var DhtmlXQ_";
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
    let line = line.to_ascii_lowercase();
    [OPENER, "var dhtmlxq_", "&#91;dhtmlxq"].iter().any(|mark| line.contains(mark))
}

pub fn read(mut lines: Lines, game: Box<dyn Game>) -> Readings {
    let mut blocks = Blocks::default();
    let games = std::iter::from_fn(move || {
        while blocks.ready.is_empty() {
            match lines.next() {
                Some(Ok(line)) => blocks.take_line(&line),
                Some(Err(error)) => return Some(Err(error)),
                None => {
                    blocks.close_field();
                    blocks.close_game();
                    break;
                }
            }
        }
        blocks.ready.pop_front().map(Ok)
    });
    Box::new(games.zip(1..).map(move |(fields, number): (_, u64)| {
        placed(check(&fields?, &*game), || format!("game {number}"))
    }))
}

/// The fields of each game. Closing tags are often misspelt, so any one ends a value.
#[derive(Default)]
struct Blocks {
    fields: Tags,
    /// The field whose value is being read.
    open: Option<(String, String)>,
    /// `None` until `[DhtmlXQ]` opens the game, and then whether its closing tag has been seen.
    wrapper: Option<bool>,
    /// Whether a page's script is being read. Its fields belong to the block before it, or else to
    /// the one after.
    in_script: bool,
    has_own_fields: bool,
    ready: VecDeque<Tags>,
}

impl Blocks {
    fn close_game(&mut self) {
        let fields = std::mem::take(&mut self.fields);
        (self.wrapper, self.has_own_fields) = (None, false);
        if FIELDS.iter().any(|name| tag(&fields, name).is_some()) {
            self.ready.push_back(fields);
        }
    }

    fn close_field(&mut self) {
        let Some((name, value)) = self.open.take() else { return };
        let value = value.trim();
        let given = |name: &str| tag(&self.fields, name).filter(|value| !value.is_empty());
        let has_moves = given("movelist").or(given("move_0_1_0")).is_some();
        let sets_play = FIELDS.contains(&&*name) && name != "result";
        let is_new = match given(&name) {
            _ if self.wrapper == Some(true) && !self.in_script => true,
            Some(earlier) if value.is_empty() || self.in_script && earlier == value => return,
            Some(_) => sets_play || has_moves && self.wrapper.is_none(),
            None => false,
        };
        if is_new {
            self.close_game();
        }
        self.has_own_fields |= !self.in_script;
        self.fields.retain(|(own, _)| *own != name);
        self.fields.push((name, value.to_owned()));
    }

    fn take_line(&mut self, line: &str) {
        let line = as_tags(line);
        let mut rest = line.as_str();
        while let Some(first) = rest.chars().next() {
            let end = rest[first.len_utf8()..].find(['[', '<']).map(|end| first.len_utf8() + end);
            let (piece, after) = rest.split_at(end.unwrap_or(rest.len()));
            rest = after;
            let lower = piece.to_ascii_lowercase();
            if lower.starts_with("<script") || lower.starts_with("</script") {
                self.close_field();
                self.in_script = !lower.starts_with("</");
            }
            let mut text = piece;
            if lower.replacen("[/", "[", 1).starts_with(OPENER)
                && let Some(end) = piece.find(']')
            {
                self.take_tag(&lower[1..end]);
                text = &piece[end + 1..];
            } else if first == '<'
                && let Some((_, after)) = piece.split_once('>')
            {
                text = after;
            }
            if let Some((_, value)) =
                self.open.as_mut().filter(|open| open.1.len() <= 8 * MAX_PLIES)
            {
                value.push_str(text);
            }
        }
    }

    fn take_tag(&mut self, name: &str) {
        self.close_field();
        match name.split_once('_') {
            None if name.starts_with('/') => self.wrapper = Some(true),
            None => {
                if self.has_own_fields || self.wrapper.is_some() {
                    self.close_game();
                }
                self.wrapper = Some(false);
            }
            Some(("dhtmlxq", field))
                if FIELDS.contains(&field) || TAGS.iter().any(|(own, _)| *own == field) =>
            {
                self.open = Some((field.to_owned(), String::new()));
            }
            Some(_) => {}
        }
    }
}

/// Undoes what pages do to the tags: entities, strings in pieces, short names and bare variables.
fn as_tags(line: &str) -> String {
    const REWRITES: [(&str, &str); 14] = [
        ("'+'", ""),
        ("' + '", ""),
        ("\"+\"", ""),
        ("\" + \"", ""),
        ("[\\/", "[/"),
        ("&#91;", "["),
        ("&#93;", "]"),
        ("&nbsp;", " "),
        ("&quot;", "\""),
        ("&#39;", "'"),
        ("&amp;", "&"),
        ("[0_1_0]", "[DhtmlXQ_move_0_1_0]"),
        ("[/0_1_0]", "[/DhtmlXQ_move]"),
        ("\\r\\n", ""),
    ];
    let line = REWRITES.iter().fold(line.to_owned(), |line, (from, to)| line.replace(from, to));
    let mut statements = line.split(VARIABLE);
    let mut text = statements.next().unwrap_or_default().to_owned();
    for statement in statements {
        let (name, value) = statement.split_once('=').unwrap_or_default();
        let value = value.trim_start().strip_prefix(['\'', '"']);
        let (value, rest) =
            value.and_then(|v| v.split_once(['\'', '"'])).unwrap_or(("", statement));
        text += &format!("<script>[DhtmlXQ_{}]{value}[/DhtmlXQ_]</script>{rest}", name.trim());
    }
    text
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
    let mut replay = match (field("binit"), field("fen")) {
        (None, Some(fen)) => placement::replay_from(game, fen, line)?,
        (start, _) => {
            let Ok(start) = <[_; PIECES]>::try_from(points(start.unwrap_or(USUAL_START))?) else {
                refuse!("`binit` must have {} digits, two for each piece", 2 * PIECES);
            };
            placement::replay(game, &start, Side::First, line)?
        }
    };
    let tags = TAGS.iter().filter_map(|&(own, name)| Some((name.into(), field(own)?.into())));
    if line.is_empty() && replay.game.start.key() == game.key() {
        replay.warnings.push("it has no moves; a page may load them from elsewhere".into());
    }
    let result = field("result").and_then(|text| replay.stated_result(text));
    Ok(replay.finish(result.filter(|&result| result != "*"), tags.collect()))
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
