//! Texel tuning: the learner, fitted to the results of the games that positions came from.

use serde::{Deserialize, Serialize};

use super::learner::Learner;
use super::space::{Axis, Space};
use crate::base::error::{Result, check_range};
use crate::base::maths::random_sign;
use crate::base::seed::Rng;
use crate::optimise::protocol::{Insight, Lineage, PairScore, Round, Sample, Stage, Strategy};
use crate::stats::Z_95;
use crate::weights::Parameter;

/// Positions of one game share a result, so more than about this many of them add little.
pub const POSITIONS_A_GAME: usize = 24;

/// The `[texel]` table. docs/method.md explains each key.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct TexelSettings {
    /// How many times the weights are fitted and go back into play.
    pub fits: usize,
    /// What earlier positions count for at each new fit.
    pub memory: f64,
    /// How far the two sides are set apart, as a share of the ranges, so that their games differ.
    pub jitter: f64,
}

impl Default for TexelSettings {
    fn default() -> Self {
        Self { fits: 30, memory: 0.95, jitter: 0.02 }
    }
}

impl TexelSettings {
    pub(super) fn validate(&self) -> Result<()> {
        check_range("texel.fits", Some(self.fits), 1, 10_000)?;
        check_range("texel.memory", Some(self.memory), 0.0, 1.0)?;
        check_range("texel.jitter", Some(self.jitter), 0.0, 0.5)
    }

    /// A round's positions are all in memory at once, so a large budget has several to a fit.
    pub(super) fn round_size(&self, pairs_budget: u64) -> usize {
        (pairs_budget as usize / self.fits.max(30)).clamp(1, 2048)
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Texel {
    settings: TexelSettings,
    space: Space,
    rng: Rng,
    learner: Learner,
    /// The weights that play, in unit coordinates.
    playing: Vec<f64>,
    fits_made: u64,
}

impl Texel {
    pub fn new(settings: &TexelSettings, weights: &[Parameter], rng: Rng) -> Self {
        let space = Space::new(weights);
        let playing = space.start.clone();
        let learner = Learner::new(playing.clone(), weights, None);
        Self { settings: settings.clone(), space, rng, learner, playing, fits_made: 0 }
    }

    fn learn<'a>(&mut self, samples: impl Iterator<Item = &'a Sample>, memory: f64) {
        // With no later position to look to, each one's target is its result.
        let games = Vec::from_iter(samples.map(|sample| (std::slice::from_ref(sample), None)));
        // One batch may be all that there is, so the first is fitted again until the model has settled.
        let memories = if self.learner.has_learned() { vec![memory] } else { vec![0.0; 6] };
        for memory in memories {
            self.learner.learn(&self.space, &games, POSITIONS_A_GAME as f64, memory);
        }
    }
}

impl Strategy for Texel {
    fn ask(&mut self, stage: Stage) -> Round {
        const PAIRS_A_DUEL: usize = 8;
        let size = stage.whole_round(self.settings.round_size(stage.pairs_budget));
        let mut round = Round { wants_samples: true, ..Round::default() };
        for first in (0..size).step_by(PAIRS_A_DUEL) {
            let signs: Vec<f64> = self.playing.iter().map(|_| random_sign(&mut self.rng)).collect();
            let sides = self.space.straddle(
                &self.playing,
                |i| self.settings.jitter * signs[i],
                &mut self.rng,
            );
            round.add_duel(sides, PAIRS_A_DUEL.min(size - first));
        }
        round
    }

    fn tell(&mut self, stage: Stage, _: &Round, scores: &[PairScore]) -> Lineage {
        let fits_due = stage.pairs_played * self.settings.fits as u64 / stage.pairs_budget.max(1);
        let refit = std::mem::replace(&mut self.fits_made, fits_due) != fits_due || stage.is_over();
        let memory = if refit { self.settings.memory } else { 1.0 };
        self.learn(scores.iter().flat_map(|pair| &pair.samples), memory);
        if refit {
            self.playing.clone_from(&self.learner.model);
        }
        Lineage::new()
    }

    fn study(&mut self, samples: &[Sample]) {
        self.learn(samples.iter(), 1.0);
        self.playing.clone_from(&self.learner.model);
    }

    fn release(&mut self, index: usize, _: Stage) {
        self.playing[index] = self.space.start[index];
    }

    fn recommendation(&self) -> Vec<f64> {
        self.space.values(&self.playing)
    }

    fn insights(&self) -> Vec<Insight> {
        let insight = |((axis, &best), error): ((&Axis, &f64), f64)| {
            let is_shown = axis.exact(best).abs() > Z_95 * error * axis.span();
            Insight { mattered: Some(is_shown), ochiai: None }
        };
        self.space.axes.iter().zip(&self.playing).zip(self.learner.errors()).map(insight).collect()
    }
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;
    use crate::base::seed::Seed;

    /// The fit to batches of results that follow `truth`, beside a frozen weight of `anchor`.
    fn fit(start: f64, anchor: f32, truth: [f32; 3], batches: usize) -> Vec<f64> {
        let weights = ["a", "b", "c"].map(|name| Parameter::new(name, start, -200.0, 200.0));
        let (mut rng, mut texel) =
            (Seed(1).rng(), Texel::new(&TexelSettings::default(), &weights, Seed(2).rng()));
        for _ in 0..batches {
            let sample = |_| {
                let values = rng.random::<[f32; 4]>().map(|value| 4.0 * value - 2.0);
                let offset = anchor * values[3];
                let evaluation = offset + truth.iter().zip(values).map(|(w, f)| w * f).sum::<f32>();
                let result =
                    f32::from(rng.random::<f32>() < 1.0 / (1.0 + libm::expf(-evaluation / 150.0)));
                Sample { features: (0..3).zip(values).collect(), offset, result }
            };
            texel.study(&Vec::from_iter((0..96_000 / batches).map(sample)));
        }
        texel.recommendation()
    }

    #[test]
    fn a_frozen_weight_fixes_the_scale_in_one_batch_or_in_many() {
        for batches in [1, 8] {
            let fitted = fit(20.0, 100.0, [90.0, -40.0, 0.0], batches);
            assert!(
                fitted.iter().zip([90.0, -40.0, 0.0]).all(|(a, b)| (a - b).abs() < 6.0),
                "{fitted:?}"
            );
        }
    }

    #[test]
    fn from_all_zeros_the_proportions_are_found() {
        let fitted = fit(0.0, 0.0, [90.0, -45.0, 0.0], 8);
        assert!(
            (fitted[0] / fitted[1] + 2.0).abs() < 0.2 && fitted[0] > 20.0 * fitted[2].abs(),
            "{fitted:?}"
        );
    }
}
