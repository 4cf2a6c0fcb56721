//! The box in which the population lives: a centre that follows the winners, and a radius for each
//! weight that follows the evidence.

use serde::{Deserialize, Serialize};

use super::answer::Answer;
use super::evidence::{Blend, Evidence, Response, pooled_skew};
use crate::optimise::space::{Space, square};
use crate::optimise::{Insight, Stage};
use crate::stats::Z_95;

/// The least and the most that the widest radius is, unless the user sets it.
const USUAL_RADII: (f64, f64) = (0.12, 0.35);
/// How far pure noise would carry the centre over a run, in radii.
const WANDER: f64 = 0.7;
/// The share of the budget over which the first, largest steps last.
const WARM_UP: f64 = 0.15;
/// Below this many pairs per squared weight count, steps shrink: most of each would be noise.
const AMPLE_PAIRS: f64 = 0.3;
/// The most that a round moves the centre, in units of the mean of lead times offset.
const MOST_GAIN: f64 = 1.0;
/// The share of the budget after which centres count fully towards the answer.
const SETTLED: f64 = 0.4;

/// The score above a half by which the centre is expected to beat the start, before any game.
const HOPED_GAIN: f64 = 0.05;
/// The standard deviation of that expectation.
const GAIN_DOUBT: f64 = 0.15;
/// The gain, about 120 Elo, that justifies the widest window.
const AMPLE_GAIN: f64 = 0.17;
/// The gain is expected to grow with this power of the games played.
const FORECAST_POWER: f64 = 0.35;
/// The share of the widest radius that needs no gain.
const LEAST_LICENCE: f64 = 0.22;

/// The score against the centre below which the outer ring is too weak to learn from.
const LEAST_OUTER_SCORE: f64 = 0.15;
/// How fast the radii follow that score.
const SCALE_GAIN: f64 = 0.4;
/// The lead that a lone weight may lose at its radius; several share it.
const MOST_COST: f64 = 1.0;
/// The inner ring's largest bias, in standard errors: the blend cancels only its leading term.
const MOST_BIAS: f64 = 6.0;
const LEAST_OUTER_SHARE: f64 = 0.15;
const MOST_OUTER_SHARE: f64 = 0.8;
/// Evidence is weighed for a run this many times as long as it is so far.
const FORESIGHT: f64 = 1.5;

/// The share of its radius that a weight keeps at a bound.
const RADIUS_AT_BOUND: f64 = 0.35;
/// How far a ring may overhang a bound, relative to the doubt in the weight's best value.
const OVERHANG: f64 = 2.0;
/// How far the centre may pass a bound, in radii, so that its average can rest on the bound.
const SLACK: f64 = 0.1;

/// Which ring a mirrored pair lies on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ring {
    Inner,
    Outer,
}

