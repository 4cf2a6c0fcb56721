//! A match between two entrants.

use std::sync::Arc;
use std::time::{Duration, Instant};

use super::{Arena, Entrant, Job, Openings, Pool, Setup, Tally};
use crate::base::error::Result;
use crate::base::seed::{Seed, mix};
use crate::stats::Sprt;

/// After this many pairs in a row without fresh games, and a whole lap of any list, none are left.
pub const PATIENCE: usize = 30;

/// The terms of a match.
pub struct Match<'a> {
    pub setup: &'a Arc<Setup>,
    pub entrants: [Entrant; 2],
    pub openings: &'a Openings,
    pub pool: Pool,
    pub pairs: u64,
    pub seed: Seed,
    /// Stops the match early once it decides.
    pub sprt: Option<Sprt>,
    /// Stops the match once another pair would end after this.
    pub deadline: Option<Instant>,
    /// See [`Job::finishes_quickly`].
    pub finishes_quickly: bool,
    /// If its games are saved: what they are played for, and the entrants' names.
    pub saved_as: Option<(&'a str, [&'a str; 2])>,
}

impl<'a> Match<'a> {
    /// What tells its pairs from those of the other matches in a journal. Players with weights of their
    /// own go by their numbers, and others by a hash of all that decides their games.
    pub(super) fn id(&self) -> [u64; 2] {
        self.entrants.each_ref().map(|entrant| {
            if entrant.weights.is_none() {
                return entrant.player as u64;
            }
            let network = self.setup.players().get(entrant.player).map(|player| &player.network);
            let terms = serde_json::to_vec(&(entrant, network, self.pool, self.pairs, self.seed));
            terms.into_iter().flatten().fold(0, |hash, byte| mix(hash ^ u64::from(byte)))
        })
    }

    /// What is left of a finished match's results once those that prove nothing are taken out.
    pub(super) fn evidence(&self, mut tally: Tally, arena: &mut Arena) -> Result<Tally> {
        // Held-back openings stand for all others. Where games repeat, the rest from the same
        // opening are near copies, which tell of that opening alone.
        if self.pool == Pool::Verdict && tally.repeats() && self.lap() > 0 {
            let first_lap = tally.history().nth(self.lap() - 1);
            tally.pairs = first_lap.unwrap_or(tally.pairs);
        }
        let is_blind = self.setup.has_referee() && tally.has_unnamed_games;
        if is_blind && tally.is_monotonous() && !self.seed_matters(arena)? {
            tally.count_once();
        }
        Ok(tally)
    }

    /// The length of the list of openings; 0 if they are generated.
    fn lap(&self) -> usize {
        self.openings.listed(self.pool).map_or(0, <[_]>::len)
    }

    /// Whether nothing but repeats has come for so long that no fresh game will.
    pub(super) fn is_exhausted(&self, tally: &Tally) -> bool {
        tally.stale_pairs >= self.lap().max(PATIENCE) as u64
    }

    /// Whether the match should stop short of its pairs.
    pub(super) fn ends_early(&self, tally: &Tally) -> bool {
        let is_late = |deadline| Instant::now() + Duration::from_nanos(tally.last_nanos) > deadline;
        self.is_exhausted(tally)
            || self.sprt.is_some_and(|sprt| sprt.decide(&tally.pairs).is_some())
            || tally.played() > 0 && self.deadline.is_some_and(is_late)
    }

    pub(super) fn job(&self, number: usize) -> Job {
        let seed = self.seed.purpose("pair").index(number as u64);
        Job {
            entrants: self.entrants.clone(),
            opening: self.openings.pick(self.pool, self.seed, number as u64),
            seeds: [seed.index(0), seed.index(1)],
            keep_moves: self.saved_as.is_some(),
            finishes_quickly: self.finishes_quickly,
            reading: None,
        }
    }

    /// If a referee does not name its games, a clean sweep looks like one pair repeated. Between
    /// equals, though, its results vary unless it ignores the seed.
    fn seed_matters(&self, arena: &mut Arena) -> Result<bool> {
        for entrant in &self.entrants {
            let entrants = [entrant.clone(), entrant.clone()];
            let job = |number| Job { entrants: entrants.clone(), ..self.job(number) };
            let (mut first, mut varies) = (None, false);
            arena.play(self.setup, PATIENCE.min(self.pairs as usize), &job, &mut |_, result| {
                varies = *first.get_or_insert(result.scores()) != result.scores();
                Ok(!varies)
            })?;
            if varies {
                return Ok(true);
            }
        }
        Ok(false)
    }
}
