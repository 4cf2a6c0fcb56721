//! Testing a finding when the referee does not name its games.
//!
//! If its seeds lead to only a few different games, a match repeats those, and their luck reads as a
//! sure result. A small change to the weights deals that luck anew, but leaves a real gain in place.
//! So a finding must be seen again in several groups of games, each with its own nudged weights.

use std::f64::consts::SQRT_2;

use rand::seq::SliceRandom;

use crate::base::maths::square;
use crate::base::seed::Seed;
use crate::stats::{Estimate, Pentanomial, Sample, Z_95, expected_score, score_to_elo};
use crate::weights::Parameter;

/// Each group's nudge of a weight, in quarters of the largest.
const QUARTERS: [f64; 8] = [-4.0, -3.0, -2.0, -1.0, 1.0, 2.0, 3.0, 4.0];
pub const GROUPS: usize = QUARTERS.len();
/// All groups together are so many times as long as the match that they test.
pub const LENGTH: u64 = 2;
const FEWEST_PAIRS: u64 = 10;

/// The largest nudge as a share of the range. On a coarse grid it grows to four steps, so that all
/// groups differ, but never beyond the second share.
const USUAL_REACH: f64 = 0.01;
const FURTHEST_REACH: f64 = 0.05;

/// With `GROUPS - 1` degrees of freedom: the chi-squared that chance exceeds once in 100 times, and
/// Student's t for a 95% interval.
const CHI_SQUARED_99: f64 = 18.475;
const STUDENT_95: f64 = 2.365;
/// Nudges also change the true strength a little, by up to about this share of the whole lead.
const TRUE_EFFECT: f64 = 0.2;
/// The two-sided p-value that the groups must reach if the games are known to be few, and otherwise.
/// The second need not be strict, since the first match must have erred in the same direction.
const STRICT_LEVEL: f64 = 0.05;
const MILD_LEVEL: f64 = 0.2;

pub fn pairs_a_group(tested_pairs: u64) -> u64 {
    (LENGTH * tested_pairs).div_ceil(GROUPS as u64).max(FEWEST_PAIRS)
}

/// For each group, values near `values` and values near the start. There are none if every weight
/// has so few steps that one of them is no small change.
pub fn nudged(tuned: &[Parameter], values: &[f64], seed: Seed) -> Option<Vec<[Vec<f64>; 2]>> {
    let (mut groups, mut rng) = (vec![[Vec::new(), Vec::new()]; GROUPS], seed.rng());
    for (weight, &value) in tuned.iter().zip(values) {
        // Beside zero, even the least change can turn a term on or reverse it. A start often lies
        // there for all weights at once, and would then play quite differently.
        let start_reach = reach(weight).min((weight.start.abs() / weight.step / 4.0).floor());
        for (side, centre, reach) in [(0, value, reach(weight)), (1, weight.start, start_reach)] {
            let mut quarters = QUARTERS;
            quarters.shuffle(&mut rng);
            for (group, quarters) in groups.iter_mut().zip(quarters) {
                group[side].push(nudge(weight, centre, quarters, reach));
            }
        }
    }
    tuned.iter().any(|weight| reach(weight) > 0.0).then_some(groups)
}

/// The largest nudge, in steps. Another choice is never a small change.
fn reach(weight: &Parameter) -> f64 {
    let steps = if weight.is_choice() { 0.0 } else { (weight.range() / weight.step).round() };
    (USUAL_REACH * steps).max(4.0).min(FURTHEST_REACH * steps).floor()
}

fn nudge(weight: &Parameter, centre: f64, quarters: f64, reach: f64) -> f64 {
    let (steps, step) = ((quarters.abs() * reach / 4.0).ceil(), weight.step.copysign(quarters));
    match centre + steps * step {
        _ if reach == 0.0 => centre,
        value if (weight.min..=weight.max).contains(&value) => weight.snap(value),
        // A nudge that would leave the range goes the other way, beyond those that go there anyway.
        _ => weight.snap(centre - (steps + reach) * step),
    }
}

