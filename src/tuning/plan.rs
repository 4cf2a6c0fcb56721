//! Everything that a run needs, checked and ready.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use super::features::Features;
use super::{Hours, Ladder, Rung, nudges};
use crate::base::seed::Seed;
use crate::optimise::{NetworkSettings, Settings, Trainer};
use crate::play::arena::{Entrant, FaultLimits, Match, Openings, Pool, Setup};
use crate::play::player::PlayerKind;
use crate::play::player::outside::Doubts;
use crate::stats::Sprt;
use crate::weights::network::{Network, Shape};
use crate::weights::starts;

pub const MOST_GAMES: u64 = 10_000_000_000;

/// The terms of one match of the result against the start.
#[derive(Clone, Copy)]
pub struct MatchPlan {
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
    /// For each tuned weight, the first rung on which it acts; `None` if it acts on none.
    pub first_acting_rungs: Vec<Option<usize>>,
    pub openings: Openings,
    pub seed: Seed,
    /// The budget for tuning. Under `hours` it is a guess for this machine; the ledger has the run's own.
    pub pairs: u64,
    pub hours: Option<Hours>,
    pub curve_points: u64,
    pub curve_pairs: u64,
    /// For choosing, at the target, how far to go from the start; 0 takes the whole way.
    pub step_pairs: u64,
    /// At the target.
    pub verdict: MatchPlan,
    pub deeper: MatchPlan,
    /// For a built-in player whose verdict is not limited by time; otherwise 0.
    pub equal_time_pairs: u64,
    /// Whether a finding will be tested with nudged weights, since a referee does not name its games.
    pub may_nudge: bool,
    /// Those that arose before the first game.
    pub doubts: Doubts,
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
            None if self.setup.refereed_players().is_empty() => self.baseline(rung),
            None => Entrant { player: 0, limit: rung.limit, weights: None },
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
            deadline: None,
            finishes_quickly: false,
            saved_as: None,
        }
    }

    pub fn tunes_an_engine(&self) -> bool {
        self.setup.players().first().is_some_and(|it| matches!(it.kind, PlayerKind::Outside(_)))
    }

    /// The index and the start of each tuned weight that does not act up to this rung.
    pub fn held_on(&self, rung: usize) -> BTreeMap<usize, f64> {
        let weights = self.setup.parameters.iter().filter(|weight| !weight.frozen);
        let held = weights.zip(&self.first_acting_rungs).enumerate();
        held.filter(|(_, (_, first))| first.is_none_or(|first| first > rung))
            .map(|(index, (weight, _))| (index, weight.start))
            .collect()
    }

    /// The names of the same weights.
    pub fn inert_on(&self, rung: usize) -> Vec<String> {
        let tuned = self.setup.tuned();
        self.held_on(rung).into_keys().map(|index| tuned[index].name.clone()).collect()
    }

    /// Where members meet each other while the sparring is on `rung`. A learner is slow to unlearn what
    /// shallow games teach it, so on a ladder of depths it reads only games on the top rung.
    pub fn duelling_rung(&self, rung: Rung) -> Rung {
        let stays_on_top = self.optimiser.learns() && !self.ladder.shares_time;
        if stays_on_top { self.ladder.top() } else { rung }
    }

    /// How many points of the learning curve are due after a share of the budget. They crowd at the
    /// start, where the gain is: half of them lie in the first eighth.
    pub fn curve_marks(&self, reached: f64) -> u64 {
        (self.curve_points as f64 * libm::cbrt(reached.min(1.0))) as u64
    }

    /// The games that the verdict takes if it has a finding, at the target and one step deeper.
    pub fn verdict_games(&self) -> u64 {
        2 * (self.replays() * self.verdict.pairs + self.deeper.pairs)
    }

    /// The length of a verdict's match together with any test of its finding, in such matches.
    pub fn replays(&self) -> u64 {
        1 + u64::from(self.may_nudge) * nudges::LENGTH
    }

    /// Whether the same seed gives the same games.
    pub fn is_repeatable(&self) -> bool {
        !self.is_limited_by_time() && !self.doubts.plays_differently
    }

    pub fn is_limited_by_time(&self) -> bool {
        let rungs = self.ladder.rungs.iter().flat_map(|it| [Some(it.limit), it.sparring_limit]);
        let mut limits = rungs.flatten().chain([self.verdict.rung.limit]);
        self.hours.is_some() || limits.any(|limit| !limit.is_repeatable())
    }
}
