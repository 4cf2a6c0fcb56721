//! The change to the weights that the learner proposes, and how it reaches the genes. Each member
//! has a "trust" gene for the share of that change that it plays with, so selection can reject it.

use serde::{Deserialize, Serialize};

use super::settings::{MAIN_WEIGHTS, Preset};
use crate::optimise::learner::Learner;
use crate::optimise::protocol::Trace;
use crate::optimise::space::Space;

/// How far the trust gene mutates.
pub const TRUST_SPREAD: f64 = 0.3;
/// Below 0, trust undoes advice that was taken before the games could object.
pub const LEAST_TRUST: f64 = -0.25;
/// Trusted advice passes into the weights' genes within about this share of the budget.
const PROBATION: f64 = 0.3;
/// What is left of a main weight's spread while the learner is trusted.
const NARROWING: f64 = 0.05;
/// Below this trust, the spread widens again for results to do the work.
const DOUBTED: f64 = 0.3;
/// A weight within this share of its range from a bound counts as on it.
const EDGE: f64 = 0.05;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct LearnedChange {
    learner: Option<Learner>,
    /// What the learner proposes and is not yet in the genes, in unit coordinates.
    pub pending: Vec<f64>,
}

impl LearnedChange {
    pub fn new(preset: &Preset, start: &[f64]) -> Self {
        Self {
            learner: preset.learn.then(|| Learner::new(start.into(), preset.usual_scale)),
            pending: vec![0.0; start.len()],
        }
    }

    pub fn learns(&self) -> bool {
        self.learner.is_some()
    }

    /// Proposes going from one point to another, from which the learner then goes on.
    pub fn propose(&mut self, from: &[f64], to: &[f64]) {
        self.pending = to.iter().zip(from).map(|(to, from)| to - from).collect();
        self.learner.iter_mut().for_each(|learner| learner.model = to.into());
    }

    /// Adds the change that these games make to the learner's model.
    pub fn learn(&mut self, space: &Space, traces: &[&Trace], memory: f64) {
        let Some(learner) = &mut self.learner else { return };
        let before = learner.model.clone();
        learner.learn(space, traces, memory);
        for ((pending, now), before) in self.pending.iter_mut().zip(&learner.model).zip(before) {
            *pending += now - before;
        }
    }

    /// Returns the part of the proposed change that now moves into the genes. It grows with the trust,
    /// and with the `share` of the budget for which the change has survived selection.
    pub fn adopt(&mut self, trust: f64, share: f64) -> Vec<f64> {
        let part = trust * (share / PROBATION).min(1.0);
        let adopted = self.pending.iter().map(|pending| part * pending).collect();
        self.pending.iter_mut().for_each(|pending| *pending *= 1.0 - part);
        adopted
    }

    pub fn remark(&self, trust: f64) -> Option<&'static str> {
        if self.learner.as_ref()?.information()?.iter().all(|&information| information == 0.0) {
            return Some(
                "the learner saw no feature of a tuned weight, so results alone tuned them",
            );
        }
        (trust < DOUBTED).then_some("members that took the learner's advice lost to those that did not, so the games overruled it; check the features")
    }

    /// The share of its usual spread that each weight keeps. It keeps all if the learner cannot
    /// see it, or has lost the population's trust. So it does if a doubted feature holds it on the
    /// bound where it started: that advice changes nothing, so no game could object to it.
    pub fn narrowing(&self, trust: f64, preset: &Preset, start: &[f64]) -> Vec<f64> {
        let Some(learner) = &self.learner else { return vec![1.0; self.pending.len()] };
        let information = learner.information().unwrap_or(vec![1.0; self.pending.len()]);
        let mut ranked = information.clone();
        ranked.sort_by(|a, b| b.total_cmp(a));
        let least_main = ranked[MAIN_WEIGHTS.min(ranked.len()) - 1];
        let doubt = (1.0 - trust / DOUBTED).clamp(0.0, 1.0);
        let is_held = |i: usize| {
            let (from, to) = (start[i], learner.model[i]);
            preset.doubts_features && (from.max(to) < EDGE || from.min(to) > 1.0 - EDGE)
        };
        let share = |(i, information): (usize, f64)| match information {
            0.0 => 1.0,
            _ if information < least_main => doubt,
            _ if is_held(i) => 1.0,
            _ => doubt.max(NARROWING),
        };
        information.into_iter().enumerate().map(share).collect()
    }
}
