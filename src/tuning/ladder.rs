//! The sparring ladder: cheap shallow games first, deeper ones as the population improves.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::play::player::{Limit, PlayerSpec};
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

impl Rung {
    /// `players` are the tuned one and any sparring engine; a referee's game has neither.
    pub fn at(limit: Limit, players: &[PlayerSpec]) -> Self {
        let of_player = |index: usize| players.get(index).map(|spec| spec.own_limit(limit));
        Self {
            depth: if let Limit::Depth(depth) = limit { Some(depth) } else { None },
            limit: of_player(0).unwrap_or(limit),
            sparring_limit: of_player(1),
            is_held: false,
        }
    }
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
    /// The candidates' limit on the last rung, as a config would give it.
    pub last_limit: Limit,
    /// Whether each rung is due the same CPU time. Otherwise each is due the same number of games.
    pub shares_time: bool,
    /// The Elo by which the population must beat the sparring engine to move up early.
    pub margin: f64,
}

impl Ladder {
    pub fn top(&self) -> Rung {
        self.rungs[self.rungs.len() - 1]
    }

    /// The candidates' limit where most of their games are played.
    pub fn usual_limit(&self) -> Limit {
        if self.shares_time { self.rungs[0].limit } else { self.top().limit }
    }

    /// What a game costs on each rung, in games on the lowest. This is a rule and no measurement,
    /// so that runs repeat: the cost follows the nodes or the time, and otherwise doubles.
    pub fn costs(&self) -> Vec<f64> {
        let mut costs = vec![1.0];
        for two in self.rungs.windows(2) {
            let (below, above) = (two[0].limit, two[1].limit);
            let ratio = match (below, above) {
                _ if below == above => 1.0,
                (Limit::Nodes(below), Limit::Nodes(above)) => above as f64 / below as f64,
                _ => above.usual_ms().zip(below.usual_ms()).map_or(2.0, |(a, b)| a / b),
            };
            costs.push(costs[costs.len() - 1] * ratio);
        }
        costs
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

    /// Moves up when the schedule says so, or on merit in the second half of a rung's turn, so that
    /// weak starting weights do not send the whole run to the dearest rung. `ends` are where the
    /// turns end, and `reached` is where the run is, both as shares of the budget.
    pub fn review(&mut self, margin: f64, ends: &[f64], reached: f64, played: u64) {
        let is_complete = self.trial.pairs() >= TRIAL_PAIRS;
        // A small run never completes a trial, so a lead beyond doubt counts from any part of one.
        let doubt = if is_complete { 0.0 } else { DOUBT / (self.trial.pairs() as f64).sqrt() };
        let began = self.rung.checked_sub(1).map_or(0.0, |below| ends[below]);
        let earned = reached >= began.midpoint(ends[self.rung])
            && self.trial.score() >= Some(expected_score(margin) + doubt);
        if is_complete {
            self.trial = Pentanomial::default();
        }
        let scheduled = ends.partition_point(|&end| end <= reached);
        let rung = scheduled.max(self.rung + usize::from(earned)).min(ends.len() - 1);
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
        let ends = [1.0, 2.0, 3.0].map(|end| end / 3.0);
        let mut climb = Climb::default();
        let after = |step: u64| {
            (0..pairs).for_each(|_| climb.count_sparring(half_points));
            climb.review(50.0, &ends, step as f64 / 12.0, step * 100);
            climb.rung
        };
        (1..=12).map(after).collect()
    }

    #[test]
    fn a_level_population_follows_the_schedule_and_a_strong_one_moves_up_early() {
        assert_eq!(climb(2, TRIAL_PAIRS), [0, 0, 0, 1, 1, 1, 1, 2, 2, 2, 2, 2]);
        assert_eq!(climb(3, TRIAL_PAIRS), [0, 1, 1, 1, 1, 2, 2, 2, 2, 2, 2, 2]);
    }

    #[test]
    fn a_few_pairs_promote_only_on_a_lead_beyond_doubt() {
        assert_eq!(climb(3, 2), climb(2, 2));
        assert_eq!(climb(4, 2), climb(3, TRIAL_PAIRS));
    }
}
