//! One tunable weight.

use serde::{Deserialize, Serialize};

/// A weight's name, range and starting value.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Parameter {
    /// Unique within a game.
    pub name: String,
    /// The group that a config can tune as a whole.
    pub group: String,
    /// The value before tuning.
    pub start: f64,
    /// The lowest value allowed.
    pub min: f64,
    /// The highest value allowed.
    pub max: f64,
    /// Values lie at whole steps from `min`.
    pub step: f64,
    /// Held at `start`.
    pub frozen: bool,
    /// SPSA's final perturbation, if the user chose one.
    pub c_end: Option<f64>,
    /// SPSA's final learning rate, if the user chose one.
    pub r_end: Option<f64>,
}

impl Parameter {
    /// A weight that takes whole values and is tuned by default.
    pub fn new(name: impl Into<String>, start: f64, min: f64, max: f64) -> Self {
        Self {
            name: name.into(),
            group: String::new(),
            start,
            min,
            max,
            step: 1.0,
            frozen: false,
            c_end: None,
            r_end: None,
        }
    }

    /// The same weight in a named group.
    pub fn in_group(self, group: impl Into<String>) -> Self {
        Self { group: group.into(), ..self }
    }

    /// The same weight, tuned only if a config asks for it.
    pub fn frozen(self) -> Self {
        Self { frozen: true, ..self }
    }

    pub(crate) fn range(&self) -> f64 {
        self.max - self.min
    }

    /// The allowed value nearest to `value`.
    pub(crate) fn snap(&self, value: f64) -> f64 {
        Steps::of(self).nth(((value - self.min) / self.step).round())
    }
}

/// The starting value of each weight.
pub fn starts(parameters: &[Parameter]) -> Vec<f64> {
    parameters.iter().map(|parameter| parameter.start).collect()
}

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
