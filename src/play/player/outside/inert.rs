//! Finding the weights that change nothing at a limit, so that tuning does not let them drift.
//!
//! All weights that are still in doubt go to an end of their range at once. If the engine then
//! searches exactly as before, none of them has acted. Otherwise the group is halved until those
//! that did are known. An engine with the kit tells much faster which entries its evaluation reads,
//! so only its other weights are left in doubt.

use std::time::Instant;

use rand::RngExt;

use super::Failure;
use super::examination::{Conditions, Examination, LONG_GAME, extremes, halfway};
use crate::base::error::Result;
use crate::base::seed::Seed;
use crate::games::History;
use crate::play::player::Limit;
use crate::search::SearchResult;
use crate::stats::Mean;
use crate::weights::{Parameter, starts};

/// The plies of one stretch of a game, and the stretches in a row that must show nothing new. The
/// lowest rung is cheap, and looks for weights that few positions use. What begins to act on a
/// higher rung waits for a depth, and then acts in most positions.
const ON_LOWEST_RUNG: (usize, usize) = (8, 60);
const ON_HIGHER_RUNGS: (usize, usize) = (2, 12);
/// A weight with more choices than this is taken to act, since each would be tried too seldom.
const MOST_CHOICES: usize = 7;
/// The entries of large tables are tried in about this many blocks of neighbours.
const MOST_BLOCKS: usize = 512;

/// A clock in the middle of a quick game, where both the time left and the increment count.
const TRIAL_CLOCK_MS: (u64, u64) = (300, 10);
const TIMED_POSITIONS: usize = 8;
/// The least change in thinking time that counts, as the logarithm of a ratio.
const LEAST_TIME_CHANGE: f64 = 0.1;

/// The indices of tuned weights that are tried as one.
type Block = Vec<usize>;

/// Positions that are searched with some weights changed, and what is expected if those are inert.
#[derive(Clone, Copy)]
struct Stretch<'a> {
    positions: &'a [History],
    usual: Conditions<'a>,
    expected: &'a [SearchResult],
    /// Decides each changed weight's [`trial_value`].
    turn: usize,
}

/// A value other than the start. Numbers take turns with the ends of their range, and choices with
/// all of their values.
fn trial_value(weight: &Parameter, turn: usize) -> f64 {
    let (ends, count) = (extremes(weight), weight.choices.len());
    match ends[turn % 2] {
        _ if count > 1 => ((weight.start as usize + 1 + turn % (count - 1)) % count) as f64,
        end if end == weight.start => ends[0],
        end => end,
    }
}

