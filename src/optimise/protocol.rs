//! The ask/tell conversation between an optimiser and whoever plays its games.

use serde::{Deserialize, Serialize};

/// Where a run stands when the optimiser is asked or told something.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Stage {
    /// Pairs of games used so far, seeding included.
    pub pairs_played: u64,
    /// The whole budget in pairs. It grows when a finished run is extended.
    pub pairs_budget: u64,
    /// The ladder's current rung, from 0.
    pub rung: usize,
    /// How many rungs the ladder has.
    pub rungs: usize,
}

/// Who takes a candidate on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Opponent {
    /// Another of the round's candidates, by index.
    Candidate(usize),
    /// The sparring engine at the current rung. These games decide promotion.
    Sparring,
}

/// One colour-swapped pair of games.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Pairing {
    pub candidate: usize,
    pub opponent: Opponent,
    /// Pairings of one round with the same number share an opening. Number them from 0.
    pub opening: u32,
}

/// Games that can all be played at once.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Round {
    /// Values of the tuned weights, each within its range and on its step.
    pub candidates: Vec<Vec<f64>>,
    /// At least one, and no more than the budget has left.
    pub pairings: Vec<Pairing>,
    /// Whether the results should carry [`Sample`]s.
    pub wants_samples: bool,
}

/// The result of a [`Pairing`], for its candidate.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct PairScore {
    /// The mean of the two games, from 0 to 1.
    pub score: f64,
    /// The mean lead from -1 to 1, in games that are won by a count.
    pub margin: Option<f64>,
    pub samples: Vec<Sample>,
}

/// A quiet position from a game, seen by the side to move.
#[derive(Clone, Debug, PartialEq)]
pub struct Sample {
    /// The non-zero features of the tuned weights, by index.
    pub features: Vec<(u32, f32)>,
    /// What the frozen weights add to the evaluation.
    pub offset: f32,
    /// How the game ended: 0, 0.5 or 1.
    pub result: f32,
}

/// Test positions with known good moves, for Additional-Greedy seeding.
pub trait Probes {
    /// For each set of tuned weights, which probes it answers well.
    fn answered(&self, candidates: &[Vec<f64>]) -> crate::base::error::Result<Vec<Vec<bool>>>;
}

/// A row of `individuals.csv`.
#[derive(Clone, Debug, PartialEq)]
pub struct Individual {
    pub weights: Vec<f64>,
    pub games: u64,
    /// The mean result of its games, from 0 to 1.
    pub score: f64,
    pub fitness: f64,
}

/// A finished generation: the unit of logs and checkpoints.
#[derive(Clone, Debug, PartialEq)]
pub struct Generation {
    pub individuals: Vec<Individual>,
    /// The mean standard deviation of the weights, as a share of their ranges.
    pub diversity: f64,
}

/// What the games say about one weight.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Insight {
    /// A 95% interval for the weight's best value, where the optimiser can tell.
    pub interval: Option<(f64, f64)>,
    /// The estimated Elo lost by moving this weight alone a quarter of its range from its best.
    pub importance: Option<f64>,
    /// Whether the games show an effect beyond chance.
    pub mattered: Option<bool>,
    /// The best Multi-Ochiai value of moving this weight, from seeding.
    pub ochiai: Option<f64>,
}
