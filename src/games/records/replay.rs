//! Checking written games against the rules.

use super::pgn::{self, Draft};
use super::{Reading, Readings, Record, Tags, is_absorbed, result_named, tag};
use crate::base::error::{Result, refuse};
use crate::base::files::excerpt;

use crate::games::{Game, History, Move, result_text};

/// A game that is being replayed.
pub struct Replay {
    pub game: History,
    pub warnings: Vec<String>,
}

impl Replay {
    /// Starts from a written position, or from the usual one.
    pub fn from_position(game: &dyn Game, position: Option<&str>) -> Result<Self> {
        let mut start = dyn_clone::clone_box(game);
        if let Some(text) = position.map(str::trim).filter(|text| !text.is_empty()) {
            start.set_position(text)?;
        }
        Ok(Self { game: History::new(start), warnings: Vec::new() })
    }

    /// Names the next move for a message, as its record counts it.
    pub fn next_move_name(&self, first: &str) -> String {
        let ply = self.game.moves.len();
        let number = (ply + self.game.start.to_move().index()) / 2 + 1;

        let side = [first, "Black"][self.game.position.to_move().index()];
        format!("move {number} of {side} (ply {})", ply + 1)
    }

    /// Settles the result. A count of boxes overrules the record. Any other stated result stands,
    /// since arbiters judge by more than the board, but one that contradicts a mate is reported.
    pub fn finish(mut self, stated: Option<&'static str>, mut tags: Tags) -> Reading {
        let replayed = result_text(self.game.position.outcome());
        let mut result = stated.unwrap_or(replayed);
        if result != replayed && result != "*" && self.game.position.moves().is_empty() {
            self.warnings.push(format!(
                "the record names the wrong winner: it says {result}, but its moves end {replayed}"
            ));
            if self.game.position.margin().is_some() {
                result = replayed;
            }
        }
        tags.retain(|(name, value)| !value.is_empty() && !is_absorbed(name));
        let record = Record { start: self.game.start, moves: self.game.moves, result, tags };
        Reading { record, warnings: self.warnings }
    }
}

/// Puts a place before a game's error or warnings.
pub fn placed(reading: Result<Reading>, place: impl Fn() -> String) -> Result<Reading> {
    let mut reading = reading.map_err(|error| error.at(place()))?;
    reading.warnings.iter_mut().for_each(|warning| *warning = format!("{}: {warning}", place()));
    Ok(reading)
}

/// Replays the games of a PGN text. `variants` are the game's other names, and `replay` plays a
/// game's moves from its FEN, if it has one.
pub fn drafts(
    games: pgn::Games,
    game: Box<dyn Game>,
    variants: &'static [&str],
    mut replay: impl FnMut(&Draft, &dyn Game, Option<&str>) -> Result<Replay> + 'static,
) -> Readings {
    let mut check = move |draft: Draft| {
        if let Some(flaw) = &draft.flaw {
            refuse!("{flaw}");
        }
        refuse_other_variant(&draft.tags, &game.name(), variants)?;
        Ok(settle(replay(&draft, &*game, tag(&draft.tags, "FEN"))?, draft))
    };
    Box::new(games.zip(1..).map(move |(draft, number): (_, u64)| {
        let draft = draft?;
        let line = draft.line;
        placed(check(draft), || format!("game {number} (line {line})"))
    }))
}

fn settle(mut replay: Replay, draft: Draft) -> Reading {
    let tagged =
        tag(&draft.tags, "Result").and_then(|text| result_named(pgn::fold_width(text).trim()));
    let mut known = [tagged, draft.result].into_iter().flatten().filter(|&result| result != "*");
    let stated = known.next();
    if let Some((tagged, closing)) = stated.zip(known.next()).filter(|(a, b)| a != b) {
        replay
            .warnings
            .push(format!("the Result tag says {tagged}, but {closing} follows the moves"));
    }
    replay.finish(stated.or(tagged).or(draft.result), draft.tags)
}

/// Games of other variants could pass as ours for a few moves.
fn refuse_other_variant(tags: &Tags, name: &str, variants: &[&str]) -> Result<()> {
    let Some(variant) = tag(tags, "Variant") else { return Ok(()) };

    let folded = variant.to_lowercase().replace([' ', '-', '_'], "");
    let usual = [name, "", "?", "standard", "normal", "fromposition"];
    if !usual.iter().chain(variants).any(|known| *known == folded) {
        refuse!("its variant is `{}`, not {name}", excerpt(variant));
    }
    Ok(())
}

/// The same for a notation in which each move can be read by itself. `first` names the first side.
pub fn plainly(
    games: pgn::Games,
    game: Box<dyn Game>,
    first: &'static str,
    parse: fn(&dyn Game, &str) -> Result<Move>,
) -> Readings {
    drafts(games, game, &[], move |draft, game, fen| {
        let mut replay = Replay::from_position(game, fen)?;
        for written in &draft.moves {
            let place = || format!("{} on line {}", replay.next_move_name(first), written.line);
            let mv = parse(&*replay.game.position, &written.text).map_err(|e| e.at(place()))?;
            replay.game.play(mv);
        }
        Ok(replay)
    })
}