impl Examination<'_> {
    /// For each tuned weight, the index of the first limit under which it acts. Every weight is
    /// taken to act at once if the engine cannot be tried.
    pub fn first_acting_rungs(&mut self, limits: &[Limit]) -> Result<Vec<Option<usize>>> {
        let occurs = self.occurring()?;
        let is_in_doubt = |&index: &usize| {
            occurs[index].is_none() && self.tuned[index].choices.len() <= MOST_CHOICES
        };
        let idle = self.blocks((0..occurs.len()).filter(is_in_doubt));
        let found = if self.doubts.plays_differently {
            Ok(None)
        } else {
            self.climb(idle, limits).map(Some)
        };
        let rungs = self.unless_faulty(found)?.flatten().unwrap_or(vec![Some(0); occurs.len()]);
        let first = |(occurs, rung): (Option<bool>, _)| occurs.map_or(rung, |it| it.then_some(0));
        Ok(occurs.into_iter().zip(rungs).map(first).collect())
    }

    fn climb(
        &mut self,
        mut idle: Vec<Block>,
        limits: &[Limit],
    ) -> Result<Vec<Option<usize>>, Failure> {
        let (mut rungs, mut game) = (vec![None; self.tuned.len()], Vec::new());
        for (rung, &limit) in limits.iter().enumerate() {
            if idle.is_empty() || limits[..rung].contains(&limit) {
                continue;
            }
            let repeatable = self.stand_in(limit)?;
            if rung == 0 {
                game = self.try_in_many_games(&mut idle, repeatable)?;
            } else {
                self.try_in_one_game(&mut idle, repeatable, &game)?;
            }
            if let Limit::Clock { increment_ms, moves, .. } = limit {
                let (base_ms, most) =
                    if self.counts_seconds { (10_000, 1000) } else { TRIAL_CLOCK_MS };
                let increment_ms = if increment_ms > 0 { most } else { 0 };
                self.try_on_clock(&mut idle, Limit::Clock { base_ms, increment_ms, moves }, &game)?;
            }
            let mut acts = vec![true; rungs.len()];
            idle.iter().flatten().for_each(|&index| acts[index] = false);
            for (first, acts) in rungs.iter_mut().zip(acts) {
                *first = first.or(acts.then_some(rung));
            }
        }
        Ok(rungs)
    }

    fn blocks(&self, weights: impl Iterator<Item = usize>) -> Vec<Block> {
        let (entries, plain): (Block, Block) =
            weights.partition(|&index| self.tuned[index].cell.is_some());
        let size = entries.len().div_ceil(MOST_BLOCKS).max(1);
        plain.chunks(1).chain(entries.chunks(size)).map(Vec::from).collect()
    }

    /// Searches under a limit of time never repeat, so they are compared at the depth they reach.
    fn stand_in(&mut self, limit: Limit) -> Result<Limit, Failure> {
        if limit.is_repeatable() {
            return Ok(limit);
        }
        let (_, choices) = self.self_play(0, limit, TIMED_POSITIONS)?;
        let mut depths = Vec::from_iter(choices.iter().map(|choice| choice.depth));
        depths.sort_unstable();
        Ok(Limit::Depth(depths.get(depths.len() / 2).map_or(1, |&depth| depth.max(1))))
    }

    /// Goes on while games show weights that act. Returns the longest game.
    fn try_in_many_games(
        &mut self,
        idle: &mut Vec<Block>,
        limit: Limit,
    ) -> Result<Vec<History>, Failure> {
        let (plies, enough) = ON_LOWEST_RUNG;
        let (mut longest, mut quiet, mut tried) = (Vec::new(), 0, 0);
        for opening in 0.. {
            let (game, _) = self.self_play(opening, limit, LONG_GAME)?;
            for positions in game.chunks(plies) {
                let found = self.try_stretch(idle, limit, positions, tried, false)?;
                (quiet, tried) = (if found { 0 } else { quiet + 1 }, tried + 1);
            }
            // Some weights act only after a long game, and some only if they are set at start-up.
            let (mut doubted, turn) = (idle.clone(), opening as usize);
            if self.try_stretch(idle, limit, &game, turn, true)? {
                quiet = 0;
                if !self.try_stretch(&mut doubted, limit, &game, turn, false)? {
                    self.require_restart();
                }
            }
            if game.len() > longest.len() {
                longest = game;
            }
            if idle.is_empty() || quiet >= enough {
                break;
            }
        }
        Ok(longest)
    }

    fn try_in_one_game(
        &mut self,
        idle: &mut Vec<Block>,
        limit: Limit,
        game: &[History],
    ) -> Result<(), Failure> {
        let (plies, enough) = ON_HIGHER_RUNGS;
        let stretches = game.chunks(plies).step_by((game.len() / plies / enough).max(1));
        for (number, positions) in stretches.enumerate() {
            self.try_stretch(idle, limit, positions, number, false)?;
        }
        Ok(())
    }

    /// Removes from `idle` the blocks that act in these positions, and tells whether there were any.
    /// In half of the stretches the weights that are known to act are moved too, since one of them
    /// may switch on what an idle one controls.
    fn try_stretch(
        &mut self,
        idle: &mut Vec<Block>,
        limit: Limit,
        positions: &[History],
        number: usize,
        in_new_process: bool,
    ) -> Result<bool, Failure> {
        if idle.is_empty() {
            return Ok(false);
        }
        let (mut weights, doubted) = (starts(&self.tuned), idle.len());
        if number / 2 % 2 == 1 {
            weights = self.tuned.iter().map(halfway).collect();
            idle.iter().flatten().for_each(|&index| weights[index] = self.tuned[index].start);
        }
        let in_new_process = in_new_process || self.restarts();
        let usual = Conditions { weights: &weights, limit, in_new_process };
        let expected = match self.choices(usual, positions) {
            Err(Failure::Fault(_)) => return Ok(false),
            expected => expected?,
        };
        let stretch = Stretch { positions, usual, expected: &expected, turn: number };
        while let Some(ply) = self.departure(stretch, idle)? {
            let shortened = Stretch { positions: &positions[..=ply], ..stretch };
            let acts = &mut |this: &mut Self, group: &[Block]| {
                Ok(this.departure(shortened, group)?.is_some())
            };
            let acting = self.acting_parts(idle, &[], acts)?;
            // If the expected search was the odd one, any weight seems to act. So it must repeat.
            let control = self.first_departure(usual, shortened.positions, &expected);
            if acting.is_empty() || !matches!(control, Ok(None)) {
                break;
            }
            idle.retain(|block| !acting.contains(block));
        }
        Ok(idle.len() < doubted)
    }

    /// The first position in which changing this group changes the search. A fault is a change too.
    fn departure(&mut self, stretch: Stretch, group: &[Block]) -> Result<Option<usize>, Failure> {
        let mut weights = stretch.usual.weights.to_vec();
        for &index in group.iter().flatten() {
            weights[index] = trial_value(&self.tuned[index], stretch.turn);
        }
        if weights == stretch.usual.weights {
            return Ok(None);
        }
        let changed = Conditions { weights: &weights, ..stretch.usual };
        match self.first_departure(changed, stretch.positions, stretch.expected) {
            Err(Failure::Fault(fault)) => {
                if let [index] = group.concat()[..] {
                    let weight = &self.tuned[index];
                    let (name, value) = (&weight.name, weight.json(weights[index]));
                    let warning = format!("with `{name}` at {value}, {}", fault.detail);
                    self.warnings.push(warning);
                }
                Ok(stretch.positions.len().checked_sub(1))
            }
            departure => departure,
        }
    }

    /// Halves a group that acts, when it is changed along with `others`, until the blocks that do
    /// so are found.
    fn acting_parts(
        &mut self,
        group: &[Block],
        others: &[Block],
        acts: &mut impl FnMut(&mut Self, &[Block]) -> Result<bool, Failure>,
    ) -> Result<Vec<Block>, Failure> {
        let ((first, second), mut acting) = (group.split_at(group.len() / 2), Vec::new());
        for half in [first, second] {
            if group.len() > 1 && acts(self, &[others, half].concat())? {
                acting.extend(self.acting_parts(half, others, acts)?);
            }
        }
        // Even a sound engine may now and then search differently for reasons of its own, as when it
        // misses a `ucinewgame`. So a group that no half explains must be seen to act once more.
        if !acting.is_empty() || !acts(self, &[others, group].concat())? {
            return Ok(acting);
        }
        if group.len() == 1 {
            return Ok(group.into());
        }
        // Some weights of each half act only together.
        acting = self.acting_parts(first, &[others, second].concat(), acts)?;
        acting.extend(self.acting_parts(second, &[others, &acting].concat(), acts)?);
        Ok(acting)
    }

    /// Removes from `idle` the blocks that change how long the engine thinks on a clock.
    fn try_on_clock(
        &mut self,
        idle: &mut Vec<Block>,
        clock: Limit,
        game: &[History],
    ) -> Result<(), Failure> {
        // Two values are timed against each other, which says nothing of a third choice.
        idle.retain(|block| self.tuned[block[0]].choices.len() <= 2);
        let mut groups = Vec::from_iter((!idle.is_empty()).then(|| idle.clone()));
        while let Some(group) = groups.pop() {
            let mut changes = |mixture| self.changes_time(&group, mixture, clock, game);
            if let [block] = &group[..] {
                // Times are noisy, so the last word on a weight is measured twice.
                if changes(0)? && changes(0)? {
                    idle.retain(|other| other != block);
                }
            } else if changes(0)? || changes(1)? || changes(2)? {
                // Clock options may cancel each other, so a group is tried in three mixtures.
                groups.extend(group.chunks(group.len().div_ceil(2)).map(Vec::from));
            }
        }
        Ok(())
    }

    /// Whether the engine thinks for clearly longer with each weight of a group at one end of its
    /// range than with each at the other. `mixture` decides which ends go together.
    fn changes_time(
        &mut self,
        group: &[Block],
        mixture: u64,
        limit: Limit,
        game: &[History],
    ) -> Result<bool, Failure> {
        let mut rng = Seed(mixture).purpose("clock options").rng();
        let mut sides = [starts(&self.tuned), starts(&self.tuned)];
        for &index in group.iter().flatten() {
            let (ends, first) = (extremes(&self.tuned[index]), usize::from(rng.random::<bool>()));
            (sides[0][index], sides[1][index]) = (ends[first], ends[1 - first]);
        }
        let mut ratios = Vec::new();
        // In the second half of a game, many searches end early with a mate or a forced move.
        for position in
            game.iter().step_by((game.len() / 2 / TIMED_POSITIONS).max(1)).take(TIMED_POSITIONS)
        {
            let mut seconds = [0.0; 2];
            for (weights, seconds) in sides.iter().zip(&mut seconds) {
                self.new_game(Conditions { weights, limit, in_new_process: self.restarts() })?;
                let began = Instant::now();
                match self.search(position, limit) {
                    Err(Failure::Fault(_)) => return Ok(true),
                    // A millisecond is added, or the jitter of instant answers would look large.
                    searched => {
                        *seconds = searched.map(|_| began.elapsed().as_secs_f64() + 1e-3)?
                    }
                }
            }
            ratios.push(libm::log(seconds[0] / seconds[1]));
        }
        let is_clear = |mean: Mean| {
            mean.value.abs() > LEAST_TIME_CHANGE
                && mean.interval.is_some_and(|(low, high)| low * high > 0.0)
        };
        Ok(Mean::of(ratios).is_some_and(is_clear))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_choice_but_the_start_is_tried() {
        let choices = ["a", "b", "c", "d"].map(Into::into);
        let weight = Parameter::choice_of("x", choices.to_vec(), &choices[1]).unwrap();
        assert_eq!([0, 1, 2, 3].map(|turn| trial_value(&weight, turn)), [2.0, 3.0, 0.0, 2.0]);
    }
}
