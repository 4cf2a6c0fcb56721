//! The learner, which fits the weights to how games went on from their positions.
//!
//! The model values a position at `tanh(evaluation / scale)`. Fitted to the values of the positions
//! that followed, which end in the game's result, this is TD-Leaf(λ). Fitted to the result alone, it is
//! Texel tuning. Both are solved by least squares, one batch of games after another.

mod sums;
mod ties;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use self::sums::{Observation, Sums, Unknown};
use super::protocol::Sample;
use super::space::Space;
use crate::base::maths::square;
use crate::weights::Parameter;

/// How far targets look ahead: 0 is the next position alone, and 1 the result alone.
pub const LAMBDA: f64 = 0.8;
/// The variance of a target in an even position.
const VARIANCE: f64 = 0.09;
/// The prior deviation of a weight from its start, as a share of its range.
const PRIOR_DEVIATION: f64 = 0.1;
/// The prior deviation between the changes of two tied weights, as a share of the scale or of their
/// range, whichever is larger. A narrow range says that a table is small, not that it is smooth.
const TIE_DEVIATION: f64 = 0.04;
/// The most that the logarithm of the scale moves in one batch, and its prior deviation.
const SCALE_STEP: f64 = 0.5;
/// A usual scale counts as much as a frozen part of this size in each position, as a share of the
/// scale. Frozen material outweighs it. A frozen remnant, which predicts results worse than it
/// plays, does not: it would let the weights and the scale grow together.
const USUAL_ANCHOR: f64 = 0.2;

/// A game's positions in order, and its final lead if it is won by a count.
type Game<'a> = (&'a [Sample], Option<f32>);

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Learner {
    /// In unit coordinates.
    pub model: Vec<f64>,
    /// Where the prior holds the weights.
    prior: Vec<f64>,
    /// For each weight, those whose changes the prior expects to be like its own. A run that was
    /// stored without them goes on without.
    #[serde(default)]
    ties: Vec<Vec<usize>>,
    /// The usual scale, or else a typical evaluation in the first batch that had any; 0 before it.
    first_scale: f64,
    has_usual_scale: bool,
    /// The scale is fitted, so that frozen weights stay right. This is `ln(first_scale / scale)`.
    sharpness: f64,
    /// Unknown 0 is the sharpness, and the weights follow.
    sums: Sums,
    /// The precision of all observations in the sums.
    precision: f64,
}

impl Learner {
    pub fn new(model: Vec<f64>, weights: &[Parameter], usual_scale: Option<f64>) -> Self {
        Self {
            ties: ties::ties(weights),
            sums: Sums::new(model.len() + 1),
            prior: model.clone(),
            model,
            first_scale: usual_scale.unwrap_or(0.0),
            has_usual_scale: usual_scale.is_some(),
            sharpness: 0.0,
            precision: 0.0,
        }
    }

    pub fn has_learned(&self) -> bool {
        self.precision > 0.0
    }

    /// Takes a better start, before any games.
    pub fn set_out_from(&mut self, point: Vec<f64>) {
        (self.prior, self.model) = (point.clone(), point);
    }

    /// Refits the model to these games and to the earlier ones, which count for `memory` of what they
    /// did. Where single positions stand for games, `sharing` of them count as one.
    pub fn learn(&mut self, space: &Space, games: &[Game], sharing: f64, memory: f64) {
        let weights: Vec<f64> =
            space.axes.iter().zip(&self.model).map(|(axis, &unit)| axis.exact(unit)).collect();
        if self.first_scale == 0.0 {
            self.first_scale = typical_evaluation(space, &weights, games);
        }
        if self.first_scale == 0.0 {
            return;
        }
        let scale = self.first_scale * libm::exp(-self.sharpness);
        let observe = |&game| observations(game, space, &weights, scale, sharing * VARIANCE);
        let mut observations: Vec<_> = games.par_iter().flat_map_iter(observe).collect();
        self.precision =
            memory * self.precision + observations.iter().map(|it| it.precision).sum::<f64>();
        let anchor = if self.has_usual_scale { square(USUAL_ANCHOR) * self.precision } else { 0.0 };
        let sharpness = Unknown {
            from_prior: self.sharpness,
            precision: 1.0 / square(SCALE_STEP) + anchor,
            least_step: -SCALE_STEP,
            most_step: SCALE_STEP,
            ties: Vec::new(),
        };
        let has_occurred = Vec::from_iter(self.errors().map(f64::is_finite));
        let tie = |[one, other]: [usize; 2]| {
            let span = space.axes[one].span().min(space.axes[other].span());
            let precision = 1.0 / square(TIE_DEVIATION * (scale / span).max(1.0));
            // A weight whose feature has not occurred stays where it is, and so holds back no other.
            (has_occurred[one] && has_occurred[other]).then_some((other + 1, precision))
        };
        let ties = |weight: usize| {
            let others = self.ties.get(weight).into_iter().flatten();
            others.filter_map(|&other| tie([weight, other])).collect()
        };
        let weights = self.model.iter().zip(&self.prior).enumerate();
        let weights = weights.map(|(weight, (&at, prior))| Unknown {
            ties: ties(weight),
            from_prior: at - prior,
            precision: 1.0 / square(PRIOR_DEVIATION),
            least_step: -at,
            most_step: 1.0 - at,
        });
        let unknowns: Vec<Unknown> = std::iter::once(sharpness).chain(weights).collect();
        let steps = self.sums.solve(&mut observations, &unknowns, memory);
        self.sharpness += steps[0];
        self.model.iter_mut().zip(&steps[1..]).for_each(|(at, step)| *at += step);
    }

