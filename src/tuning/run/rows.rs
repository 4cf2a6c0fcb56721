//! The rows of the logs, as they are written and read.

use serde::{Deserialize, Serialize};

use crate::play::arena::FaultReport;

/// Keeps a weight's column apart from the fixed ones, whatever its name.
pub const WEIGHT_COLUMN: &str = "weight:";

/// A row of `generations.csv`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct GenerationRow {
    /// From 1.
    pub generation: u64,
    /// The budget used so far.
    pub games: u64,
    pub depth: Option<u32>,
    /// The rung in words; the ladder has stepped where this changes.
    pub limit: String,
    pub best_fitness: Option<f64>,
    pub mean_fitness: Option<f64>,
    pub best_score: Option<f64>,
    pub sparring_score: Option<f64>,
    pub diversity: f64,
    /// Against the yardstick, in the generations that are points of the learning curve.
    pub elo: Option<f64>,
    pub elo_low: Option<f64>,
    pub elo_high: Option<f64>,
    pub curve_games: u64,
    /// So far.
    pub faults: u64,
    /// The recommended values of the tuned weights.
    #[serde(skip)]
    pub weights: Vec<f64>,
}

/// A row of `timings.csv`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TimingRow {
    pub generation: u64,
    pub seconds: f64,
    /// Empty where the system does not tell the CPU time of outside programs.
    pub game_cpu_seconds: Option<f64>,
    pub optimiser_cpu_seconds: f64,
}

impl TimingRow {
    /// All of its CPU time. It is NaN if that is not known, so that no sum with it is known either.
    pub fn cpu_seconds(&self) -> f64 {
        self.game_cpu_seconds.unwrap_or(f64::NAN) + self.optimiser_cpu_seconds
    }
}

/// A line of `faults.jsonl`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct FaultRow {
    pub generation: u64,
    /// `tuning`, `curve`, `step` or `verdict`.
    pub phase: String,
    #[serde(flatten)]
    pub report: FaultReport,
}
