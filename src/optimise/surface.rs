//! Simulated Elo surfaces with known optima.

use serde::{Deserialize, Serialize};

use crate::error::Result;
use crate::seed::Rng;
use crate::weights::Parameter;

/// The `[surface]` table, for `game = "surface"`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct SurfaceSettings {}

/// A simulated game.
#[derive(Clone, Debug)]
pub struct Surface {}

impl Surface {
    pub fn new(_settings: &SurfaceSettings) -> Result<Self> {
        Ok(Self {})
    }

    pub fn parameters(&self) -> Vec<Parameter> {
        Vec::new()
    }

    /// The true strength of these weights: 0 at the optimum, negative elsewhere.
    pub fn elo(&self, _weights: &[f64]) -> f64 {
        0.0
    }

    /// `a`'s half points in each of two games against `b`.
    pub fn play_pair(&self, _a: &[f64], _b: &[f64], _rng: &mut Rng) -> [u8; 2] {
        [1, 1]
    }
}
