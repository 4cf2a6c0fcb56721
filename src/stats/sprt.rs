//! The generalised sequential probability ratio test, by maximum likelihood.

use std::f64::consts::SQRT_2;

use serde::Serialize;

use super::{NORMALISED_SCALE, PAIR_SCORES, Pentanomial, expected_score, moments};
use crate::base::error::{Result, refuse};

const WIDEST_BOUND: f64 = 1000.0;

/// Keeps a result that has not yet occurred possible.
const UNSEEN_COUNT: f64 = 1e-3;

/// The unit of an SPRT's bounds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Model {
    /// Normalised Elo, as on fishtest
    #[default]
    #[value(alias = "normalized")]
    Normalised,
    /// Ordinary Elo
    Logistic,
}

/// The hypothesis that a test accepted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub enum Decision {
    H0,
    H1,
}

/// A test of "the difference is `low`" against "it is `high`".
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sprt {
    low: f64,
    high: f64,
    model: Model,
}

impl Sprt {
    /// ln(19): the ratio at which both kinds of error have a 5% chance.
    pub const THRESHOLD: f64 = 2.944_438_979_166_440_3;

    pub fn new(low: f64, high: f64, model: Model) -> Result<Self> {
        if !(-WIDEST_BOUND <= low && low < high && high <= WIDEST_BOUND) {
            refuse!("SPRT bounds {low},{high} must rise and lie within ±{WIDEST_BOUND}; try 0,5");
        }
        Ok(Self { low, high, model })
    }

    /// The log-likelihood ratio of `high` to `low`.
    pub fn llr(&self, pairs: &Pentanomial) -> f64 {
        if pairs.pairs() == 0 {
            return 0.0;
        }
        let counts = pairs.weights().map(|count| count.max(UNSEEN_COUNT));
        let total: f64 = counts.iter().sum();
        let seen = counts.map(|count| count / total);
        let [low, high] = [self.low, self.high].map(|bound| match self.model {
            Model::Logistic => likeliest(&seen, PAIR_SCORES.map(|s| s - expected_score(bound))),
            Model::Normalised => likeliest_with_t_value(&seen, bound / NORMALISED_SCALE * SQRT_2),
        });
        (0..5).map(|i| counts[i] * libm::log(high[i] / low[i])).sum()
    }

    pub fn decide(&self, pairs: &Pentanomial) -> Option<Decision> {
        match self.llr(pairs) {
            llr if llr >= Self::THRESHOLD => Some(Decision::H1),
            llr if llr <= -Self::THRESHOLD => Some(Decision::H0),
            _ => None,
        }
    }
}

/// The distribution likeliest to give `seen` among those under which `constraint` averages zero.
fn likeliest(seen: &[f64; 5], constraint: [f64; 5]) -> [f64; 5] {
    let tilted =
        |by: f64| std::array::from_fn(|i| seen[i] / (1.0 + by * constraint[i]).max(1e-300));
    // The Lagrange multiplier lies between two poles, and the average falls from one to the other.
    let mut below = -1.0 / constraint.into_iter().fold(1e-9, f64::max);
    let mut above = -1.0 / constraint.into_iter().fold(-1e-9, f64::min);
    for _ in 0..64 {
        let middle = (below + above) / 2.0;
        let chances: [f64; 5] = tilted(middle);
        if (0..5).map(|i| chances[i] * constraint[i]).sum::<f64>() > 0.0 {
            below = middle;
        } else {
            above = middle;
        }
    }
    let chances: [f64; 5] = tilted((below + above) / 2.0);
    let total: f64 = chances.iter().sum();
    chances.map(|chance| (chance / total).max(1e-300))
}

/// The same under `(mean - 0.5) / deviation = t`, which is linearised and solved repeatedly.
fn likeliest_with_t_value(seen: &[f64; 5], t: f64) -> [f64; 5] {
    (0..10).fold([0.2; 5], |chances, _| {
        let (mean, variance) = moments(&chances);
        let deviation = variance.sqrt().max(1e-9);
        let spread = |score: f64| (variance + (score - mean) * (score - mean)) / (2.0 * deviation);
        likeliest(seen, PAIR_SCORES.map(|score| score - 0.5 - t * spread(score)))
    })
}
