//! What all games so far say about each weight: how steep and how lopsided its hill is.
//!
//! Results are leads of variance about 1, and distances are shares of a weight's range.

use serde::{Deserialize, Serialize};

use crate::optimise::signal::Trend;
use crate::optimise::space::square;

/// A measured coefficient.
#[derive(Clone, Copy)]
pub struct Estimate {
    pub value: f64,
    pub error: f64,
}

/// A ratio of sums: results over the exposure that caused them.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Response {
    pub results: Trend,
    exposure: f64,
}

impl Response {
    /// `result` is expected to be `exposure` times the coefficient.
    pub fn add(&mut self, result: f64, exposure: f64, weight: f64) {
        self.results.add(weight * result);
        self.exposure += weight * exposure;
    }

    pub fn estimate(&self) -> Option<Estimate> {
        (self.exposure > 0.0 && self.results.squares > 0.0).then(|| Estimate {
            value: self.results.sum / self.exposure,
            error: self.results.squares.sqrt() / self.exposure,
        })
    }
}

/// The evidence on one weight.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Evidence {
    /// Whether more of the weight won more often, over the whole run.
    pub drift: Trend,
    /// The slope near the centre, whose error bounds the answer's.
    pub slope: Response,
    /// The lead lost per squared distance from the centre.
    pub curvature: Response,
    /// The inner ring's bias per cubed radius, seen as the rings' disagreement.
    pub skew: Response,
}

/// Standard errors taken off a weight's own curvature before it narrows the weight's spread.
const CURVATURE_DOUBT: f64 = 1.5;
/// The squared z-score beyond which a weight's own skew is believed above the pooled one.
const SKEW_DOUBT: f64 = 4.0;
/// The `s` of a usual hill, whose loss at a distance `d` is the square of `(exp(s·d) - 1) / s`.
const USUAL_SKEW: f64 = 1.0;
/// The doubt in the square of that skew, as a multiple of it.
const SKEW_SPREAD: f64 = 4.0;

impl Evidence {
    /// The curvature that the weight has at least.
    pub fn sure_curvature(&self) -> f64 {
        self.curvature.estimate().map_or(0.0, |e| (e.value - CURVATURE_DOUBT * e.error).max(0.0))
    }

    /// The likely size of the skew, given the variance of true skews in squared standard errors.
    pub fn likely_skew(&self, pooled: f64) -> f64 {
        let own = square(self.skew.results.z()) - SKEW_DOUBT;
        self.skew.estimate().map_or(0.0, |e| e.error * own.max(pooled).sqrt())
    }
}

/// The variance of the weights' true skews, in squared standard errors. The games' estimate of it
/// is noisy, and is drawn towards what a usual hill of this mean `curvature` would show.
pub fn pooled_skew(evidence: &[Evidence], curvature: f64) -> f64 {
    // A few very skewed weights answer for themselves.
    const MOST_FROM_ONE: f64 = 9.0;
    let count = evidence.len() as f64;
    let (mut seen, mut usual) = (-1.0, 0.0);
    for Estimate { value, error } in evidence.iter().filter_map(|e| e.skew.estimate()) {
        seen += square(value / error).min(MOST_FROM_ONE) / count;
        usual += square(USUAL_SKEW * curvature / (2.0 * error)) / count;
    }
    let doubt = square(SKEW_SPREAD * usual);
    (usual + (seen - usual) * doubt / (doubt + 2.0 / count)).max(0.0)
}

/// How the slopes seen by the inner and the outer ring are blended.
///
/// On a lopsided hill a mirrored pair's slope is off by a bias that grows with the square of its
/// width, so the outer ring has four times the inner one's. An outer part of -1/3 cancels it.
#[derive(Clone, Copy)]
pub struct Blend {
    outer_part: f64,
    outer_share: f64,
}

impl Blend {
    /// The blend with the least squared error over `pairs`, of which `outer_share` are outer.
    pub fn best(inner_bias: f64, pairs: f64, outer_share: f64) -> Self {
        let (inner, outer) = (4.0 / ((1.0 - outer_share) * pairs), 1.0 / (outer_share * pairs));
        let bias = square(inner_bias);
        Self { outer_part: (inner - 3.0 * bias) / (9.0 * bias + inner + outer), outer_share }
    }

    /// Outer less inner slope, over three: the inner ring's bias.
    pub fn disagreement(outer_share: f64) -> [f64; 2] {
        [-2.0 / (3.0 * (1.0 - outer_share)), 1.0 / (3.0 * outer_share)]
    }

    /// What an inner and an outer pair's lead count for.
    pub fn factors(self) -> [f64; 2] {
        [
            2.0 * (1.0 - self.outer_part) / (1.0 - self.outer_share),
            self.outer_part / self.outer_share,
        ]
    }

    /// The standard deviation of one pair's contribution.
    pub fn noise(self) -> f64 {
        let [inner, outer] = self.factors();
        (square(inner) * (1.0 - self.outer_share) + square(outer) * self.outer_share).sqrt()
    }

    /// The share of outer pairs that would serve this blend best.
    pub fn wanted_share(self) -> f64 {
        self.outer_part.abs() / (2.0 * (1.0 - self.outer_part) + self.outer_part.abs())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_sure_skew_is_cancelled_and_none_leaves_the_plain_mean() {
        // The mean lead at a width, for slope 1 and an inner bias of 0.2.
        let lead = |width: f64| width + 0.8 * width * width * width;
        let seen = |[inner, outer]: [f64; 2]| 0.7 * inner * lead(0.5) + 0.3 * outer * lead(1.0);
        assert!((seen(Blend::best(0.2, 1e12, 0.3).factors()) - 1.0).abs() < 1e-6);
        assert!((seen(Blend::disagreement(0.3)) - 0.2).abs() < 1e-9);
        let [inner, outer] = Blend::best(0.0, 100.0, 0.3).factors();
        assert!((outer - 2.0 * inner).abs() < 1e-9);
    }
}