/// What the groups showed.
pub struct Replay {
    /// The nudged tuned weights' mean score, less a half.
    lead: f64,
    /// The two-sided p-value of that lead, from the groups' own spread.
    p: f64,
    /// If the groups differ beyond chance: the standard deviation of a score that chance leaves
    /// unexplained.
    pub spread: Option<f64>,
}

impl Replay {
    /// Each group's pairs come with 1 if they are counted for the tuned side, and otherwise with -1.
    ///
    /// A start that was not nudged has the same luck in every group, so the groups cannot measure that
    /// luck. It is then taken to be as large as the tuned side's.
    pub fn of(groups: &[(Pentanomial, f64)], is_start_nudged: bool) -> Option<Self> {
        let lead = |(pairs, sign): &(Pentanomial, f64)| Some(sign * (pairs.score()? - 0.5));
        let leads = Sample::of(groups.iter().map(lead).collect::<Option<Vec<_>>>()?)?;
        let mean = |of: &dyn Fn(&Pentanomial) -> f64| {
            groups.iter().map(|(pairs, _)| of(pairs)).sum::<f64>() / GROUPS as f64
        };
        let (between, freedom) = (square(leads.deviation?), (GROUPS - 1) as f64);
        let (within, per_pair) =
            (mean(&Pentanomial::variance), mean(&|it| 1.0 / it.pairs() as f64));
        // The variance of all pairs together keeps this test sound for small and lopsided groups.
        let by_chance = (within + between) * per_pair + square(TRUE_EFFECT * leads.mean);
        let differ = freedom * between > CHI_SQUARED_99 * by_chance;
        let sides = if is_start_nudged { 1.0 } else { 2.0 };
        Some(Self {
            lead: leads.mean,
            p: leads.p_among(1)?,
            spread: differ.then(|| (sides * (between - within * per_pair)).sqrt()),
        })
    }

    /// Whether the groups too show a gain, or else a loss.
    pub fn confirms(&self, is_gain: bool, has_few_games: bool) -> bool {
        (self.lead > 0.0) == is_gain
            && self.p < if has_few_games { STRICT_LEVEL } else { MILD_LEVEL }
    }
}

/// An estimate with a further error of this standard deviation in its score, as the groups measured it.
pub fn widened(estimate: Estimate, spread: f64) -> Estimate {
    let [low, score, high] =
        [estimate.elo_low, estimate.elo, estimate.elo_high].map(expected_score);
    let [below, above] = [score - low, high - score].map(|it| libm::hypot(it, STUDENT_95 * spread));
    let error = if score > 0.5 { below } else { above } / Z_95;
    Estimate {
        elo_low: score_to_elo(score - below),
        elo_high: score_to_elo(score + above),
        los: 0.5 * libm::erfc((0.5 - score) / error / SQRT_2),
        ..estimate
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    /// The distinct values of one whole weight on each side.
    fn values(start: f64, max: f64, tuned: f64) -> Option<[Vec<i32>; 2]> {
        let groups = nudged(&[Parameter::new("x", start, 0.0, max)], &[tuned], Seed(1))?;
        let side = |side: usize| BTreeSet::from_iter(groups.iter().map(|it| it[side][0] as i32));
        Some([0, 1].map(|index| Vec::from_iter(side(index))))
    }

    #[test]
    fn nudges_differ_stay_in_range_and_spare_zero_and_coarse_weights() {
        let [tuned, start] = values(50.0, 100.0, 99.0).unwrap();
        assert_eq!(tuned, [91, 92, 93, 95, 96, 97, 98, 100]);
        assert_eq!(start, [46, 47, 48, 49, 51, 52, 53, 54]);
        assert_eq!(values(0.0, 20.0, 9.0).unwrap(), [vec![8, 10], vec![0]]);
        assert_eq!(values(5.0, 9.0, 2.0), None);
        let choice = Parameter::choice_of("x", (0..99).map(Into::into).collect(), &50.into());
        assert_eq!(nudged(&[choice.unwrap()], &[70.0], Seed(1)), None);
    }
}
