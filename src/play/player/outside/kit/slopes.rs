//! The slope of an evaluation in each weight, from few evaluations.
//!
//! A position uses a few dozen of a thousand weights. So all entries are thrown far at once, and
//! the group is halved for those positions whose score moved, until single entries are left. Only
//! these are then stepped up and down.

use std::ops::Range;

use rand::RngExt;

use super::Trial;
use crate::base::maths::random_sign;
use crate::base::seed::Rng;
use crate::weights::Parameter;

/// How far a weight is stepped to either side, as a share of its range.
const STEP: f64 = 1.0 / 32.0;

/// A weight whose slope is wanted: its index among the engine's, and its range.
pub type Wanted<'a> = (usize, &'a Parameter);

/// The score of a position, and the slopes that are not zero, by the index of their weight.
pub type Slopes = (f64, Vec<(usize, f64)>);

/// Neighbouring entries, and each position whose score they move, with that score.
struct Group {
    entries: Range<usize>,
    moved: Vec<(usize, f64)>,
}

/// An entry is one weight or the two halves of a pair, which occur in the same positions. `usual`
/// has the values of all weights.
pub fn slopes<E>(
    entries: &[Vec<Wanted>],
    usual: &[f64],
    positions: usize,
    rng: &mut Rng,
    mut try_out: impl FnMut(&[Trial]) -> Result<Vec<Vec<f64>>, E>,
) -> Result<Vec<Slopes>, E> {
    let thrown = Vec::from_iter(entries.iter().map(|entry| throw(entry, usual, rng)));
    let trial = |entries: Range<usize>, positions: Vec<usize>| Trial {
        changes: thrown[entries].concat(),
        positions,
    };
    let all = [0..0, 0..entries.len()].map(|entries| trial(entries, (0..positions).collect()));
    let answers = try_out(&all)?;
    let (base, has_moved) = (&answers[0], |&(at, score): &(usize, f64)| score != answers[0][at]);
    let moved = answers[1].iter().copied().enumerate().filter(has_moved).collect();
    let (mut groups, mut single) = (vec![Group { entries: 0..entries.len(), moved }], Vec::new());
    loop {
        groups.retain(|group| !group.moved.is_empty());
        single.extend(groups.extract_if(.., |group| group.entries.len() <= 1));
        if groups.is_empty() {
            break;
        }
        let first_halves = groups.iter().map(|group| trial(group.half(0), group.positions()));
        let first_scores = try_out(&Vec::from_iter(first_halves))?;
        let (mut halves, mut second_halves) = (Vec::new(), Vec::new());
        for (group, scores) in groups.iter().zip(first_scores) {
            let (mut first, mut second, mut in_doubt) = (Vec::new(), Vec::new(), Vec::new());
            // The second half needs a trial only where the first explains part of the change.
            for (&(at, of_both), of_first) in group.moved.iter().zip(scores) {
                if of_first == base[at] {
                    second.push((at, of_both));
                } else {
                    first.push((at, of_first));
                    in_doubt.extend((of_first != of_both).then_some(at));
                }
            }
            halves.push(
                [(0, first), (1, second)]
                    .map(|(half, moved)| Group { entries: group.half(half), moved }),
            );
            second_halves.push(trial(group.half(1), in_doubt));
        }
        for (([_, second], trial), scores) in
            halves.iter_mut().zip(&second_halves).zip(try_out(&second_halves)?)
        {
            second.moved.extend(trial.positions.iter().copied().zip(scores).filter(has_moved));
        }
        groups = halves.into_flattened();
    }
    single.sort_by_key(|group| group.entries.start);
    let weights = single.iter().flat_map(|group| {
        entries[group.entries.clone()].iter().flatten().map(|&weight| (weight, group.positions()))
    });
    step_each(&Vec::from_iter(weights), usual, base, try_out)
}

impl Group {
    fn half(&self, which: usize) -> Range<usize> {
        let Range { start, end } = self.entries;
        [start..start.midpoint(end), start.midpoint(end)..end][which].clone()
    }

    fn positions(&self) -> Vec<usize> {
        self.moved.iter().map(|&(position, _)| position).collect()
    }
}

/// Values for an entry that lie far from the usual ones. They are random, so that the changes of
/// several entries seldom cancel. A pair's halves go the same way for the same reason.
pub fn throw(entry: &[Wanted], usual: &[f64], rng: &mut Rng) -> Vec<(usize, f64)> {
    let way = random_sign(rng);
    let thrown = |&(index, weight): &Wanted| {
        let room = |way: f64| if way > 0.0 { weight.max } else { weight.min } - usual[index];
        let room = if room(way).abs() < weight.range() / 4.0 { room(-way) } else { room(way) };
        let distance = (room.abs() * rng.random_range(0.2..1.0)).max(weight.step);
        (index, weight.snap(usual[index] + distance.copysign(room)))
    };
    entry.iter().map(thrown).collect()
}

