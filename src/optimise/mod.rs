//! Optimisers. They ask for pairings and are told results, and know no game.

mod protocol;
pub mod surface;

use serde::{Deserialize, Serialize};

pub use protocol::*;

use crate::error::Result;
use crate::seed::Seed;
use crate::weights::Parameter;

/// Which optimiser runs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "kebab-case")]
pub enum Method {
    /// The genetic algorithm, built for noisy results.
    #[default]
    Ga,
    /// The genetic algorithm as published.
    GaTextbook,
    /// SPSA as fishtest runs it.
    Spsa,
    /// CMA-ES.
    Cmaes,
    /// Logistic regression on self-play positions.
    Texel,
}

/// The `[ga]` table; what it leaves out comes from the preset.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct GaSettings {}

/// The `[spsa]` table.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct SpsaSettings {}

/// The `[cmaes]` table.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct CmaesSettings {}

/// The `[texel]` table.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct TexelSettings {}

/// The choice of optimiser and every optimiser's table.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Settings {
    pub method: Method,
    pub ga: GaSettings,
    pub spsa: SpsaSettings,
    pub cmaes: CmaesSettings,
    pub texel: TexelSettings,
}

impl Settings {
    /// Refuses impossible values; the message starts with the key, as in `ga.population: …`.
    pub fn validate(&self) -> Result<()> {
        Ok(())
    }

    /// Whether [`Optimiser::new`] would use probes.
    pub fn wants_probes(&self) -> bool {
        false
    }

    /// Whether rounds will ask for samples, which only a built-in evaluation can give.
    pub fn wants_samples(&self) -> bool {
        false
    }
}

/// Any optimiser with all of its state. Saved and restored between generations.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Optimiser {
    start: Vec<f64>,
}

impl Optimiser {
    /// Starts on the tuned weights. Without probes, greedy seeding goes by farthest point.
    pub fn new(
        _settings: &Settings,
        parameters: &[Parameter],
        _stage: Stage,
        _probes: Option<&dyn Probes>,
        _seed: Seed,
    ) -> Result<Self> {
        Ok(Self { start: crate::weights::starts(parameters) })
    }

    /// The next games to play.
    pub fn ask(&mut self, _stage: Stage) -> Round {
        todo!()
    }

    /// Takes the round's results in pairing order; `stage` already counts them. Returns the
    /// generation if this round ends one, as the round that exhausts the budget always does.
    pub fn tell(
        &mut self,
        _stage: Stage,
        _round: &Round,
        _scores: &[PairScore],
    ) -> Option<Generation> {
        todo!()
    }

    /// Learns from positions that cost no games, such as a user's records.
    pub fn study(&mut self, _samples: &[Sample]) {}

    /// The best guess so far, on the weights' steps.
    pub fn recommendation(&self) -> Vec<f64> {
        self.start.clone()
    }

    /// What is known about each tuned weight.
    pub fn insights(&self) -> Vec<Insight> {
        vec![Insight::default(); self.start.len()]
    }

    /// The pairs in a typical round, which bounds the cores that a run can keep busy.
    pub fn round_size(_settings: &Settings, _weights: usize, _pairs_budget: u64) -> usize {
        1
    }
}
