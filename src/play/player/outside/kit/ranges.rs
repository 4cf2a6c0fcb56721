//! A range for each marked weight, from what it does to the score.
//!
//! A weight's size says little: a bonus may start at zero, and one unit of an attack table may be
//! worth twenty of another. So a term of the evaluation may move as far as changes a typical score
//! by a pawn and a half. Any other weight, such as a search margin, may be halved or doubled.

use std::sync::Arc;

use super::playouts::Playouts;
use super::{Kit, Trial};
use crate::base::error::{Error, Result, Warn, refuse};
use crate::base::seed::Seed;
use crate::base::words::some_of;
use crate::games::Side;
use crate::play::player::outside::Failure;
use crate::play::player::outside::marks::{Kind, Mark, Marks};
use crate::weights::{Parameter, starts};

const POSITIONS: usize = 320;
const REACH_IN_PAWNS: f64 = 1.5;
/// A pawn's worth in an evaluation that does not count material yet.
const USUAL_PAWN: f64 = 100.0;
/// A large table is moved an eighth at a time, so that a position meets few of the changes.
const PARTS: usize = 8;
/// How far a whole number at zero may go, if nothing else gives it a scale.
const REACH_OF_ZERO: f64 = 8.0;

/// An engine's weights as it describes them.
pub struct Described {
    marks: Arc<Marks>,
    /// For each mark that is a term of the evaluation, how far its weights may move.
    reaches: Vec<Option<f64>>,
}

impl Described {
    /// With their values in the source. Their ranges are set by [`Self::fit_ranges`].
    pub fn weights(&self) -> &[Parameter] {
        &self.marks.weights
    }

    /// Gives the weights, which come first in `parameters`, a range that leaves room around both
    /// their start and their value in the source.
    pub fn fit_ranges(&self, parameters: &mut [Parameter]) {
        for (mark, &reach) in self.marks.list.iter().zip(&self.reaches) {
            let declared = &self.marks.weights[mark.weights.clone()];
            let size = largest(declared).max(reach.unwrap_or(0.0));
            let (step, of_zero) = match mark.kind {
                Kind::Real if size == 0.0 => (0.001, 1.0),
                Kind::Real => (libm::exp10(libm::log10(size).floor() - 3.0), size / 2.0),
                _ => (1.0, REACH_OF_ZERO.max(size / 2.0)),
            };
            for (parameter, declared) in parameters[mark.weights.clone()].iter_mut().zip(declared) {
                let [one, other] = [declared.start, parameter.start].map(|value| match reach {
                    Some(reach) => around(value, reach),
                    None if value == 0.0 => around(value, of_zero),
                    None => [value / 2.0, value * 2.0],
                });
                let ends = [one, other].into_iter().flatten().chain([parameter.start]);
                let (min, max) =
                    ends.fold((f64::MAX, f64::MIN), |(min, max), end| (min.min(end), max.max(end)));
                // Rounding inwards keeps a divisor of 1 from becoming 0.
                let on_grid = |steps: f64| {
                    if step < 1.0 { steps / (1.0 / step).round() } else { steps * step }
                };
                parameter.min =
                    on_grid((min / step).ceil()).min(parameter.start).max(declared.min) + 0.0;
                parameter.max =
                    on_grid((max / step).floor()).max(parameter.start).min(declared.max) + 0.0;
                parameter.step = step;
            }
        }
    }
}

/// A large weight, such as a queen's, may also move by half of itself.
fn around(value: f64, reach: f64) -> [f64; 2] {
    [-1.0, 1.0].map(|way| value + way * reach.max(value.abs() / 2.0))
}

fn largest(weights: &[Parameter]) -> f64 {
    weights.iter().map(|weight| weight.start.abs()).fold(0.0, f64::max)
}

fn quantile(mut numbers: Vec<f64>, share: f64) -> Option<f64> {
    numbers.sort_by(f64::total_cmp);
    numbers.get((numbers.len() as f64 * share) as usize).copied()
}

/// Positions, and their scores under the values in the source.
struct Yardstick {
    fens: Vec<String>,
    scores: Vec<f64>,
    /// The change of a score that a term's range allows for.
    aim: f64,
}

impl Kit {
    /// Measures the marked weights, and refuses an evaluation that has the wrong sign.
    pub fn describe(&mut self, warn: Warn) -> Result<Described> {
        let marks = self.marks.clone();
        let Playouts { fens, leads } = Playouts::new(&*self.start, POSITIONS, Seed(0));
        let scores = self.scores(&fens, &starts(&marks.weights));
        let scores =
            scores.map_err(|fault| Error::from(fault).at("the kit's evaluation failed"))?;
        let aim = REACH_IN_PAWNS * worth_of_a_pawn(&scores, &leads)?;
        let (yardstick, mut reaches) = (Yardstick { fens, scores, aim }, Vec::new());
        for mark in &marks.list {
            if mark.kind == Kind::Whole && looks_packed(&marks.weights[mark.weights.clone()]) {
                warn(format!("`{}` is marked as numbers, but looks like packed pairs", mark.name));
            }
            reaches.push(match self.reach(mark, &yardstick) {
                Err(Failure::Stopped) => return Err(Error::Interrupted),
                // A pair that these positions do not show is a term all the same.
                Ok(None) if mark.kind == Kind::Pair => Some(aim),
                // What makes the evaluation crash is a divisor or an index, and must keep its sign.
                reach => reach.ok().flatten(),
            });
        }
        let has_gaps =
            |mark: &&Mark| marks.weights[mark.weights.clone()].iter().any(|it| it.frozen);
        let with_gaps = Vec::from_iter(marks.list.iter().filter(has_gaps).map(|mark| &mark.name));
        if !with_gaps.is_empty() {
            warn(format!(
                "entries that the source leaves out, or gives as a bare 0 among pairs, stay at zero; \
                 write them out if they are to be tuned: {}",
                some_of(with_gaps.into_iter())
            ));
        }
        Ok(Described { marks, reaches })
    }

