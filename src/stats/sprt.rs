//! The generalised sequential probability ratio test, by maximum likelihood.

use std::f64::consts::SQRT_2;

use serde::{Deserialize, Serialize};

use super::{NORMALISED_SCALE, PAIR_SCORES, Pentanomial, expected_score, moments};
use crate::base::error::{Result, refuse};

const WIDEST_BOUND: f64 = 1000.0;

/// The count given to a result that has not yet occurred, so that it stays possible.
const UNSEEN_COUNT: f64 = 1e-3;

/// The unit of an SPRT's bounds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Model {
    /// Normalised Elo, as on fishtest
    #[default]
    #[value(alias = "normalized")]
    #[serde(alias = "normalized")]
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
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Sprt {
    pub(crate) low: f64,
    pub(crate) high: f64,
    pub(crate) model: Model,
    /// The chance of accepting `high` if `low` is true, and of the reverse.
    pub(crate) alpha: f64,
    pub(crate) beta: f64,
}

impl Sprt {
    pub const USUAL_ERROR: f64 = 0.05;

    pub fn new(low: f64, high: f64, model: Model) -> Result<Self> {
        if !(-WIDEST_BOUND <= low && low < high && high <= WIDEST_BOUND) {
            refuse!("SPRT bounds {low},{high} must rise and lie within ±{WIDEST_BOUND}; try 0,5");
        }
        Ok(Self { low, high, model, alpha: Self::USUAL_ERROR, beta: Self::USUAL_ERROR })
    }

    pub fn with_errors(self, alpha: Option<f64>, beta: Option<f64>) -> Result<Self> {
        let [alpha, beta] = [alpha, beta].map(|chance| chance.unwrap_or(Self::USUAL_ERROR));
        if ![alpha, beta].iter().all(|chance| (1e-9..0.5).contains(chance)) {
            refuse!("alpha and beta are chances of error, above 0 and below 0.5; try 0.05");
        }
        Ok(Self { alpha, beta, ..self })
    }

    /// Whether accepting H1 rules out that there is no gain.
    pub fn proves_a_gain(&self) -> bool {
        self.low >= 0.0
    }

    /// Wald's bounds on the ratio.
    pub fn bounds(&self) -> [f64; 2] {
        [self.beta / (1.0 - self.alpha), (1.0 - self.beta) / self.alpha].map(libm::log)
    }

    /// The mean number of pairs until a decision. The ratio moves like a Brownian motion, whose
    /// drift is known only as well as the pairs so far show it.
    pub fn pairs_left(&self, pairs: &Pentanomial) -> f64 {
        let (count, llr, [lower, upper]) =
            (pairs.pairs().max(1) as f64, self.llr(pairs), self.bounds());
        let step = match self.model {
            Model::Normalised => (self.high - self.low) / NORMALISED_SCALE * SQRT_2,
            Model::Logistic => {
                let deviation =
                    pairs.exact_moments(&pairs.weights().map(|count| count + 0.2)).1.sqrt();
                (expected_score(self.high) - expected_score(self.low)) / deviation
            }
        };
        let (variance, width) = (step * step, upper - lower);
        let (mut total, mut weights) = (0.0, 0.0);
        for errors in (-20..20).map(|index| 0.15 * f64::from(index) + 0.075) {
            let drift = llr / count + errors * step / count.sqrt();
            // Seen from the bound that it drifts to, which keeps the powers small.
            let room = if drift > 0.0 { upper - llr } else { llr - lower }.clamp(0.0, width);
            let pull = (2.0 * drift.abs() / variance).max(1e-6);
            let arrives = libm::expm1(-pull * (width - room)) / libm::expm1(-pull * width);
            // Most tests are of changes about as large as their bounds, but some are far larger.
            let weight = libm::exp(-errors * errors / 2.0) / (4.0 + pull * pull);
            total += weight * (arrives * width - (width - room)) / (pull * variance / 2.0);
            weights += weight;
        }
        total / weights
    }

    /// The log-likelihood ratio of `high` to `low`.
    pub fn llr(&self, pairs: &Pentanomial) -> f64 {
        if pairs.pairs() == 0 {
            return 0.0;
        }
        if pairs.1.is_some() {
            return self.llr_of_margins(pairs);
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

    /// The same for scores of any size, which are taken to be normal with an unknown variance.
    fn llr_of_margins(&self, pairs: &Pentanomial) -> f64 {
        let (mean, variance, _) = pairs.padded(pairs.thinness());
        let [low, high] = [self.low, self.high].map(|bound| {
            let expected = match self.model {
                Model::Logistic => expected_score(bound),
                Model::Normalised => 0.5 + bound / NORMALISED_SCALE * SQRT_2 * variance.sqrt(),
            };
            variance + (mean - expected) * (mean - expected)
        });
        pairs.pairs() as f64 / 2.0 * libm::log(low / high)
    }

    pub fn decide(&self, pairs: &Pentanomial) -> Option<Decision> {
        let [lower, upper] = self.bounds();
        match self.llr(pairs) {
            llr if llr >= upper => Some(Decision::H1),
            llr if llr <= lower => Some(Decision::H0),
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

impl std::fmt::Display for Sprt {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let Self { low, high, model, alpha, beta } = self;
        let unit = if *model == Model::Normalised { "normalised Elo" } else { "Elo" };
        write!(f, "{low} against {high} {unit}, α = {alpha}, β = {beta}")
    }
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;
    use crate::base::seed::Seed;

    /// The share of tests that accept H1, their mean length, and the length foretold at pair 20.
    fn simulate(sprt: Sprt, elo: f64) -> [f64; 3] {
        const TESTS: u64 = 1000;
        const FORETOLD_AT: u64 = 20;
        let (rng, lead, mut sums) = (&mut Seed(1).rng(), expected_score(elo) - 0.5, [0.0; 3]);
        for _ in 0..TESTS {
            let mut pairs = Pentanomial::default();
            let decision = loop {
                let mut game = || {
                    u8::from(rng.random_bool(0.25 + lead)) + u8::from(rng.random_bool(0.75 + lead))
                };
                pairs.add(game() + game());
                if pairs.pairs() == FORETOLD_AT {
                    sums[2] += FORETOLD_AT as f64 + sprt.pairs_left(&pairs);
                }
                if let Some(decision) = sprt.decide(&pairs) {
                    break decision;
                }
            };
            sums[0] += f64::from(decision == Decision::H1);
            sums[1] += pairs.pairs() as f64;
        }
        sums.map(|sum| sum / TESTS as f64)
    }

    #[test]
    fn errors_are_as_frequent_as_asked_and_the_length_is_foretold() {
        let sprt = Sprt::new(0.0, 25.0, Model::Logistic).unwrap();
        let sprt = sprt.with_errors(Some(0.05), Some(0.15)).unwrap();
        let ([false_gains, ..], [true_gains, length, foretold]) =
            (simulate(sprt, 0.0), simulate(sprt, 25.0));
        assert!((0.03..0.065).contains(&false_gains), "{false_gains}");
        assert!((0.11..0.175).contains(&(1.0 - true_gains)), "{true_gains}");
        assert!((0.7..1.3).contains(&(foretold / length)), "{foretold} for {length}");
    }
}
