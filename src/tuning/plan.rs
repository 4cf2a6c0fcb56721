//! Everything that a run needs, checked and ready.

use std::path::PathBuf;
use std::sync::Arc;

use super::features::Features;
use super::{Ladder, Rung};
use crate::base::seed::Seed;
use crate::games::registry;
use crate::optimise::{NetworkSettings, Settings, Trainer};
use crate::play::arena::{Entrant, FaultLimits, Match, Openings, Pool, Setup};
use crate::stats::Sprt;
use crate::weights::network::{Network, Shape};
use crate::weights::starts;

/// A learner needs few games on a lower rung, and what it learns there misleads it higher up.
const LEARNERS_HASTE: u64 = 8;

/// One match of the result against the start.
#[derive(Clone, Copy)]
pub struct Hearing {
    pub rung: Rung,
    pub pairs: u64,
    pub sprt: Option<Sprt>,
}

#[derive(Clone, Copy, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum SavedGames {
    Verdict,
    /// Those of tuning too.
    All,
}

/// A run's fixed terms. The setup's player 0 is tuned; player 1, if there is one, spars.
#[derive(Clone)]
pub struct Plan {
    /// The game's full name.
    pub game: String,
    pub setup: Arc<Setup>,
    pub optimiser: Settings,
    /// Present if a network is trained.
    pub training: Option<NetworkSettings>,
    pub features: Features,
    /// Whether the learner is on, and how or why not.
    pub learner: String,
    pub ladder: Ladder,
    pub openings: Openings,
    pub seed: Seed,
    /// The budget.
    pub pairs: u64,
    pub curve_points: u64,
    pub curve_pairs: u64,
    /// The verdict, and its check one step deeper.
    pub hearings: [Hearing; 2],
    pub saved_games: Option<SavedGames>,
    /// The most members of a generation that are logged.
    pub logged_members: usize,
    pub fault_limits: FaultLimits,
    /// Game collections for Texel tuning to study.
    pub records: Vec<PathBuf>,
}

impl Plan {
    pub fn shape(&self) -> Option<&Shape> {
        self.setup.game_type()?.shape()
    }

    /// The network that goes with the recommended weights: the trained one, or else the start's.
    pub fn network(&self, trainer: Option<&Trainer>) -> Option<Arc<Network>> {
        let start = || self.setup.players().first()?.network.clone();
        trainer.and_then(|trainer| Some(trainer.recommendation(self.shape()?))).or_else(start)
    }

    /// The setup in which a player has the trained network, and that player.
    pub fn trained(
        &self,
        trainer: Option<&Trainer>,
    ) -> crate::base::error::Result<(Arc<Setup>, usize)> {
        Ok(match trainer.and_then(|_| self.network(trainer)) {
            Some(network) => (self.setup.with_networks(&[network])?, self.setup.players().len()),
            None => (self.setup.clone(), 0),
        })
    }

    /// The tuned player with these values of the tuned weights.
    pub fn candidate(&self, weights: &[f64], rung: Rung) -> Entrant {
        Entrant { player: 0, limit: rung.limit, weights: Some(weights.into()) }
    }

    /// The tuned player as it started.
    pub fn baseline(&self, rung: Rung) -> Entrant {
        self.candidate(&starts(&self.setup.tuned()), rung)
    }

    pub fn sparring(&self, rung: Rung) -> Entrant {
        match rung.sparring_limit {
            Some(limit) if self.setup.players().len() > 1 => {
                Entrant { player: 1, limit, weights: None }
            }
            Some(limit) => Entrant { limit, ..self.baseline(rung) },
            None => self.baseline(rung),
        }
    }

    /// One set of values of the tuned weights against another.
    pub fn contest(
        &self,
        sides: [&[f64]; 2],
        rung: Rung,
        pool: Pool,
        pairs: u64,
        seed: Seed,
    ) -> Match<'_> {
        Match {
            setup: &self.setup,
            entrants: sides.map(|weights| self.candidate(weights, rung)),
            openings: &self.openings,
            pool,
            pairs,
            seed,
            sprt: None,
            keep_moves: false,
        }
    }

    /// The pairs that the ladder's schedule shares out among the rungs. The top one has the rest too.
    pub fn climbing_pairs(&self) -> u64 {
        self.pairs.div_ceil(if self.optimiser.learns() { LEARNERS_HASTE } else { 1 })
    }

    /// Where members meet each other while the sparring is on `rung`.
    pub fn duelling_rung(&self, rung: Rung) -> Rung {
        let misleads = registry::definition(&self.game).shallow_games_mislead;
        if misleads && self.optimiser.learns() { self.ladder.top() } else { rung }
    }

    /// How many points of the learning curve are due after `pairs`. They crowd at the start, where
    /// the gain is: half of them lie in the first eighth.
    pub fn curve_marks(&self, pairs: u64) -> u64 {
        (self.curve_points as f64 * libm::cbrt(pairs as f64 / self.pairs as f64)) as u64
    }

    /// The most that the verdict takes.
    pub fn verdict_games(&self) -> u64 {
        2 * (self.hearings[0].pairs + self.hearings[1].pairs)
    }

    /// Whether the same seed gives the same games.
    pub fn is_repeatable(&self) -> bool {
        let top = self.ladder.top();
        [top.limit, self.hearings[0].rung.limit]
            .iter()
            .chain(&top.sparring_limit)
            .all(|limit| limit.is_repeatable())
    }
}