    /// Doubles a change to a mark until it moves scores by enough, if it ever does.
    fn reach(&mut self, mark: &Mark, yardstick: &Yardstick) -> Result<Option<f64>, Failure> {
        let (marks, Yardstick { fens, scores, aim }) = (self.marks.clone(), yardstick);
        let (usual, entries) = (starts(&marks.weights), Vec::from_iter(mark.entries()));
        let (size, parts) =
            (largest(&marks.weights[mark.weights.clone()]), PARTS.min(entries.len()));
        let trial = |part: usize, parts: usize, moved: &dyn Fn(f64) -> f64| {
            let weights = entries.iter().skip(part).step_by(parts).flatten();
            let change = |&at: &usize| {
                (at, moved(usual[at]).clamp(marks.weights[at].min, marks.weights[at].max))
            };
            Trial {
                changes: weights.map(change).collect(),
                positions: (part..fens.len()).step_by(parts).collect(),
            }
        };
        let mut change =
            if mark.kind == Kind::Real { size.min(*aim).max(aim / 1e4) / 16.0 } else { 1.0 };
        while change <= (8.0 * aim).max(2.0 * size) {
            // A number must not pass zero, and the halves of a pair must not cancel each other.
            let outwards = |value: f64| {
                value + if mark.kind == Kind::Pair { change } else { change.copysign(value) }
            };
            let trials = Vec::from_iter((0..parts).map(|part| trial(part, parts, &outwards)));
            let answers = self.try_out(fens, &usual, &trials)?;
            let tried = trials.iter().flat_map(|trial| &trial.positions).zip(answers.concat());
            let effects = tried.map(|(&at, score)| (score - scores[at]).abs());
            // The upper quartile, since a tapered weight has its full effect only in its own phase.
            let effect =
                quantile(effects.filter(|&effect| effect > 0.0).collect(), 0.75).unwrap_or(0.0);
            if effect >= aim / 2.0 {
                // A weak term may be weak only in these positions, or under these weights.
                let reach = (change * aim / effect).max(change).min(size.max(2.0 * aim));
                let end = |end: usize| trial(0, 1, &|value| around(value, reach)[end].trunc());
                self.try_out(fens, &usual, &[trial(0, 1, &|_| 0.0), end(0), end(1)])?;
                return Ok(Some(reach));
            }
            change *= 2.0;
        }
        Ok(None)
    }
}

/// Two halves of 16 bits that are both small, with a high one that is not zero.
fn looks_packed(weights: &[Parameter]) -> bool {
    let low_half = |weight: &Parameter| weight.start as i32 as i16;
    largest(weights) > f64::from(i16::MAX)
        && weights.iter().all(|weight| low_half(weight).unsigned_abs() < 4000)
        && weights.iter().any(|weight| low_half(weight) != 0)
}

/// What the engine's score gains for each pawn by which the side to move leads.
fn worth_of_a_pawn(scores: &[f64], leads: &[(Side, i32)]) -> Result<f64> {
    const CLEAR_LEAD: i32 = 3;
    const MOSTLY: f64 = 0.8;
    let ratios = [Side::First, Side::Second].map(|side| {
        let clear = scores
            .iter()
            .zip(leads)
            .filter(|(_, lead)| lead.0 == side && lead.1.abs() >= CLEAR_LEAD);
        Vec::from_iter(clear.map(|(score, lead)| score / f64::from(lead.1)))
    });
    let share = |ratios: &[f64], sign: f64| {
        ratios.iter().filter(|&ratio| ratio * sign > 0.0).count() as f64 / ratios.len() as f64
    };
    if ratios.iter().any(|ratios| share(ratios, -1.0) > MOSTLY) {
        refuse!(
            "the kit's evaluation favours the side with less material; it must return the score for \
             the side to move, so negate it when that is the other side"
        );
    }
    let ratios = ratios.concat();
    Ok(quantile(ratios.clone(), 0.5).filter(|_| share(&ratios, 1.0) > MOSTLY).unwrap_or(USUAL_PAWN))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn terms_may_change_their_sign_and_other_weights_keep_it() {
        let lines = [
            "Bonus;i;4; 2;1;a; 0 900",
            "Divisor;i;4; 3;2;a; 1 -40 0",
            "Byte;u;1;;3;a; 9",
            "Gain;f;8;;4;a; 0.75",
        ];
        let marks = Marks::parse(&lines.map(|line| format!("mark {line}"))).unwrap().into();
        let described = Described { marks, reaches: vec![Some(150.0), None, Some(300.0), None] };
        let mut weights = described.weights().to_vec();
        weights[1].start = 100.0;
        described.fit_ranges(&mut weights);
        let ranges =
            Vec::from_iter(weights.iter().map(|it| format!("{} {} {}", it.min, it.max, it.step)));
        let expected = [
            "-150 150 1",
            "-50 1350 1",
            "1 2 1",
            "-80 -20 1",
            "-20 20 1",
            "0 255 1",
            "0.375 1.5 0.0001",
        ];
        assert_eq!(ranges, expected);
    }
}
