//! What is read of a format-1 run of `ga`, whose method is gone: its answer so far.

use serde::{Deserialize, Serialize};

use super::settings::Answer;
use crate::optimise::space::Space;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Retired {
    plan: Plan,
    space: Space,
    window: Window,
    best: Vec<f64>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Plan {
    answer: Answer,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Window {
    answer: Average,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Average {
    point: Vec<f64>,
}

impl Retired {
    pub fn answer(&self) -> Vec<f64> {
        match self.plan.answer {
            Answer::Best => self.best.clone(),
            Answer::Mean => self.space.values(&self.window.answer.point),
        }
    }
}
