//! Opening books: the moves played from a position, also found through the board's symmetries.

mod builder;
mod file;
mod player;
mod self_play;
mod symmetry;
#[cfg(test)]
mod tests;

pub use builder::Builder;
pub use file::BUILTIN;
pub use player::{open, player};
pub use self_play::SelfPlay;

use crate::base::error::{Result, refuse};
use crate::base::files::excerpt;
use crate::games::definition::MOST_SYMMETRIES;
use crate::games::{Game, Move};
use symmetry::Canonical;

/// The positions of one game, with the moves played from each.
#[derive(Debug, PartialEq)]
pub struct Book {
    /// The game's full name.
    pub game: String,
    /// Sorted by position, and then by move.
    entries: Vec<Entry>,
}

/// A move from a position, both in the position's canonical form.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Entry {
    key: u64,
    code: u16,
    results: Results,
}

/// How a move's games ended for the side that played it. An unknown result counts as a draw.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Results {
    pub wins: u64,
    pub draws: u64,
    pub losses: u64,
}

impl Results {
    pub fn games(self) -> u64 {
        self.wins + self.draws + self.losses
    }

    fn plus(self, other: Self) -> Self {
        Self {
            wins: self.wins + other.wins,
            draws: self.draws + other.draws,
            losses: self.losses + other.losses,
        }
    }
}

/// A legal move that the book knows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BookMove {
    pub mv: Move,
    /// Its results. In a symmetric position, they include those of its mirror images.
    pub results: Results,
    /// A player picks the move in proportion to this: the points that it scored, shared out among
    /// its mirror images.
    pub weight: u64,
}

impl Book {
    /// The known moves, the most played first.
    pub fn probe(&self, position: &dyn Game) -> Vec<BookMove> {
        let canonical = Canonical::of(position);
        let first = self.entries.partition_point(|entry| entry.key < canonical.key);
        let count = self.entries[first..].partition_point(|entry| entry.key == canonical.key);
        let entries = &self.entries[first..][..count];
        let stored = |code| entries.iter().find(|e| e.code == code).map(|entry| entry.results);
        let known = |mv| {
            let mut codes = canonical.codes(mv);
            let as_played = stored(codes[0]).unwrap_or_default().games();
            codes.sort_unstable();
            let mut codes = codes.to_vec();
            codes.dedup();
            let results = codes.iter().filter_map(|&code| stored(code)).reduce(Results::plus)?;
            let weight =
                (2 * results.wins + results.draws) * (MOST_SYMMETRIES / codes.len()) as u64;
            Some((BookMove { mv, results, weight }, as_played))
        };
        let mut moves: Vec<_> = position.moves().into_iter().filter_map(known).collect();
        moves.sort_by_key(|(known, as_played)| {
            std::cmp::Reverse((known.results.games(), *as_played))
        });
        moves.into_iter().map(|(known, _)| known).collect()
    }

    pub fn require_game(&self, name: &str) -> Result<()> {
        if self.game != name {
            refuse!("this book is for {}, not {name}", excerpt(&self.game));
        }
        Ok(())
    }

    pub fn positions(&self) -> usize {
        self.entries.chunk_by(|a, b| a.key == b.key).count()
    }

    pub fn moves(&self) -> usize {
        self.entries.len()
    }
}
