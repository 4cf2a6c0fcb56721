//! The learner: TD-Leaf(λ) solved by least squares, on the moves of games that are already played.
//!
//! The model values a position at `tanh(evaluation / scale)`, and is fitted to the values of the
//! positions that followed, which end in the game's result.

mod sums;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use self::sums::{Row, Sums, Unknown};
use super::protocol::{Sample, Trace};
use super::space::Space;
use crate::base::maths::square;

/// How far targets look ahead: 0 is the next position alone, and 1 the result alone.
pub const LAMBDA: f64 = 0.8;
/// The variance of a target in an even position.
const VARIANCE: f64 = 0.09;
/// The prior deviation of a weight from its start, as a share of its range.
const PRIOR_DEVIATION: f64 = 0.1;
/// The most that the logarithm of the scale moves in one lesson, and its prior deviation.
const SCALE_STEP: f64 = 0.5;
/// A usual scale counts as much as a frozen part of this size in each position, as a share of the
/// scale. Frozen material outweighs it. A frozen remnant, which predicts results worse than it
/// plays, does not: it would let the weights and the scale grow together.
const USUAL_ANCHOR: f64 = 0.2;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Learner {
    /// In unit coordinates.
    pub model: Vec<f64>,
    /// The usual scale, or else a typical evaluation in the first lesson that had any; 0 before it.
    first_scale: f64,
    /// The scale is fitted, so that frozen weights stay right. This is `ln(first_scale / scale)`.
    sharpness: f64,
    /// Unknown 0 is the sharpness, and the weights follow.
    sums: Sums,
    has_learned: bool,
    /// The precision that holds the scale at `first_scale`, if that is a usual one.
    hold: Option<f64>,
}

impl Learner {
    pub fn new(model: Vec<f64>, usual_scale: Option<f64>) -> Self {
        Self {
            sums: Sums::new(model.len() + 1),
            model,
            first_scale: usual_scale.unwrap_or(0.0),
            hold: usual_scale.map(|_| 0.0),
            sharpness: 0.0,
            has_learned: false,
        }
    }

    /// Refits the model to these games and to the earlier ones, which count for `memory` of what
    /// they did.
    pub fn learn(&mut self, space: &Space, traces: &[&Trace], memory: f64) {
        self.has_learned = true;
        let weights: Vec<f64> =
            space.axes.iter().zip(&self.model).map(|(axis, &unit)| axis.exact(unit)).collect();
        if self.first_scale == 0.0 {
            self.first_scale = typical_evaluation(space, &weights, traces);
        }
        if self.first_scale == 0.0 {
            return;
        }
        let scale = self.first_scale * libm::exp(-self.sharpness);
        let mut rows: Vec<Row> =
            traces.par_iter().flat_map_iter(|trace| rows(trace, space, &weights, scale)).collect();
        let anchor = || square(USUAL_ANCHOR) * rows.iter().map(|row| row.precision).sum::<f64>();
        self.hold = self.hold.map(|hold| memory * hold + anchor());
        let sharpness = Unknown {
            from_prior: self.sharpness,
            precision: 1.0 / square(SCALE_STEP) + self.hold.unwrap_or(0.0),
            least_step: -SCALE_STEP,
            most_step: SCALE_STEP,
        };
        let weights = self.model.iter().zip(&space.start).map(|(&at, start)| Unknown {
            from_prior: at - start,
            precision: 1.0 / square(PRIOR_DEVIATION),
            least_step: -at,
            most_step: 1.0 - at,
        });
        let unknowns: Vec<Unknown> = std::iter::once(sharpness).chain(weights).collect();
        let steps = self.sums.solve(&mut rows, &unknowns, memory);
        self.sharpness += steps[0];
        self.model.iter_mut().zip(&steps[1..]).for_each(|(at, step)| *at += step);
    }

    /// How much the games so far say about each weight; 0 if its feature has never occurred.
    /// `None` before the first games.
    pub fn information(&self) -> Option<Vec<f64>> {
        self.has_learned.then(|| self.sums.diagonal().skip(1).collect())
    }
}

/// Counts what the weights could add, so that a start of all zeros has a scale too.
fn typical_evaluation(space: &Space, weights: &[f64], traces: &[&Trace]) -> f64 {
    let reach = |&(i, value): &(u32, f32)| {
        square(PRIOR_DEVIATION * space.axes[i as usize].span() * f64::from(value))
    };
    let squares = |sample: &Sample| {
        square(sample.evaluation(weights)) + sample.features.iter().map(reach).sum::<f64>()
    };
    let samples = || traces.iter().flat_map(|trace| &trace.samples);
    (samples().map(squares).sum::<f64>() / samples().count().max(1) as f64).sqrt()
}

/// A game's positions as observations, from the last to the first.
fn rows(trace: &Trace, space: &Space, weights: &[f64], scale: f64) -> impl Iterator<Item = Row> {
    let mut target = trace.lead.map(|lead| libm::tanh(f64::from(lead) / scale));
    trace.samples.iter().rev().map(move |sample| {
        let later = target.unwrap_or(2.0 * f64::from(sample.result) - 1.0);
        let logit = sample.evaluation(weights) / scale;
        let value = libm::tanh(logit);
        target = Some(LAMBDA * later + (1.0 - LAMBDA) * value);
        let slope = |&(i, feature): &(u32, f32)| {
            (i + 1, (f64::from(feature) * space.axes[i as usize].span() / scale) as f32)
        };
        Row {
            slopes: [(0, logit as f32)]
                .into_iter()
                .chain(sample.features.iter().map(slope))
                .collect(),
            precision: (1.0 - square(value)) / VARIANCE,
            pull: (later - value) / VARIANCE,
        }
    })
}
