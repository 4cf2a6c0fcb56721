//! The transposition table. Entries carry a stamp, so that a new game clears nothing.

use crate::base::os::{prefer_huge_pages, try_grow};
use crate::games::{Move, Score};
use crate::search::MATE_BOUND;

/// What a stored score says about the true one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Bound {
    /// Nothing: only the move is of use.
    None,
    Lower,
    Upper,
    Exact,
}

/// The result of searching one position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Finding {
    pub score: Score,
    pub mv: Move,
    pub depth: u8,
    pub bound: Bound,
    /// Whether the score comes from finished games alone, so that it holds at every greater depth.
    pub settled: bool,
}

impl Finding {
    /// Whether the score decides a search with this window.
    #[inline]
    pub fn answers(&self, alpha: Score, beta: Score) -> bool {
        match self.bound {
            Bound::None => false,
            Bound::Lower => self.score >= beta,
            Bound::Upper => self.score <= alpha,
            Bound::Exact => true,
        }
    }
}

#[derive(Clone, Copy)]
struct Entry {
    check: u32,
    score: Score,
    mv: Move,
    stamp: u16,
    depth: u8,
    bound: Bound,
    settled: bool,
}

/// One cache line.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct Bucket([Entry; 4]);

const EMPTY: Bucket = Bucket(
    [Entry {
        check: 0,
        score: 0,
        mv: Move::NONE,
        stamp: 0,
        depth: 0,
        bound: Bound::None,
        settled: false,
    }; 4],
);

/// Each game can use this many stamps, however many earlier games have used.
const STAMPS_A_GAME: u16 = u16::MAX / 2;

pub struct TranspositionTable {
    buckets: Vec<Bucket>,
    /// Selects the buckets that this game uses; an earlier game may have needed more.
    mask: usize,
    /// Entries stamped below this are of earlier games, and count as empty.
    first_stamp: u16,
    stamp: u16,
}

impl TranspositionTable {
    pub fn new() -> Self {
        Self { buckets: vec![EMPTY], mask: 0, first_stamp: 1, stamp: 1 }
    }

    pub fn new_game(&mut self) {
        if self.stamp >= STAMPS_A_GAME {
            self.buckets.fill(EMPTY);
            self.stamp = 0;
        }
        self.stamp += 1;
        self.first_stamp = self.stamp;
        self.mask = 0;
    }

    /// Ages the entries, and makes room for about `entries` of them within `megabytes`.
    pub fn new_search(&mut self, entries: u64, megabytes: u32) {
        if self.stamp - self.first_stamp < STAMPS_A_GAME {
            self.stamp += 1;
        }
        let most = 1 << ((u64::from(megabytes.max(1)) << 20) / size_of::<Bucket>() as u64).ilog2();
        let mut buckets = (entries / 4).min(most).next_power_of_two() as usize;
        let held = self.buckets.len();
        while held < buckets && !try_grow(&mut self.buckets, buckets - held) {
            buckets /= 2;
        }
        self.mask = self.mask.max(buckets - 1);
        if held < buckets {
            prefer_huge_pages(self.buckets.spare_capacity_mut());
            self.buckets.resize(buckets, EMPTY);
        }
    }

    /// Starts to fetch a bucket, so that other work can hide the wait for memory.
    #[inline]
    pub fn prefetch(&self, key: u64) {
        crate::base::cpu::prefetch(self.buckets.as_ptr().wrapping_add(key as usize & self.mask));
    }

    #[inline]
    pub fn probe(&self, key: u64, ply: usize) -> Option<Finding> {
        let check = (key >> 32) as u32;
        let bucket = &self.buckets[key as usize & self.mask].0;
        let entry = bucket.iter().find(|e| e.check == check && e.stamp >= self.first_stamp)?;
        let Entry { score, mv, depth, bound, settled, .. } = *entry;
        Some(Finding { score: shift_mate(score, -(ply as Score)), mv, depth, bound, settled })
    }

    #[inline]
    pub fn store(&mut self, key: u64, ply: usize, finding: Finding) {
        let Finding { score, mut mv, depth, bound, settled } = finding;
        let check = (key >> 32) as u32;
        let bucket = &mut self.buckets[key as usize & self.mask].0;
        let (mut victim, mut least_worth) = (0, i32::MAX);
        for (index, entry) in bucket.iter().enumerate() {
            let worth = if entry.stamp < self.first_stamp {
                i32::MIN
            } else if entry.check == check {
                let is_much_deeper = entry.depth > depth.saturating_add(3) && !settled;
                if is_much_deeper && entry.stamp == self.stamp && bound != Bound::Exact {
                    return;
                }
                if mv == Move::NONE {
                    mv = entry.mv;
                }
                victim = index;
                break;
            } else {
                i32::from(entry.depth) - 4 * i32::from(self.stamp - entry.stamp)
            };
            if worth < least_worth {
                (victim, least_worth) = (index, worth);
            }
        }
        let score = shift_mate(score, ply as Score);
        bucket[victim] = Entry { check, score, mv, stamp: self.stamp, depth, bound, settled };
    }
}

/// Mates are stored by their distance from the position, not from the root.
#[inline]
fn shift_mate(score: Score, plies: Score) -> Score {
    if score.abs() >= MATE_BOUND { score + plies * score.signum() } else { score }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::games::WIN;

    const MATE: Finding =
        Finding { score: WIN - 7, mv: Move(3), depth: 5, bound: Bound::Exact, settled: false };

    #[test]
    fn a_mate_is_as_far_as_the_path_to_it() {
        let mut table = TranspositionTable::new();
        table.store(99, 4, MATE);
        assert_eq!(table.probe(99, 2).unwrap().score, WIN - 5);
    }

    #[test]
    fn nothing_survives_a_game_even_when_the_stamps_wrap() {
        let mut table = TranspositionTable::new();
        for game in 0..70_000_u64 {
            table.new_game();
            table.new_search(16, 1);
            assert_eq!(table.probe(game % 7, 0), None);
            table.store(game % 7, 0, MATE);
            assert_eq!(table.probe(game % 7, 0), Some(MATE));
        }
    }
}
