//! The sparring ladder: cheap shallow games first, deeper ones as the population improves.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::play::player::Limit;
use crate::stats::{Pentanomial, expected_score};

/// The sparring pairs on which a promotion is judged.
const TRIAL_PAIRS: u64 = 50;
/// About two standard deviations of one pair's score.
const DOUBT: f64 = 0.6;

/// One level of play.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rung {
    /// Present on a ladder of depths.
    pub depth: Option<u32>,
    /// The candidates' limit.
    pub limit: Limit,
    /// The sparring engine's limit, if it is a player of its own or the candidates are held.
    pub sparring_limit: Option<Limit>,
    /// Whether only the sparring engine rises.
    pub is_held: bool,
}

impl fmt::Display for Rung {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(limit) = self.sparring_limit.filter(|_| self.is_held) {
            return write!(f, "sparring at {limit}");
        }
        match self.depth {
            Some(depth) if self.limit != Limit::Depth(depth) => {
                write!(f, "depth {depth} ({})", self.limit)
            }
            _ => self.limit.fmt(f),
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Ladder {
    /// At least one, lowest first.
    pub rungs: Vec<Rung>,
    /// The candidates' last limit, and one past it: where the verdict is played unless it has its own.
    pub judged: [Rung; 2],
    /// The Elo by which the population must beat the sparring engine to move up early.
    pub margin: f64,
}

impl Ladder {
    pub fn top(&self) -> Rung {
        self.rungs[self.rungs.len() - 1]
    }
}

/// Where a run stands on its ladder.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Climb {
    pub rung: usize,
    /// The pairs played before this rung.
    pub reached_at: u64,
    trial: Pentanomial,
}

impl Climb {
    pub fn count_sparring(&mut self, half_points: u8) {
        self.trial.add(half_points);
    }

    /// Moves up when the schedule says so, or earlier on merit. Each rung is due an equal share
    /// of the budget and gets at least half of it, so that weak starting weights do not send the
    /// whole run to the dearest rung.
    pub fn review(&mut self, ladder: &Ladder, played: u64, budget: u64) {
        let rungs = ladder.rungs.len() as u64;
        let is_complete = self.trial.pairs() >= TRIAL_PAIRS;
        // A small run never completes a trial, so a lead beyond doubt counts from any part of one.
        let doubt = if is_complete { 0.0 } else { DOUBT / (self.trial.pairs() as f64).sqrt() };
        let served = (played - self.reached_at) * rungs * 2 >= budget;
        let earned = served && self.trial.score() >= Some(expected_score(ladder.margin) + doubt);
        if is_complete {
            self.trial = Pentanomial::default();
        }
        let scheduled = played * rungs / budget;
        let rung = scheduled.max(self.rung as u64 + u64::from(earned)).min(rungs - 1) as usize;
        if rung > self.rung {
            *self = Self { rung, reached_at: played, trial: Pentanomial::default() };
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The rung after each twelfth of the budget, when every sparring pair scores `half_points`.
    fn climb(half_points: u8, pairs: u64) -> Vec<usize> {
        let rung = |depth| Rung {
            depth: Some(depth),
            limit: Limit::Depth(depth),
            sparring_limit: None,
            is_held: false,
        };
        let ladder =
            Ladder { rungs: (1..=3).map(rung).collect(), judged: [3, 4].map(rung), margin: 50.0 };
        let mut climb = Climb::default();
        let after = |step: u64| {
            (0..pairs).for_each(|_| climb.count_sparring(half_points));
            climb.review(&ladder, step * 100, 1200);
            climb.rung
        };
        (1..=12).map(after).collect()
    }

    #[test]
    fn a_level_population_follows_the_schedule_and_a_strong_one_moves_up_early() {
        assert_eq!(climb(2, TRIAL_PAIRS), [0, 0, 0, 1, 1, 1, 1, 2, 2, 2, 2, 2]);
        assert_eq!(climb(3, TRIAL_PAIRS), [0, 1, 1, 2, 2, 2, 2, 2, 2, 2, 2, 2]);
    }

    #[test]
    fn a_few_pairs_promote_only_on_a_lead_beyond_doubt() {
        assert_eq!(climb(3, 2), climb(2, 2));
        assert_eq!(climb(4, 2), climb(3, TRIAL_PAIRS));
    }
}
