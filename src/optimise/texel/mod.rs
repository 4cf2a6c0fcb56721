//! Texel tuning: fit the evaluation to the results of the games that positions came from.

mod regression;

use serde::{Deserialize, Serialize};

use self::regression::{Regression, WeightedSample};
use super::space::Space;
use crate::base::error::{Result, check_range};
use crate::base::maths::random_sign;
use crate::base::seed::Rng;
use crate::optimise::protocol::{Individual, Insight, PairScore, Round, Sample, Stage, Strategy};
use crate::stats::Z_95;

/// The positions of a recorded game share a result; about this many make one observation.
const RECORDED_SAMPLES_A_GAME: f64 = 24.0;
/// The regression keeps and factors a square matrix.
pub const MOST_WEIGHTS: usize = 2000;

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
    regression: Regression,
    /// The weights that play, in unit coordinates.
    playing: Vec<f64>,
    fits_made: u64,
}

impl Texel {
    pub fn new(settings: &TexelSettings, space: Space, rng: Rng) -> Self {
        let (playing, regression) = (space.start.clone(), Regression::default());
        Self { settings: settings.clone(), space, rng, regression, playing, fits_made: 0 }
    }

    pub fn study(&mut self, samples: &[Sample]) {
        let weighted: Vec<WeightedSample> =
            samples.iter().map(|s| (s, 1.0 / RECORDED_SAMPLES_A_GAME)).collect();
        self.regression.learn(&self.space, &weighted, 1.0);
        self.playing = self.regression.fit(&self.space);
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

    fn tell(&mut self, stage: Stage, round: &Round, scores: &[PairScore]) -> Vec<Individual> {
        // A pair's positions together count as its two games.
        let weighted = scores
            .iter()
            .flat_map(|pair| pair.samples.iter().map(|s| (s, 2.0 / pair.samples.len() as f64)));
        let fits_due = stage.pairs_played * self.settings.fits as u64 / stage.pairs_budget.max(1);
        let refit = std::mem::replace(&mut self.fits_made, fits_due) != fits_due || stage.is_over();
        let memory = if refit { self.settings.memory } else { 1.0 };
        self.regression.learn(&self.space, &weighted.collect::<Vec<_>>(), memory);
        if refit {
            self.playing = self.regression.fit(&self.space);
        }
        round.standings(scores, |result| result.score - 0.5)
    }

    fn release(&mut self, index: usize, _: Stage) {
        self.playing[index] = self.space.start[index];
    }

    fn recommendation(&self) -> Vec<f64> {
        self.space.values(&self.playing)
    }

    fn insights(&self) -> Vec<Insight> {
        let Some(errors) = self.regression.errors() else {
            return vec![Insight::default(); self.space.len()];
        };
        let insight = |(i, &best): (usize, &f64)| {
            let [low, high] = [-Z_95, Z_95].map(|z| self.space.axes[i].value(best + z * errors[i]));
            // A feature that never occurred keeps the prior's error, and shows no effect.
            let informed = self.regression.has_seen(i);
            Insight { mattered: Some(informed && low * high > 0.0), ochiai: None }
        };
        self.playing.iter().enumerate().map(insight).collect()
    }
}
