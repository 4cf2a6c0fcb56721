//! What a checkpoint keeps of a run.

use serde::{Deserialize, Serialize};

use super::ladder::Climb;
use super::plan::Plan;
use crate::optimise::{Optimiser, Stage, Trainer};
use crate::play::arena::FaultWatch;

/// What the run has played so far.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Ledger {
    pub generations: u64,
    pub pairs: u64,
    pub curve_games: u64,
    pub faults: FaultWatch,
    pub climb: Climb,
    pub(super) openings_used: u64,
}

impl Ledger {
    pub fn stage(&self, plan: &Plan) -> Stage {
        Stage { pairs_played: self.pairs, pairs_budget: plan.pairs, rung: self.climb.rung }
    }

    pub(super) fn end_generation(&mut self, plan: &Plan) {
        self.generations += 1;
        self.climb.review(&plan.ladder, self.pairs, plan.climbing_pairs());
    }
}

/// All that changes during a run.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct State {
    pub ledger: Ledger,
    pub optimiser: Optimiser,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub trainer: Option<Trainer>,
}
