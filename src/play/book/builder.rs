//! Counting the moves of many games.

use std::collections::{BTreeMap, HashSet};

use super::symmetry::Canonical;
use super::{Book, Entry, Results};
use crate::base::error::{Result, refuse};
use crate::games::Side;
use crate::games::records::Record;

/// Keeps building within a few gigabytes of memory.
const MAX_ENTRIES: usize = 50_000_000;

/// A book in the making.
#[derive(Default)]
pub struct Builder {
    game: String,
    plies: usize,
    seen: HashSet<u64>,
    results: BTreeMap<(u64, u16), Results>,
    pub games: u64,
    pub duplicates: u64,
}

impl Builder {
    /// Takes the first `plies` moves of each game.
    pub fn new(game: String, plies: usize) -> Self {
        Self { game, plies, ..Self::default() }
    }

    pub fn add(&mut self, record: &Record) -> Result<()> {
        if !self.seen.insert(record.fingerprint()) {
            self.duplicates += 1;
            return Ok(());
        }
        self.games += 1;
        let mut position = record.start.clone();
        let mut counted = HashSet::new();
        for &mv in record.moves.iter().take(self.plies) {
            let canonical = Canonical::of(&*position);
            let codes = canonical.codes(mv);
            // A game that repeats itself is still one game.
            if counted.insert((canonical.key, codes.iter().copied().min())) {
                let results = self.results.entry((canonical.key, codes[0])).or_default();
                match (record.result, position.to_move()) {
                    ("1-0", Side::First) | ("0-1", Side::Second) => results.wins += 1,
                    ("1-0" | "0-1", _) => results.losses += 1,
                    _ => results.draws += 1,
                }
            }
            position.play(mv);
        }
        if self.results.len() > MAX_ENTRIES {
            refuse!("the book would have more than {MAX_ENTRIES} moves; lower --plies");
        }
        Ok(())
    }

    /// Keeps the positions that were reached in at least `min_games` games.
    pub fn finish(self, min_games: u64) -> Book {
        let entry = |((key, code), results)| Entry { key, code, results };
        let entries: Vec<Entry> = self.results.into_iter().map(entry).collect();
        let is_common =
            |moves: &&[Entry]| moves.iter().map(|e| e.results.games()).sum::<u64>() >= min_games;
        let common = entries.chunk_by(|a, b| a.key == b.key).filter(is_common);
        Book { game: self.game, entries: common.flatten().copied().collect() }
    }
}
