//! Checking written games against the rules.

use super::pgn::{Draft, Drafts};
use super::words::{Spelling, fold_width};
use super::{Reading, Readings, Record, Tags, is_absorbed, move_number, result_labelled, tag};
use crate::base::error::{Error, Result, refuse};
use crate::base::files::excerpt;
use crate::games::{Game, History, Move, result_text};

/// How many moves could be played, and what stopped the next.
pub type Failure = (usize, Error);
/// Plays the moves of one file's games, each from its position.
pub type MoveReader = Box<dyn FnMut(&Draft, &dyn Game) -> Result<Replay, Failure>>;

/// How a game is written in PGN and in lists.
pub struct Notation {
    /// The tag that names the first player.
    pub first_side: &'static str,
    /// The game's other names in a `Variant` or `Game` tag, in lower case and without spaces.
    pub variants: &'static [&'static str],
    /// Whether the first word of a position is meant for this game, even if it is mistyped.
    pub is_board: fn(&str) -> bool,
    pub spelling: Spelling,
    pub reader: fn() -> MoveReader,
}

impl Notation {
    pub const PLAIN: Self = Self {
        first_side: "Red",
        variants: &[],
        is_board: |_| false,
        spelling: Spelling::PLAIN,
        reader: || plainly("Red", |position, text| position.parse_move(text)),
    };

    pub fn plies_played(&self, draft: &Draft, game: &dyn Game) -> usize {
        (self.reader)()(draft, game).map_or_else(|failure| failure.0, |_| draft.moves.len())
    }

    /// Whether a tag's value names the game.
    pub fn is_named(&self, value: &str, game: &dyn Game) -> bool {
        let folded = folded(value);
        folded == game.name() || self.variants.contains(&&*folded)
    }

    /// Replays games. `place` names one by its number and its line.
    pub fn replay(
        &'static self,
        drafts: Drafts,
        game: Box<dyn Game>,
        place: fn(u64, usize) -> String,
    ) -> Readings {
        let mut reader = (self.reader)();
        let mut check = move |draft: Draft| {
            if let Some(flaw) = &draft.flaw {
                refuse!("{flaw}");
            }
            // Games of other variants could pass as ours for a few moves.
            if let Some(variant) = tag(&draft.tags, "Variant")
                && !["", "?", "standard", "normal", "fromposition"].contains(&&*folded(variant))
                && !self.is_named(variant, &*game)
            {
                refuse!("its variant is `{}`, not {}", excerpt(variant), game.name());
            }
            Ok(settle(reader(&draft, &*game).map_err(|failure| failure.1)?, draft))
        };
        Box::new(drafts.zip(1..).map(move |(draft, number)| {
            let draft = draft?;
            let line = draft.line;
            placed(check(draft), || place(number, line))
        }))
    }
}

fn folded(name: &str) -> String {
    name.to_lowercase().replace([' ', '-', '_'], "")
}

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
        let number = (ply + self.game.start.to_move().index()) / 2 + move_number(&*self.game.start);
        let side = [first, "Black"][self.game.position.to_move().index()];
        format!("move {number} of {side} (ply {})", ply + 1)
    }

    /// The result that a field states. One that cannot be read is reported.
    pub fn stated_result(&mut self, text: &str) -> Option<&'static str> {
        let result = result_labelled(&fold_width(text));
        if result.is_none() {
            let text = excerpt(text);
            self.warnings
                .push(format!("the result `{text}` is left out; write 1-0, 1/2-1/2 or 0-1"));
        }
        result.filter(|_| !text.trim().is_empty())
    }

    /// Settles the result. In a game won by a count, the count overrules the record. Any other
    /// stated result stands, since arbiters judge by more than the board, but one that contradicts
    /// a mate is reported.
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
        if let Some((name, _)) = tags.iter().find(|(_, value)| value.contains('\u{fffd}')) {
            let remedy = "name the file's encoding with --encoding";
            self.warnings.push(format!("some letters of the {name} tag are unreadable; {remedy}"));
        }
        tags.retain(|(name, value)| !value.is_empty() && !is_absorbed(name));
        let record = Record { result, tags, ..self.game.into() };
        Reading { record, warnings: self.warnings }
    }
}

pub fn game_place(number: u64, line: usize) -> String {
    format!("game {number} (line {line})")
}

/// Puts a place before a game's error or warnings.
pub fn placed(reading: Result<Reading>, place: impl Fn() -> String) -> Result<Reading> {
    let mut reading = reading.map_err(|error| error.at(place()))?;
    reading.warnings.iter_mut().for_each(|warning| *warning = format!("{}: {warning}", place()));
    Ok(reading)
}

fn settle(mut replay: Replay, mut draft: Draft) -> Reading {
    replay.warnings.append(&mut draft.warnings);
    replay.warnings.extend(misnumbering(&draft, replay.game.start.to_move().index()));
    if tag(&draft.tags, "SetUp") == Some("1") && tag(&draft.tags, "FEN").is_none() {
        replay.warnings.push("it has a SetUp tag but no FEN, and starts as usual".into());
    }
    let tagged = draft.tags.iter().filter(|(name, _)| name.eq_ignore_ascii_case("Result"));
    let results: Vec<_> =
        tagged.filter_map(|(_, text)| replay.stated_result(text)).chain(draft.result).collect();
    let mut known = results.iter().copied().filter(|&result| result != "*");
    let stated = known.next();
    if let Some((first, other)) = stated.zip(known.find(|&other| Some(other) != stated)) {
        replay.warnings.push(format!("the Result tag says {first}, but {other} follows it"));
    }
    replay.finish(stated.or(results.first().copied()), draft.tags)
}

/// Warns if a move number is out of step, which means a lost move or a misread word.
fn misnumbering(draft: &Draft, first_mover: usize) -> Option<String> {
    let is_set_up = ["FEN", super::SETUP_TAG].iter().any(|name| tag(&draft.tags, name).is_some());
    let (first, first_ply) = *draft.numbers.first().filter(|_| is_set_up).unwrap_or(&(1, 0));
    let misfit = |(offset, plies): (usize, usize)| {
        let due = |ply| first.saturating_add((ply + offset) / plies - (first_ply + offset) / plies);
        let &(number, ply) = draft.numbers.iter().find(|&&(number, ply)| number != due(ply))?;
        Some(format!("the number {number} stands where {} is due; is a move missing?", due(ply)))
    };
    // Some records start counting at Black's first move, and some number each side's moves apart.
    let plies = if draft.numbers.len() >= draft.moves.len() { 1 } else { 2 };
    misfit((0, 2)).and(misfit((0, plies))).and(misfit((first_mover, 2)))
}

/// The reader for a notation in which each move can be read by itself. `first` names the first side.
pub fn plainly(first: &'static str, parse: fn(&dyn Game, &str) -> Result<Move>) -> MoveReader {
    Box::new(move |draft, game| {
        let mut replay =
            Replay::from_position(game, tag(&draft.tags, "FEN")).map_err(|e| (0, e))?;
        for (ply, written) in draft.moves.iter().enumerate() {
            let place = || format!("{} on line {}", replay.next_move_name(first), written.line);
            let mv =
                parse(&*replay.game.position, &written.text).map_err(|e| (ply, e.at(place())))?;
            replay.game.play(mv);
        }
        Ok(replay)
    })
}
