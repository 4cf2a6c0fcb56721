//! The ask/tell conversation between an optimiser and whoever plays its games.

use crate::base::error::{Error, Result};

/// The largest population, which bounds a round's memory.
pub const MOST_PER_ROUND: usize = 8192;
/// A round ends with a wait for its longest pair. With this many pairs for each core, cores idle for
/// about an eighth of the time.
pub const PAIRS_A_CORE: usize = 8;

/// Where a run stands when the optimiser is asked or told something.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Stage {
    /// Pairs of games used so far, seeding included.
    pub pairs_played: u64,
    /// The whole budget in pairs. It grows when a finished run is extended.
    pub pairs_budget: u64,
}

/// Who takes a candidate on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Opponent {
    /// Another of the round's candidates, by index.
    Candidate(usize),
    /// The sparring engine at the current rung. These games decide promotion.
    Sparring,
}

impl Opponent {
    pub fn candidate(self) -> Option<usize> {
        if let Self::Candidate(index) = self { Some(index) } else { None }
    }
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
    /// If the results should carry [`Trace`]s, the weights that settle which positions are quiet.
    pub traced_with: Option<Vec<f64>>,
}

/// The result of a [`Pairing`], for its candidate.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct PairScore {
    /// The mean of the two games, from 0 to 1.
    pub score: f64,
    /// The mean lead from -1 to 1, in games that are won by a count.
    pub margin: Option<f64>,
    pub samples: Vec<Sample>,
    /// Of any of the round's games.
    pub traces: Vec<Trace>,
}

/// A game as the learner reads it, all from one side's view.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Trace {
    /// For each move in order, a quiet position on the line that its player expected.
    pub samples: Vec<Sample>,
    /// The final lead in the evaluation's units, in games that are won by a count.
    pub lead: Option<f32>,
}

/// A quiet position from a game, seen by one side.
#[derive(Clone, Debug, PartialEq)]
pub struct Sample {
    /// The non-zero features of the tuned weights, by rising index.
    pub features: Vec<(u32, f32)>,
    /// What all else adds to the evaluation.
    pub offset: f32,
    /// How the game ended, from 0 for a loss to 1 for a win.
    pub result: f32,
}

impl Sample {
    pub(super) fn evaluation(&self, weights: &[f64]) -> f64 {
        let terms = self.features.iter().map(|&(i, value)| weights[i as usize] * f64::from(value));
        f64::from(self.offset) + terms.sum::<f64>()
    }
}

/// Test positions with known good moves, for Additional-Greedy seeding.
pub trait Probes {
    /// For each set of tuned weights, which probes it answers well.
    fn answered(&self, candidates: &[Vec<f64>]) -> Result<Vec<Vec<bool>>>;
}

/// A row of `individuals.csv`.
#[derive(Clone, Debug, PartialEq)]
pub struct Individual {
    pub weights: Vec<f64>,
    pub games: u64,
    /// The mean result of its games, from 0 to 1.
    pub score: f64,
    /// Their places in the generation before, if it was bred.
    pub parents: Option<[usize; 2]>,
}

/// A finished generation: the unit of logs and checkpoints.
#[derive(Clone, Debug, PartialEq)]
pub struct Generation {
    pub individuals: Vec<Individual>,
    /// The mean standard deviation of the weights, as a share of their ranges.
    pub diversity: f64,
}

/// What the games say about one weight.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Insight {
    /// Whether the games show an effect beyond chance.
    pub mattered: Option<bool>,
    /// The best Multi-Ochiai value of moving this weight, from seeding.
    pub ochiai: Option<f64>,
}

/// For each of a round's candidates that was bred, its parents' places in the round before.
pub(super) type Lineage = Vec<Option<[usize; 2]>>;

/// One way of choosing games and learning from them.
pub(super) trait Strategy {
    fn ask(&mut self, stage: Stage) -> Round;

    /// Learns from the round last asked for.
    fn tell(&mut self, stage: Stage, round: &Round, scores: &[PairScore]) -> Lineage;

    /// Why the last `ask` or `tell` came to nothing, if it did. Only a user's optimiser can fail.
    fn failure(&self) -> Option<&Error> {
        None
    }

    /// Whether each round is a generation. Otherwise rounds are gathered for the log.
    fn has_generations(&self) -> bool {
        false
    }

    /// What the user should know of how the run has gone.
    fn remark(&self) -> Option<&'static str> {
        None
    }

    /// Learns from positions that cost no games, such as a user's records.
    fn study(&mut self, _samples: &[Sample]) {}

    /// Hears, before its first round, of weights that may be a better start.
    fn consider(&mut self, _weights: &[f64]) {}

    /// Puts a weight that has been held back at its start, and forgets how it drifted meanwhile.
    fn release(&mut self, index: usize, stage: Stage);

    fn recommendation(&self) -> Vec<f64>;

    fn insights(&self) -> Vec<Insight>;
}
