//! What has been found out that weakens a result.

use serde::{Deserialize, Serialize};

/// These are kept with the result, unlike advice that is only printed.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Doubts {
    /// Whether a program gave two answers to the same question.
    pub plays_differently: bool,
    pub warnings: Vec<String>,
}

impl Doubts {
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    /// Adds a warning, unless it is there already.
    pub fn note(&mut self, warning: String) {
        if !self.warnings.contains(&warning) {
            self.warnings.push(warning);
        }
    }

    pub fn merge(&mut self, more: Self) {
        self.plays_differently |= more.plays_differently;
        more.warnings.into_iter().for_each(|warning| self.note(warning));
    }
}
