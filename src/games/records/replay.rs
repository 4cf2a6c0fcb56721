//! Checking written games against the rules.

use super::pgn::{self, Draft};
use super::{Reading, Readings, Record, Tags, result_named, tag, xiangqi};
use crate::base::error::{Error, Result, refuse};
use crate::base::files::excerpt;
use crate::games::chess::Chess;
use crate::games::{Game, Move, result_text};

/// Tags whose content a record holds in another way.
const ABSORBED_TAGS: [&str; 7] =
    ["FEN", "SetUp", "Result", "Format", "Game", "Variant", "PlyCount"];

/// A game that is being replayed.
pub struct Replay {
    start: Box<dyn Game>,
    pub position: Box<dyn Game>,
    pub moves: Vec<Move>,
    pub warnings: Vec<String>,
}

impl Replay {
    pub fn new(start: Box<dyn Game>) -> Self {
        Self { position: start.clone(), start, moves: Vec::new(), warnings: Vec::new() }
    }

    /// Starts from a written position, or from the usual one.
    pub fn from_position(game: &dyn Game, position: Option<&str>) -> Result<Self> {
        let mut start = dyn_clone::clone_box(game);
        if let Some(text) = position.map(str::trim).filter(|text| !text.is_empty()) {
            start.set_position(text)?;
        }
        Ok(Self::new(start))
    }

    pub fn play(&mut self, mv: Move) {
        self.position.play(mv);
        self.moves.push(mv);
    }

    /// Names the next move for a message, as its record counts it.
    pub fn next_move_name(&self) -> String {
        let ply = self.moves.len();
        let number = (ply + self.start.to_move().index()) / 2 + 1;
        let first = if self.start.downcast::<Chess>().is_some() { "White" } else { "Red" };
        let side = [first, "Black"][self.position.to_move().index()];
        format!("move {number} of {side} (ply {})", ply + 1)
    }

    /// Settles the result. A count of boxes overrules the record. Any other stated result stands,
    /// since arbiters judge by more than the board, but one that contradicts a mate is reported.
    pub fn finish(mut self, stated: Option<&'static str>, mut tags: Tags) -> Reading {
        let replayed = result_text(self.position.outcome());
        let mut result = stated.unwrap_or(replayed);
        if result != replayed && result != "*" && self.position.moves().is_empty() {
            self.warnings.push(format!(
                "the record names the wrong winner: it says {result}, but its moves end {replayed}"
            ));
            if self.position.margin().is_some() {
                result = replayed;
            }
        }
        tags.retain(|(name, value)| !value.is_empty() && !is_absorbed(name));
        let record = Record { start: self.start, moves: self.moves, result, tags };
        Reading { record, warnings: self.warnings }
    }
}

pub fn is_absorbed(tag: &str) -> bool {
    ABSORBED_TAGS.iter().any(|absorbed| absorbed.eq_ignore_ascii_case(tag))
}

/// Puts a place before a game's error or warnings.
pub fn placed(reading: Result<Reading>, place: impl Fn() -> String) -> Result<Reading> {
    let mut reading = reading.map_err(|error| error.at(place()))?;
    reading.warnings.iter_mut().for_each(|warning| *warning = format!("{}: {warning}", place()));
    Ok(reading)
}

/// Replays the games of a PGN text.
pub fn drafts(games: pgn::Games, game: Box<dyn Game>) -> Readings {
    let mut notation = xiangqi::MoveReader::default();
    Box::new(games.zip(1..).map(move |(draft, number): (_, u64)| {
        let draft = draft?;
        let line = draft.line;
        placed(check(draft, &*game, &mut notation), || format!("game {number} (line {line})"))
    }))
}

fn check(draft: Draft, game: &dyn Game, notation: &mut xiangqi::MoveReader) -> Result<Reading> {
    if let Some(flaw) = &draft.flaw {
        refuse!("{flaw}");
    }
    let is_chess = game.downcast::<Chess>().is_some();
    refuse_other_variant(&draft.tags, game)?;
    let fen = tag(&draft.tags, "FEN");
    let mut replay = if is_chess {
        replay_chess(&draft, game, fen)?
    } else {
        notation.replay(&draft, game, fen)?
    };

    let tagged =
        tag(&draft.tags, "Result").and_then(|text| result_named(pgn::fold_width(text).trim()));
    let mut known = [tagged, draft.result].into_iter().flatten().filter(|&result| result != "*");
    let stated = known.next();
    if let Some((tagged, closing)) = stated.zip(known.next()).filter(|(a, b)| a != b) {
        replay
            .warnings
            .push(format!("the Result tag says {tagged}, but {closing} follows the moves"));
    }
    Ok(replay.finish(stated.or(tagged).or(draft.result), draft.tags))
}

/// Games of other variants could pass as ours for a few moves.
fn refuse_other_variant(tags: &Tags, game: &dyn Game) -> Result<()> {
    let Some(variant) = tag(tags, "Variant") else { return Ok(()) };
    let name = game.name();
    let folded = variant.to_lowercase().replace([' ', '-', '_'], "");
    let fits = match folded.as_str() {
        "chinesechess" | "象棋" | "中国象棋" | "中國象棋" => name == "xiangqi",
        "" | "?" | "standard" | "normal" | "fromposition" => true,
        other => other == name,
    };
    if !fits {
        refuse!("its variant is `{}`, not {name}", excerpt(variant));
    }
    Ok(())
}

fn replay_chess(draft: &Draft, game: &dyn Game, fen: Option<&str>) -> Result<Replay> {
    let mut replay = Replay::from_position(game, fen)?;
    for written in &draft.moves {
        let chess =
            replay.position.downcast::<Chess>().ok_or_else(|| Error::failed("not chess"))?;
        let place = || format!("{} on line {}", replay.next_move_name(), written.line);
        let mv = chess.parse_san(&written.text).map_err(|error| error.at(place()))?;
        replay.play(mv);
    }
    Ok(replay)
}