    /// For each weight, how far its whole range would move the value of a typical position. It is 0
    /// if the weight's feature has never occurred.
    pub fn effects(&self) -> Vec<f64> {
        let information = self.sums.diagonal().skip(1);
        information.map(|it| if it > 0.0 { (it / self.precision).sqrt() } else { 0.0 }).collect()
    }

    /// Each weight's standard error after learning from results, which vary by about 1, with the others
    /// held, as a share of its range. It is infinite if the weight's feature has never occurred.
    pub fn errors(&self) -> impl Iterator<Item = f64> {
        self.sums.diagonal().skip(1).map(|information| 1.0 / (VARIANCE * information).sqrt())
    }
}

/// Counts what the weights could add, so that a start of all zeros has a scale too.
fn typical_evaluation(space: &Space, weights: &[f64], games: &[Game]) -> f64 {
    let reach = |&(i, value): &(u32, f32)| {
        square(PRIOR_DEVIATION * space.axes[i as usize].span() * f64::from(value))
    };
    let squares = |sample: &Sample| {
        square(sample.evaluation(weights)) + sample.features.iter().map(reach).sum::<f64>()
    };
    let samples = || games.iter().flat_map(|game| game.0);
    (samples().map(squares).sum::<f64>() / samples().count().max(1) as f64).sqrt()
}

/// A game's positions as observations, from the last to the first.
fn observations(
    (samples, lead): Game,
    space: &Space,
    weights: &[f64],
    scale: f64,
    variance: f64,
) -> impl Iterator<Item = Observation> {
    let mut target = lead.map(|lead| libm::tanh(f64::from(lead) / scale));
    samples.iter().rev().map(move |sample| {
        let later = target.unwrap_or(2.0 * f64::from(sample.result) - 1.0);
        let logit = sample.evaluation(weights) / scale;
        let value = libm::tanh(logit);
        target = Some(LAMBDA * later + (1.0 - LAMBDA) * value);
        let slope = |&(i, feature): &(u32, f32)| {
            (i + 1, (f64::from(feature) * space.axes[i as usize].span() / scale) as f32)
        };
        Observation {
            slopes: [(0, logit as f32)]
                .into_iter()
                .chain(sample.features.iter().map(slope))
                .collect(),
            precision: (1.0 - square(value)) / variance,
            pull: (later - value) / variance,
        }
    })
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;
    use crate::base::seed::Seed;

    /// The root mean square error of a board that is learned from 3,000 results, and the value of a
    /// corner that never occurs.
    fn learned(weights: &[Parameter]) -> (f64, f64) {
        let truth = |square: usize| 15.0 * (square / 8) as f64 - 5.0 * (square % 8) as f64;
        let (space, mut rng) = (Space::new(weights), Seed(1).rng());
        let mut learner = Learner::new(space.start.clone(), weights, Some(400.0));
        for _ in 0..10 {
            let position = |_| {
                let (square, sign) = (rng.random_range(1..64), [1.0, -1.0][rng.random_range(0..2)]);
                let is_won = rng.random_range(-1.0..1.0) < libm::tanh(sign * truth(square) / 400.0);
                let features = vec![(square as u32, sign as f32)];
                [Sample { features, offset: 0.0, result: is_won.into() }]
            };
            let positions = Vec::from_iter((0..300).map(position));
            let games = Vec::from_iter(positions.iter().map(|it| (&it[..], None)));
            learner.learn(&space, &games, 1.0, 1.0);
        }
        let values = space.values(&learner.model);
        let squares: f64 = (1..64).map(|at| square(values[at] - truth(at))).sum();
        ((squares / 63.0).sqrt(), values[0])
    }

    #[test]
    fn neighbours_halve_a_smooth_tables_error_and_leave_a_square_that_never_occurs() {
        let board = ties::tests::table("Pst", &[64]);
        let singles = Vec::from_iter(board.iter().map(|it| Parameter { cell: None, ..it.clone() }));
        let [(tied, corner), (untied, _)] = [learned(&board), learned(&singles)];
        assert!(tied < untied / 2.0, "{tied} against {untied}");
        assert_eq!(corner, 0.0);
    }
}
