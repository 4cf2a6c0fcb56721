//! The values that a weight may take.

use serde::{Deserialize, Serialize};

use super::Parameter;

/// A weight's grid, prepared so that rounding to it is cheap.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Steps {
    pub min: f64,
    max: f64,
    pub step: f64,
    /// How many steps fit in the range.
    #[serde(rename = "steps")]
    pub count: f64,
    /// The power of ten that clears a fractional value of binary noise.
    decimals: Option<f64>,
}

impl Steps {
    pub fn of(&Parameter { min, max, step, .. }: &Parameter) -> Self {
        let whole = step.fract() == 0.0 && min.fract() == 0.0;
        let decimals = (!whole).then(|| libm::exp10(6.0 - libm::log10(step).floor()));
        Self { min, max, step, count: ((max - min) / step + 1e-9).floor(), decimals }
    }

    /// The value `index` steps above the minimum, rounded down and kept in range.
    pub fn nth(&self, index: f64) -> f64 {
        // The cast rounds down, several times faster than `floor` on plain x86-64.
        let value = self.min + index.clamp(0.0, self.count) as i64 as f64 * self.step;
        match self.decimals {
            None => value,
            // So that 0.1 + 0.2 is stored and sent as 0.3.
            Some(scale) => ((value * scale).round() / scale).clamp(self.min, self.max) + 0.0,
        }
    }
}
