//! A match between two entrants, and its tally.

use std::collections::HashSet;
use std::sync::Arc;

use super::job::SearchCost;
use super::{Arena, Entrant, Flow, Job, Openings, PairResult, Pool, Setup};
use crate::base::error::Result;
use crate::base::seed::{Seed, mix};
use crate::stats::{Pentanomial, Sprt};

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
    pub keep_moves: bool,
}

/// A match's results, for its first entrant.
#[derive(Clone, Debug, Default)]
pub struct Tally {
    pub pairs: Pentanomial,
    /// The same, less each pair that repeated an earlier one move for move.
    pub distinct_pairs: Pentanomial,
    pub wins: u64,
    pub draws: u64,
    pub losses: u64,
    pub distinct_games: u64,
    /// Of each entrant.
    pub cost: [SearchCost; 2],
    pub cpu_seconds: f64,
    seen_games: HashSet<u64>,
    seen_pairs: HashSet<u64>,
}

impl Tally {
    pub fn games(&self) -> u64 {
        2 * self.pairs.pairs()
    }

    fn add(&mut self, result: &PairResult) {
        self.pairs.add(result.total());
        if result
            .signatures
            .is_none_or(|[first, second]| self.seen_pairs.insert(mix(first) ^ second))
        {
            self.distinct_pairs.add(result.total());
        }
        for index in 0..2 {
            *[&mut self.losses, &mut self.draws, &mut self.wins]
                [usize::from(result.half_points[index])] += 1;
            let fresh = result
                .signatures
                .is_none_or(|signatures| self.seen_games.insert(signatures[index]));
            self.distinct_games += u64::from(fresh);
            self.cost[index] += result.cost[index];
        }
        self.cpu_seconds += result.cpu_nanos as f64 / 1e9;
    }

    /// A warning, if enough games repeated to matter.
    pub fn repetition_warning(&self) -> Option<String> {
        let (pairs, distinct) = (self.pairs.pairs(), self.distinct_pairs.pairs());
        if distinct * 100 < pairs * 98 {
            Some(format!(
                "only {} of {} games were distinct, and repeated games are no new evidence; use more openings",
                self.distinct_games,
                self.games()
            ))
        } else if self.distinct_games * 10 < self.games() * 6 {
            Some(format!(
                "only {} of {} games were distinct: the two sides play alike, so most games repeat with the colours swapped",
                self.distinct_games,
                self.games()
            ))
        } else {
            None
        }
    }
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
            keep_moves: false,
        }
    }

    /// Plays the match. `watch` sees each pair in order, with the tally that includes it.
    pub fn play(
        &self,
        arena: &mut Arena,
        watch: &mut (dyn FnMut(&PairResult, &Tally) -> Result<()> + Send),
    ) -> Result<Tally> {
        let job = |number: usize| {
            let seed = self.seed.purpose("pair").index(number as u64);
            Job {
                entrants: self.entrants.clone(),
                opening: self.openings.pick(self.pool, self.seed, number as u64),
                seeds: [seed.index(0), seed.index(1)],
                keep_moves: self.keep_moves,
            }
        };
        let mut tally = Tally::default();
        arena.play(self.setup, self.pairs as usize, &job, &mut |_, result| {
            tally.add(&result);
            watch(&result, &tally)?;
            let decided = self.sprt.is_some_and(|sprt| sprt.decide(&tally.pairs).is_some());
            Ok(if decided { Flow::Stop } else { Flow::Continue })
        })?;
        Ok(tally)
    }
}
