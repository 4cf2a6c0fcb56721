//! A match between two entrants.

use std::sync::Arc;
use std::time::{Duration, Instant};

use super::setup::Arbiter;
use super::{Arena, Entrant, Job, Openings, PairResult, Pool, Setup, Tally};
use crate::base::error::Result;
use crate::base::seed::Seed;
use crate::stats::Sprt;

/// After this many pairs in a row without fresh games, and a whole lap of any list, none are left.
const PATIENCE: usize = 30;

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
    pub keep_moves: bool,
}

impl<'a> Match<'a> {
    /// The setup's two players as they are, on any of the openings, to the last pair.
    pub fn between(setup: &'a Arc<Setup>, openings: &'a Openings, pairs: u64, seed: Seed) -> Self {
        let entrant =
            |player: usize| Entrant { player, limit: setup.players()[player].limit, weights: None };
        let entrants = [0, 1].map(entrant);
        Self {
            setup,
            entrants,
            openings,
            pool: Pool::All,
            pairs,
            seed,
            sprt: None,
            deadline: None,
            keep_moves: false,
        }
    }

    /// Plays the match, or as much of it as brings fresh games. `watch` sees each pair in order,
    /// with the tally that includes it.
    pub fn play(
        &self,
        arena: &mut Arena,
        watch: &mut (dyn FnMut(&PairResult, &Tally) -> Result<()> + Send),
    ) -> Result<Tally> {
        let lap = self.openings.listed(self.pool).map_or(0, <[_]>::len);
        let (mut tally, mut first_lap) = (Tally::default(), None);
        let job = |number| self.job(number);
        arena.play(self.setup, self.pairs as usize, &job, &mut |number, result| {
            tally.add(&result);
            first_lap = first_lap.or((number + 1 == lap).then_some(tally.pairs));
            watch(&result, &tally)?;
            tally.ran_out = self.is_exhausted(&tally) && number as u64 + 1 < self.pairs;
            let decided = self.sprt.is_some_and(|sprt| sprt.decide(&tally.pairs).is_some());
            let is_late =
                |deadline| Instant::now() + Duration::from_nanos(result.cpu_nanos) > deadline;
            Ok(!decided && !tally.ran_out && !self.deadline.is_some_and(is_late))
        })?;
        // Held-back openings stand for all others. Where games repeat, the rest from the same
        // opening are near copies, which tell of that opening alone.
        if let Some(pairs) = first_lap.filter(|_| self.pool == Pool::Verdict && tally.repeats()) {
            tally.pairs = pairs;
        }
        let is_referee = matches!(self.setup.arbiter, Arbiter::Referee(_));
        if is_referee && tally.is_monotonous() && !self.seed_matters(arena)? {
            tally.count_once();
        }
        Ok(tally)
    }

    /// Whether nothing but repeats has come for so long that no fresh game will.
    pub fn is_exhausted(&self, tally: &Tally) -> bool {
        let lap = self.openings.listed(self.pool).map_or(0, <[_]>::len);
        tally.stale_pairs >= lap.max(PATIENCE) as u64
    }

    pub fn job(&self, number: usize) -> Job {
        let seed = self.seed.purpose("pair").index(number as u64);
        Job {
            entrants: self.entrants.clone(),
            opening: self.openings.pick(self.pool, self.seed, number as u64),
            seeds: [seed.index(0), seed.index(1)],
            keep_moves: self.keep_moves,
        }
    }

    /// A referee shows no moves, so a clean sweep looks like one pair repeated. Between equals,
    /// though, its results vary unless it ignores the seed.
    fn seed_matters(&self, arena: &mut Arena) -> Result<bool> {
        for entrant in &self.entrants {
            let entrants = [entrant.clone(), entrant.clone()];
            let job = |number| Job { entrants: entrants.clone(), ..self.job(number) };
            let (mut first, mut varies) = (None, false);
            arena.play(self.setup, PATIENCE.min(self.pairs as usize), &job, &mut |_, result| {
                varies = *first.get_or_insert(result.half_points) != result.half_points;
                Ok(!varies)
            })?;
            if varies {
                return Ok(true);
            }
        }
        Ok(false)
    }
}