impl Ring {
    /// As a share of the radius.
    pub fn width(self) -> f64 {
        if self == Self::Inner { 0.5 } else { 1.0 }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Window {
    pub centre: Vec<f64>,
    pub answer: Answer,
    /// The outer ring's distance from the centre.
    pub radii: Vec<f64>,
    /// The share of mirrored pairs on the outer ring.
    pub outer_share: f64,
    /// The radii, were there no bounds.
    free_radii: Vec<f64>,
    /// The widest radius at which outer children still put up a fight.
    scale: f64,
    widest: f64,
    scale_pairs: f64,
    /// The score that an outer child loses to the centre.
    ring_cost: Response,
    /// The score that the centre gains on the start.
    progress: Response,
    progress_pairs: f64,
    evidence: Vec<Evidence>,
}

impl Window {
    pub fn new(space: &Space, widest: Option<f64>) -> Self {
        // Offsets add up to noise in a real evaluation, under which no single weight seems to
        // matter and all drift. So the more weights there are, the less each is shaken.
        let shared = 1.0 / (space.len() as f64).sqrt();
        let widest = widest.unwrap_or(shared.clamp(USUAL_RADII.0, USUAL_RADII.1));
        Self {
            centre: space.start.clone(),
            answer: Answer::new(space.start.clone()),
            radii: vec![widest; space.len()],
            outer_share: MOST_OUTER_SHARE,
            ring_cost: Response::default(),
            progress: Response::default(),
            free_radii: vec![widest; space.len()],
            scale: widest,
            widest,
            scale_pairs: 0.0,
            progress_pairs: 0.0,
            evidence: vec![Evidence::default(); space.len()],
        }
    }

    pub fn move_to(&mut self, point: Vec<f64>) {
        self.answer = Answer::new(point.clone());
        self.centre = point;
    }

    /// The centre, brought back into the box.
    pub fn middle(&self) -> Vec<f64> {
        self.centre.iter().map(|centre| centre.clamp(0.0, 1.0)).collect()
    }

    /// Narrows the radii near bounds, where a clipped pair would straddle another centre. They may
    /// overhang by about as much as the weight's best value is still in doubt.
    pub fn fit_bounds(&mut self, stage: Stage, space: &Space) {
        let root = (stage.pairs_played as f64 + 1.0).sqrt();
        for (i, &free) in self.free_radii.iter().enumerate() {
            let cost =
                (self.evidence[i].sure_curvature() * square(free)).max(1.0 / space.len() as f64);
            let room =
                self.centre[i].min(1.0 - self.centre[i]).max(0.0) + OVERHANG * free / (cost * root);
            self.radii[i] =
                room.clamp(RADIUS_AT_BOUND * free, free).max(space.axes[i].grain() / 2.0);
        }
    }

    /// Takes in an outer child's score against the centre.
    pub fn weigh_ring(&mut self, stage: Stage, score: f64) {
        self.ring_cost.add(0.5 - score, 1.0, recency(stage));
        self.scale_pairs += 1.0;
        let change =
            SCALE_GAIN * (score - LEAST_OUTER_SCORE) / (self.scale_pairs / 8.0 + 1.0).sqrt();
        self.scale = (self.scale * libm::exp(change)).clamp(self.widest / 100.0, self.widest);
    }

    /// Takes in the centre's score against the start.
    pub fn weigh_progress(&mut self, stage: Stage, score: f64) {
        self.progress_pairs += 1.0;
        self.progress.add(score - 0.5, 1.0, recency(stage));
    }

    /// The share of the widest radius that the gain over the start justifies. A wide window learns
    /// fastest, but in a real game it favours weights that stand up to noise, which costs Elo.
    fn licence(&self, stage: Stage) -> f64 {
        let mut gain = HOPED_GAIN;
        if let Some(seen) = self.progress.estimate() {
            // An error from a few games is itself unsure, and may even be nothing.
            let error = seen.error.max(0.25 / self.progress_pairs.sqrt());
            let to_come = libm::pow(stage.pairs_budget as f64 / recency(stage), FORECAST_POWER);
            let belief = square(GAIN_DOUBT) / (square(GAIN_DOUBT) + square(error * to_come));
            gain += belief * (seen.value * to_come - gain);
        }
        (gain / (AMPLE_GAIN * square(self.adequacy(stage)))).clamp(LEAST_LICENCE, 1.0)
    }

    /// Whether games against the start still have much to decide.
    pub fn is_on_probation(&self, stage: Stage) -> bool {
        2 * stage.pairs_played < stage.pairs_budget && self.licence(stage) < 1.0
    }

    /// Takes in a game between two halves of a child. Of each offset's square, `sides` has the
    /// positive if the first half carried it, and the negative if the second did.
    pub fn weigh_halves(&mut self, stage: Stage, lead: f64, sides: &[f64]) {
        let weight = recency(stage);
        for (evidence, side) in self.evidence.iter_mut().zip(sides) {
            evidence.curvature.add(-lead * side.signum(), side.abs(), weight);
        }
    }

    /// Moves the centre towards the winners of mirrored pairs, each a ring, a lead and genes.
    pub fn follow(&mut self, stage: Stage, pairs: &[(Ring, f64, &[f64])], adapt: bool) {
        let blends = self.blends(stage, adapt);
        let factors: Vec<[f64; 2]> = blends.iter().map(|blend| blend.factors()).collect();
        let disagreement = Blend::disagreement(self.outer_share);
        let (recency, maturity) = (recency(stage), maturity(stage));
        let earliness = stage.earliness();
        let mut pulls = vec![0.0; self.centre.len()];
        for &(ring, lead, genes) in pairs {
            for (i, evidence) in self.evidence.iter_mut().enumerate() {
                let (push, radius) = (lead * (2.0 * genes[i] - 1.0), self.radii[i]);
                let pull = push * factors[i][ring as usize];
                pulls[i] += pull;
                evidence.drift.add(push * ring.width() * earliness);
                evidence.slope.add(pull, 2.0 * radius, maturity);
                evidence.skew.add(
                    push * disagreement[ring as usize],
                    radius * square(radius),
                    recency,
                );
            }
        }

        let count = pairs.len().max(1) as f64;
        let step = self.step(stage).min(MOST_GAIN / count);
        let stride = |(i, centre): (usize, &mut f64)| {
            let (from, reach) = (*centre, step * self.free_radii[i]);
            let slack = SLACK * self.radii[i];
            *centre = (from + reach * pulls[i] / blends[i].noise()).clamp(-slack, 1.0 + slack);
            (*centre - from) / (reach * count.sqrt())
        };
        let strides: Vec<f64> = self.centre.iter_mut().enumerate().map(stride).collect();
        let share = count / stage.pairs_budget as f64;
        self.answer.add(&self.centre, maturity * count, &strides, share);
        let wanted =
            blends.iter().map(|blend| blend.wanted_share()).sum::<f64>() / blends.len() as f64;
        self.outer_share = wanted.clamp(LEAST_OUTER_SHARE, MOST_OUTER_SHARE);
    }

    /// A pair's pull on the centre, in radii. It needs no curvature: whatever is too flat to hold
    /// the centre against this much noise is too flat to be measured within the budget.
    fn step(&self, stage: Stage) -> f64 {
        let pairs = stage.pairs_played as f64 + WARM_UP * stage.pairs_budget as f64;
        WANDER * self.adequacy(stage) / pairs.sqrt()
    }

    /// From 0 to 1: how well the budget suffices for this many weights.
    fn adequacy(&self, stage: Stage) -> f64 {
        let ample = AMPLE_PAIRS * square(self.centre.len() as f64) + 100.0;
        (stage.pairs_budget as f64 / (stage.pairs_budget as f64 + ample)).sqrt()
    }

    fn pooled_skew(&self) -> f64 {
        // A lead of 1 is about a quarter of a point; the floor stands in while the ring's cost is unknown.
        let cost =
            self.ring_cost.estimate().map_or(1.0, |cost| (cost.value + cost.error) / 0.25).max(0.2);
        pooled_skew(
            &self.evidence,
            cost / self.radii.iter().map(|&radius| square(radius)).sum::<f64>(),
        )
    }

    fn blends(&self, stage: Stage, adapt: bool) -> Vec<Blend> {
        let pooled = self.pooled_skew();
        let blend = |(evidence, &radius): (&Evidence, &f64)| {
            let skew = if adapt { evidence.likely_skew(pooled) } else { 0.0 };
            Blend::best(skew * radius * square(radius), horizon(stage), self.outer_share)
        };
        self.evidence.iter().zip(&self.radii).map(blend).collect()
    }

    /// Narrows the weights that have proved steep or lopsided, and lets the others widen.
    pub fn adapt(&mut self, stage: Stage) {
        let most_cost = MOST_COST / (self.centre.len() as f64).sqrt();
        let licensed = self.scale.min(USUAL_RADII.1.max(self.widest) * self.licence(stage));
        let most_bias = MOST_BIAS / horizon(stage).sqrt();
        let pooled = self.pooled_skew();
        for (radius, evidence) in self.free_radii.iter_mut().zip(&self.evidence) {
            let by_curvature = (most_cost / evidence.sure_curvature()).sqrt();
            let by_skew = libm::cbrt(most_bias / evidence.likely_skew(pooled));
            *radius = licensed.min(by_curvature).min(by_skew).max(self.widest / 1000.0);
        }
    }

    pub fn insight(&self, weight: usize, space: &Space, elo_per_lead: f64) -> Insight {
        // Three tests share a false-positive rate of 5%: two two-sided, and one one-sided.
        const Z_SHARED: f64 = 2.4;
        let (evidence, axis) = (&self.evidence[weight], &space.axes[weight]);
        let strongest = (evidence.curvature.results.z())
            .max(evidence.drift.z().abs())
            .max(evidence.skew.results.z().abs());
        let curvature = evidence.curvature.estimate();
        let reach = match (evidence.slope.estimate(), curvature) {
            // Fieller's interval for the ratio of slope to twice the curvature.
            (Some(slope), Some(bend)) if bend.value > Z_95 * bend.error => {
                let sure = (square(bend.value) - square(Z_95 * bend.error)).sqrt();
                (slope.value.abs() + Z_95 * slope.error) / (2.0 * sure)
            }
            _ => 1.0,
        };
        let best = self.answer.point[weight];
        Insight {
            interval: Some((axis.value(best - reach), axis.value(best + reach))),
            importance: curvature.map(|bend| bend.value.max(0.0) * elo_per_lead / 16.0),
            mattered: Some(strongest > Z_SHARED),
            ochiai: None,
        }
    }
}

/// The weight of evidence gathered now: early games were played far from the answer.
fn recency(stage: Stage) -> f64 {
    stage.pairs_played as f64
}

/// The weight of the present centre in the answer.
fn maturity(stage: Stage) -> f64 {
    square((stage.pairs_played as f64).min(SETTLED * stage.pairs_budget as f64))
}

fn horizon(stage: Stage) -> f64 {
    (FORESIGHT * stage.pairs_played as f64).min(stage.pairs_budget as f64).max(1.0)
}
