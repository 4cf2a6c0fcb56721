//! Elo with its interval.

use std::f64::consts::SQRT_2;
use std::fmt;

use serde::{Deserialize, Serialize};

use super::student;
use super::{NORMALISED_SCALE, Pentanomial};

pub const Z_95: f64 = 1.959_964;

/// Stands for "no bound", which JSON cannot hold.
const UNBOUNDED_ELO: f64 = 4000.0;

/// Once this many pairs differ from the commonest result, the sample's own variance can be trusted.
const ENOUGH_DISSENT: f64 = 20.0;

/// A smaller sample's interval is widened, to keep its coverage.
const MANY_PAIRS: u64 = 100;

/// A strength difference and how sure it is.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Estimate {
    /// The difference in Elo.
    pub elo: f64,
    /// The lower end of its 95% interval.
    pub elo_low: f64,
    /// The upper end of its 95% interval.
    pub elo_high: f64,
    /// The likelihood of superiority.
    pub los: f64,
    /// Normalised Elo: the difference in units of the results' own spread.
    pub nelo: f64,
}

impl Pentanomial {
    /// The usual normal approximation. A small or one-sided sample understates its variance, so
    /// it is padded with won and lost pairs, as in the Agresti-Coull interval; the padding fades
    /// out as the sample grows varied.
    pub fn estimate(&self) -> Estimate {
        let pairs = self.pairs() as f64;
        let thinness = self.thinness();
        let (mean, variance, size) = self.padded(thinness);
        let lead = mean - 0.5;
        let variance_if_equal = variance + thinness * lead * lead;
        // A clean sweep would otherwise read as infinite Elo.
        let edge = 1.0 / (4.0 * pairs + 2.0);
        let elo = score_to_elo(self.score().unwrap_or(0.5).clamp(edge, 1.0 - edge));

        let ends = |thinness, quantile: f64| {
            let (mean, variance, size) = self.padded(thinness);
            [-quantile, quantile].map(|reach| score_to_elo(mean + reach * (variance / size).sqrt()))
        };
        let mut bounds = vec![ends(thinness, Z_95)];
        if (2..MANY_PAIRS).contains(&self.pairs()) {
            // In a lopsided match, Student's interval is short on the inner side, and the padded
            // one on the outer side.
            bounds.extend([
                ends(1.0, Z_95),
                ends(0.0, student::quantile(0.05, self.pairs() as usize - 1)),
            ]);
        }
        Estimate {
            elo,
            elo_low: bounds.iter().map(|ends| ends[0]).fold(elo, f64::min),
            elo_high: bounds.iter().map(|ends| ends[1]).fold(elo, f64::max),
            los: 0.5 * libm::erfc(-lead / (2.0 * variance_if_equal / size).sqrt()),
            nelo: lead / (variance.sqrt() * SQRT_2) * NORMALISED_SCALE,
        }
    }

    /// The share of the padding that the sample still needs.
    pub(super) fn thinness(&self) -> f64 {
        let dissent = self.pairs() as f64 - self.weights().into_iter().fold(0.0, f64::max);
        (1.0 - dissent / ENOUGH_DISSENT).max(0.0)
    }

    /// The sample's mean, variance and size after this share of the padding has been added.
    pub(super) fn padded(&self, share: f64) -> (f64, f64, f64) {
        let (mut padded, padding) = (self.weights(), share * Z_95 * Z_95);
        padded[0] += padding / 2.0;
        padded[4] += padding / 2.0;
        let (mean, variance) = self.exact_moments(&padded);
        (mean, variance, self.pairs() as f64 + padding)
    }
}

impl Estimate {
    /// A difference that is known without error.
    pub(crate) fn exact(elo: f64) -> Self {
        let los = if elo == 0.0 { 0.5 } else { f64::from(elo > 0.0) };
        Self { elo, elo_low: elo, elo_high: elo, los, nelo: 0.0 }
    }
}

/// The Elo lead that gives this expected score.
pub fn score_to_elo(score: f64) -> f64 {
    let score = score.clamp(0.0, 1.0);
    (400.0 * libm::log10(score / (1.0 - score))).clamp(-UNBOUNDED_ELO, UNBOUNDED_ELO)
}

/// An end of an interval for display: infinite if it stands for "no bound".
pub fn open_ended(end: f64) -> f64 {
    if end.abs() < UNBOUNDED_ELO { end } else { end * f64::INFINITY }
}

impl fmt::Display for Estimate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [low, high] = [self.elo_low, self.elo_high].map(open_ended);
        write!(f, "{:+.1} Elo (95% interval {low:+.1} to {high:+.1})", self.elo)
    }
}
