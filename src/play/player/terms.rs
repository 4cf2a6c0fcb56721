//! Why a position has its score.

use serde::Serialize;

use super::GameType;
use crate::games::Game;

/// One weight's part in an evaluation, for the side to move.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Term {
    pub name: String,
    pub group: String,
    /// How much of the feature the position has.
    pub value: f64,
    /// What one unit of it is worth.
    pub weight: f64,
    /// Value times weight.
    pub score: f64,
}

impl GameType {
    /// The linear evaluation term by term, the largest first. Absent features are left out.
    pub fn terms(&self, position: &dyn Game, weights: &[f64]) -> Vec<Term> {
        // Opposite sides' fractions cancel only to within rounding.
        const ABSENT: f64 = 1e-9;
        let mut values = vec![0.0; weights.len()];
        self.features(position, &mut |index, value| values[index] += value);
        let mut terms: Vec<Term> = (self.parameters().iter().zip(values).zip(weights))
            .filter(|((_, value), _)| value.abs() > ABSENT)
            .map(|((parameter, value), &weight)| Term {
                name: parameter.name.clone(),
                group: parameter.group.clone(),
                value,
                weight,
                score: value * weight + 0.0,
            })
            .collect();
        terms.sort_by(|a, b| b.score.abs().total_cmp(&a.score.abs()));
        terms
    }
}
