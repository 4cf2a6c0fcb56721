//! How a run's games, or its hours, are shared among the rungs and the matches that close it.

use super::plan::{MOST_GAMES, Plan};

/// The shares of `hours` for all points of the curve, for choosing the step, for the verdict, for
/// each of the checks beside the verdict, and for writing the report. Tuning has the rest.
const CURVE_SHARE: f64 = 0.04;
const STEP_SHARE: f64 = 0.14;
const VERDICT_SHARE: f64 = 0.16;
/// This is added to the verdict's share if its finding is to be tested with nudged weights.
const NUDGES_SHARE: f64 = 0.08;
const CHECK_SHARE: f64 = 0.025;
const REPORT_SHARE: f64 = 0.005;

/// Under `hours`, the second of the run at which each part of it ends.
pub struct Timetable {
    pub tuning: f64,
    pub step: f64,
    pub verdict: f64,
    pub deeper: f64,
    pub equal_time: f64,
    /// How long each point of the learning curve lasts. All but the last are part of `tuning`.
    pub curve_point: f64,
}

impl Plan {
    pub fn timetable(&self) -> Option<Timetable> {
        let seconds = self.hours?.seconds;
        let part = |share: f64, is_played: bool| if is_played { share * seconds } else { 0.0 };
        let equal_time = seconds - REPORT_SHARE * seconds;
        let deeper = equal_time - part(CHECK_SHARE, self.equal_time_pairs > 0);
        let verdict = deeper - CHECK_SHARE * seconds;
        let step = verdict - VERDICT_SHARE * seconds - part(NUDGES_SHARE, self.may_nudge);
        let curve_point =
            part(CURVE_SHARE, self.curve_points > 0) / self.curve_points.max(1) as f64;
        let tuning = step - part(STEP_SHARE, self.step_pairs > 0) - curve_point;
        Some(Timetable { tuning, step, verdict, deeper, equal_time, curve_point })
    }

    /// Where each rung's turn ends, as a share of the time for tuning under `hours`, and otherwise
    /// of the games.
    pub fn turn_ends(&self) -> Vec<f64> {
        let by_cost = self.ladder.shares_time && self.hours.is_none();
        let mut total = 0.0;
        let ends = Vec::from_iter(self.ladder.costs().into_iter().map(|cost| {
            total += if by_cost { 1.0 / cost } else { 1.0 };
            total
        }));
        ends.into_iter().map(|end| end / total).collect()
    }

    /// What is left of each rung's turn, for a run that stands on `rung` at `reached`.
    pub fn turns_left(&self, rung: usize, reached: f64) -> Vec<f64> {
        let (ends, mut from) = (self.turn_ends(), reached);
        let left = |(index, end): (usize, f64)| {
            let to = if index < rung { from } else { end.max(from) };
            to - std::mem::replace(&mut from, to)
        };
        ends.into_iter().enumerate().map(left).collect()
    }

    /// What a game of the rest of the budget costs on average, in games on the present `rung`.
    pub fn slowdown(&self, rung: usize, reached: f64) -> f64 {
        let (costs, turns) = (self.ladder.costs(), self.turns_left(rung, reached));
        let cost: f64 = turns.iter().zip(&costs).map(|(turn, cost)| turn * cost).sum();
        (cost / costs[rung] / turns.iter().sum::<f64>()).max(1.0)
    }

    /// The pairs for tuning, which under `hours` are a forecast for so many cores.
    pub fn pairs_on(&self, cores: usize) -> u64 {
        self.hours.map_or(self.pairs, |it| (it.pairs_a_core * cores as u64).min(MOST_GAMES / 2))
    }

    /// Under `hours`, the pairs that the rest of the time for tuning will buy, if one takes
    /// `seconds_a_pair` on the present `rung`.
    pub fn affordable_pairs(&self, rung: usize, spent: f64, seconds_a_pair: f64) -> u64 {
        let Some(Timetable { tuning, .. }) = self.timetable() else { return self.pairs };
        let costs = self.ladder.costs();
        let turns = self.turns_left(rung, spent / tuning).into_iter().zip(&costs);
        let on_this_rung: f64 = turns.map(|(turn, cost)| turn * costs[rung] / cost).sum();
        ((on_this_rung * tuning / seconds_a_pair) as u64).min(MOST_GAMES / 2)
    }
}
