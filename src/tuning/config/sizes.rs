//! The budget, and the sizes of the matches that measure what it bought.

use std::time::Instant;

use super::Config;
use super::defaults::{self, Defaults};
use super::verdict::MOST_SPRT_GAMES;
use crate::base::error::Result;
use crate::tuning::{Hours, Ladder, MOST_GAMES};

/// About a year.
const MOST_HOURS: f64 = 9000.0;
/// The points of a curve whose games cost far more than those of tuning.
const DEAR_CURVE_POINTS: u16 = 3;

/// In pairs.
pub struct Sizes {
    pub curve_points: u64,
    pub curve: u64,
    pub step: u64,
    pub verdict: u64,
    pub deeper: u64,
    pub equal_time: u64,
}

/// What decides the sizes, beside the budget.
pub struct Needs<'a> {
    pub ladder: &'a Ladder,
    pub ends_at_target: bool,
    pub chooses_step: bool,
    pub plays_equal_time: bool,
}

impl Config {
    /// The pairs for tuning. Under `hours` they stand in until there is a forecast.
    pub(super) fn budget(
        &mut self,
        defaults: Defaults,
        began: Instant,
    ) -> Result<(u64, Option<Hours>)> {
        let Some(hours) = self.hours else {
            let games = *self.games.get_or_insert(defaults.games);
            return Ok((self.pairs("games", games, 2)?, None));
        };
        if self.games.is_some() {
            return self.source.refuse("hours", "`games` and `hours` are both budgets; keep one");
        }
        if self.ga.as_ref().is_some_and(|ga| ga.generations.is_some()) {
            self.refuse_hours("`generations` needs a budget of games to divide")?;
        }
        if !(hours > 0.0 && hours <= MOST_HOURS) {
            let why = format!("`hours` is {hours}; give more than 0, and at most {MOST_HOURS}");
            return self.source.refuse("hours", why);
        }
        let hours = Hours { seconds: 3600.0 * hours, began, spent_before: 0.0, pairs_a_core: 0 };
        Ok((defaults.games / 2, Some(hours)))
    }

    pub(crate) fn refuse_hours(&self, why: &str) -> Result<()> {
        match self.hours {
            Some(_) => {
                self.source.refuse("hours", format!("{why}; give `games` instead of `hours`"))
            }
            None => Ok(()),
        }
    }

    fn pairs(&self, key: &str, games: u64, fewest: u64) -> Result<u64> {
        if !(fewest..=MOST_GAMES).contains(&games) {
            let why = format!(
                "`{key}` is {games}; games come in pairs, so give {fewest} to {MOST_GAMES}"
            );
            return self.source.refuse(key, why);
        }
        Ok(games / 2)
    }

    /// The defaults follow the CPU time of the budget, counted in games at the target. Under
    /// `hours` the matches last as long as the timetable says, unless the config gives fewer games.
    pub(super) fn sizes(&mut self, needs: Needs) -> Result<Sizes> {
        let (budget, costs) = (self.games.unwrap_or_default(), needs.ladder.costs());
        let top_cost = costs[costs.len() - 1];
        let on_top = match needs.ladder.shares_time {
            true => {
                let games_on_top =
                    budget as f64 / costs.iter().map(|cost| top_cost / cost).sum::<f64>();
                (games_on_top * costs.len() as f64) as u64
            }
            false => budget,
        };
        // An engine's target above its ladder may cost any number of times as much as the rungs.
        let at_target = if needs.ends_at_target || self.engine.is_none() { on_top } else { 0 };
        let or_endless = |games| if self.hours.is_some() { MOST_GAMES } else { games };
        let has_dear_curve = needs.ladder.shares_time && top_cost > 2.0;
        let curve_points = *self.curve.points.get_or_insert(match has_dear_curve {
            true => DEAR_CURVE_POINTS,
            false => defaults::CURVE_POINTS,
        });
        let curve = self.curve.games.unwrap_or(or_endless(defaults::curve_games(on_top)));
        let (usual, table) = (or_endless(defaults::verdict_games(at_target)), &self.verdict);
        let verdict =
            table.games.unwrap_or(if table.sprt.is_some() { MOST_SPRT_GAMES } else { usual });
        let fixed_size = if table.sprt.is_some() { usual.min(verdict) } else { verdict };
        let deeper = if self.engine.is_some() { (fixed_size / 8).max(2) } else { fixed_size };
        let equal_time = or_endless(defaults::equal_time_games(budget).min(fixed_size));
        let optional = |key, is_played: bool, given: Option<u64>, usual| {
            if is_played { self.pairs(key, given.unwrap_or(usual), 0) } else { Ok(0) }
        };
        let sizes = Sizes {
            curve_points: curve_points.into(),
            verdict: self.pairs("verdict.games", verdict, 2)?,
            curve: self.pairs("curve.games", curve, 2)?,
            deeper: self.pairs("verdict.deeper_games", table.deeper_games.unwrap_or(deeper), 2)?,
            step: optional("verdict.step_games", needs.chooses_step, table.step_games, fixed_size)?,
            equal_time: optional(
                "verdict.equal_time_games",
                needs.plays_equal_time,
                table.equal_time_games,
                equal_time,
            )?,
        };
        if self.hours.is_none() {
            (self.curve.games, self.verdict.games) = (Some(curve), Some(verdict));
        }
        Ok(sizes)
    }
}