/// Measures the slope of each weight in the positions that are listed with it.
fn step_each<E>(
    weights: &[(Wanted, Vec<usize>)],
    usual: &[f64],
    base: &[f64],
    mut try_out: impl FnMut(&[Trial]) -> Result<Vec<Vec<f64>>, E>,
) -> Result<Vec<Slopes>, E> {
    let both_ways = |&((index, weight), ref positions): &(Wanted, Vec<usize>)| {
        let step = (STEP * weight.range()).max(weight.step);
        [-step, step].map(|step| Trial {
            changes: vec![(index, weight.snap(usual[index] + step))],
            positions: positions.clone(),
        })
    };
    let trials = Vec::from_iter(weights.iter().flat_map(both_ways));
    let scores = try_out(&trials)?;
    let mut found = Vec::from_iter(base.iter().map(|&score| (score, Vec::new())));
    for (trials, [below, above]) in trials.as_chunks::<2>().0.iter().zip(scores.as_chunks().0) {
        let [(index, low), (_, high)] = trials.each_ref().map(|trial| trial.changes[0]);
        let steps = [usual[index] - low, high - usual[index]];
        for ((&at, below), above) in trials[0].positions.iter().zip(below).zip(above) {
            let slope = slope([base[at] - below, above - base[at]], steps);
            found[at].1.extend(slope.is_normal().then_some((index, slope)));
        }
    }
    Ok(found)
}

/// The slope from what the score gains over a step below the weight and a step above it. Where the
/// two differ by far, one has crossed a jump in the evaluation, and the gentler one is taken.
fn slope(gains: [f64; 2], steps: [f64; 2]) -> f64 {
    let [below, above] = [0, 1].map(|side| gains[side] / steps[side]);
    let is_rounded = gains.iter().all(|gain| gain.fract() == 0.0);
    let rounding = if is_rounded { 1.0 / steps[0] + 1.0 / steps[1] } else { 0.0 };
    // At an end of the range one step is zero, which makes this false.
    if (below - above).abs() > below.abs().max(above.abs()) / 2.0 + rounding {
        return if below.abs() < above.abs() { below } else { above };
    }
    (gains[0] + gains[1]) / (steps[0] + steps[1])
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::seed::Seed;

    const PAIRS: usize = 300;
    const POSITIONS: usize = 40;

    #[test]
    fn halving_finds_what_stepping_every_weight_finds_with_far_fewer_evaluations() {
        let mut rng = Seed(1).rng();
        let usual = Vec::from_iter((0..2 * PAIRS).map(|_| f64::from(rng.random_range(-50..50))));
        let range = Parameter::new("", 0.0, -250.0, 250.0);
        let entries =
            Vec::from_iter((0..PAIRS).map(|pair| vec![(pair, &range), (PAIRS + pair, &range)]));
        // A tapered evaluation in whole numbers, where each position has twenty terms.
        let position = |_| {
            let phase = rng.random_range(0.0..1.0);
            let term = |_| (rng.random_range(0..PAIRS), random_sign(&mut rng));
            (phase, Vec::from_iter((0..20).map(term)))
        };
        let positions: Vec<(f64, Vec<_>)> = (0..POSITIONS).map(position).collect();
        let evaluations = std::cell::Cell::new(0);
        let answer = |trial: &Trial| {
            let mut values = usual.clone();
            trial.changes.iter().for_each(|&(index, value)| values[index] = value);
            evaluations.set(evaluations.get() + trial.positions.len());
            let score = |&at: &usize| {
                let (phase, terms) = &positions[at];
                let tapered =
                    |pair: usize| phase * values[pair] + (1.0 - phase) * values[PAIRS + pair];
                terms.iter().map(|&(pair, count)| count * tapered(pair)).sum::<f64>().trunc()
            };
            trial.positions.iter().map(score).collect()
        };
        let try_out = |trials: &[Trial]| Ok::<_, ()>(trials.iter().map(answer).collect());

        let found = slopes(&entries, &usual, POSITIONS, &mut rng, try_out).unwrap();
        let cost = evaluations.take();
        let everywhere = entries.iter().flatten().map(|&weight| (weight, (0..POSITIONS).collect()));
        let base = Vec::from_iter(found.iter().map(|(score, _)| *score));
        let all = step_each(&Vec::from_iter(everywhere), &usual, &base, try_out).unwrap();
        assert!(5 * cost < evaluations.get(), "{cost}");
        let count = |slopes: &[Slopes]| slopes.iter().map(|it| it.1.len()).sum::<usize>() as f64;
        assert!(count(&found) > 0.98 * count(&all), "{} of {}", count(&found), count(&all));
        for (((_, found), (_, all)), (phase, terms)) in found.iter().zip(&all).zip(&positions) {
            assert!(found.iter().all(|slope| all.contains(slope)));
            for &(index, slope) in found {
                let count: f64 =
                    terms.iter().filter(|it| it.0 == index % PAIRS).map(|it| it.1).sum();
                let share = if index < PAIRS { *phase } else { 1.0 - phase };
                assert!((slope - count * share).abs() < 0.07, "{slope} for {count} × {share}");
            }
        }
    }

    #[test]
    fn a_jump_is_no_slope_and_an_end_of_the_range_has_one() {
        assert_eq!(slope([8.0, 208.0], [8.0, 8.0]), 1.0);
        assert_eq!(slope([0.0, 1.0], [8.0, 8.0]), 1.0 / 16.0);
        assert_eq!(slope([0.0, -4.0], [0.0, 8.0]), -0.5);
    }
}
