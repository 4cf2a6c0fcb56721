//! What the Python package needs beyond the library. None of it is kept stable.

use std::path::Path;
use std::sync::atomic::Ordering;

use serde_json::{Value, json};

use crate::base::error::Result;
use crate::base::files::parse_toml;
use crate::base::os;
use crate::games::surface;
use crate::tuning::run::RunData;
use crate::tuning::run::rows::WEIGHT_COLUMN;
use crate::weights::WeightFile;

/// Runs the `evoply` command. The first argument is the script that was started.
pub fn run_command(arguments: Vec<std::ffi::OsString>) -> u8 {
    os::LAUNCHER.get_or_init(|| arguments.first().cloned().unwrap_or_default().into());
    os::on_main_stack(|| super::cli::run_command(arguments))
}

/// Asks every run of this process to stop, or lets runs go again.
pub fn set_stop(is_wanted: bool) {
    crate::base::interrupt::flag().store(is_wanted, Ordering::Relaxed);
}

/// A run's weights, verdict and logs.
pub fn run_as_json(folder: &Path) -> Result<String> {
    let data = RunData::read(folder)?;
    let weights =
        if data.generations.is_empty() { data.weights_after(0) } else { WeightFile::read(folder) }?;
    let rows = data.generations.iter().map(|row| {
        let mut cells = json!(row);
        for (parameter, value) in data.parameters.iter().filter(|it| !it.frozen).zip(&row.weights) {
            cells[format!("{WEIGHT_COLUMN}{}", parameter.name)] = json!(value);
        }
        cells
    });
    let verdict = data.verdict.as_ref().or(data.earlier_verdict.as_ref());
    let (weights, generations) = (Value::from_iter(weights.weights), Value::from_iter(rows));
    Ok(json!({"weights": weights, "verdict": verdict, "generations": generations, "timings": data.timings}).to_string())
}

/// A simulated game, for comparing optimisers.
pub struct Surface(surface::Surface);

impl Surface {
    /// From the keys of a `[surface]` table.
    pub fn new(table: &str) -> Result<Self> {
        surface::Surface::new(&parse_toml(table)?).map(Self)
    }

    /// Its weights.
    pub fn parameters(&self) -> Vec<crate::weights::Parameter> {
        self.0.parameters()
    }

    /// 0 at the optimum, and negative elsewhere.
    pub fn elo(&self, weights: &[f64]) -> f64 {
        self.0.elo(weights)
    }

    /// `a`'s half points in two games against `b`.
    pub fn play(&self, a: &[f64], b: &[f64], seed: u64) -> [u8; 2] {
        self.0.play_pair(a, b, &mut crate::base::seed::Seed(seed).rng())
    }
}
