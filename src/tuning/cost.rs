//! How a plan's time will be shared, from a few real games, and what size of gain it could show.

use std::time::{Duration, Instant};

use serde::Serialize;

use super::budget::Timetable;
use super::features::Features;
use super::{MatchPlan, Plan, Rung};
use crate::base::error::Result;
use crate::optimise::{Optimiser, PAIRS_A_CORE};
use crate::play::arena::{Arena, FaultLimits, FaultWatch, Job, Pool};
use crate::play::player::{Limit, USUAL_MOVES};
use crate::weights::starts;

/// How long the trial games at each rung may go on.
const TRIAL: Duration = Duration::from_millis(250);
const MOST_TRIAL_PAIRS: usize = 200;
/// An engine's pair at this many milliseconds a move takes too long to try, so its cost is reckoned.
const SLOW_MOVE_MS: f64 = 10.0;
/// Above a rung whose pairs take this many seconds, costs follow the ladder's own rule.
const SLOW_PAIR_SECONDS: f64 = 1.0;

/// The standard deviation of a pair's result between equals, in Elo, when a third are drawn.
const ELO_A_PAIR: f64 = 200.0;
/// A gain of this many standard errors is shown four times in five.
const ERRORS_TO_SHOW: f64 = 2.8;

/// What `evoply check` reports.
#[derive(Debug, Serialize)]
pub struct Cost {
    pub game: String,
    pub weights: usize,
    pub frozen: usize,
    /// For tuning.
    pub games: u64,
    pub target: String,
    pub ladder: Vec<String>,
    /// The weights that act on no rung.
    pub inert: Vec<String>,
    pub learner: String,
    pub repeatable: bool,
    pub threads: usize,
    /// The most cores that a round keeps busy.
    pub usable_cores: usize,
    /// The time of all threads together, for which a sleeping program counts too.
    pub cpu_seconds: f64,
    pub estimated_seconds: f64,
    pub parts: Vec<Part>,
    /// The gain in Elo that the verdict would show four times in five.
    pub showable_gain: f64,
}

/// A rung of the ladder, or a match that measures the result.
#[derive(Debug, Serialize)]
pub struct Part {
    pub name: String,
    pub games: u64,
    pub seconds: f64,
}

impl Cost {
    pub fn measure(plan: &Plan, arena: &mut Arena) -> Result<Self> {
        let (rungs, weights) = (&plan.ladder.rungs, plan.setup.tuned().len());
        let threads = arena.cores();
        let round = Optimiser::round_size(&plan.optimiser, weights, plan.pairs_on(threads));
        let usable_cores = round.div_ceil(PAIRS_A_CORE);
        // The other threads wait for a round's last pair.
        let cores = (threads * round) as f64 / (round + threads - 1) as f64;
        let timetable = plan.timetable();
        // A part has its pairs, unless `hours` gives it less time than they take.
        let part = |name: String, pairs: f64, cost: f64, seconds: Option<f64>| {
            let pairs = seconds.map_or(pairs, |seconds| pairs.min(seconds * cores / cost)).round();
            Part { name, games: 2 * pairs as u64, seconds: pairs * cost / cores }
        };
        let length = |of: &dyn Fn(&Timetable) -> f64| timetable.as_ref().map(of);

        let costs = rung_costs(plan, arena)?;
        // Probes are sized to cost about as much as the games.
        let probing = if matches!(plan.features, Features::Probed { .. }) { 2.0 } else { 1.0 };
        let points = plan.curve_points as f64;
        let mut parts = Vec::new();
        for ((rung, turn), cost) in rungs.iter().zip(plan.turns_left(0, 0.0)).zip(&costs) {
            let seconds = length(&|at| turn * (at.tuning - (points - 1.0) * at.curve_point));
            let pairs = if seconds.is_some() { f64::MAX } else { turn * plan.pairs as f64 };
            parts.push(part(format!("tuning at {rung}"), pairs, probing * cost, seconds));
        }
        let tuning_games = parts.iter().map(|part| part.games).sum();

        let (top, top_cost) = (plan.ladder.top(), costs[costs.len() - 1]);
        let MatchPlan { rung: target, pairs, sprt } = plan.verdict;
        let cost = if target == top { top_cost } else { pair_cost(plan, arena, target)? };
        let deeper = match plan.deeper.rung {
            rung if rung.depth.is_some() && cost < SLOW_PAIR_SECONDS => {
                pair_cost(plan, arena, rung)?
            }
            _ => 2.0 * cost,
        };
        let usual = sprt.map_or(f64::MAX, |sprt| sprt.pairs_left(&Default::default()));
        let replays = plan.replays() as f64;
        let verdict_seconds = length(&|at| (at.verdict - at.step) / replays);
        let verdict = part("the verdict".into(), usual.min(pairs as f64), cost, verdict_seconds);
        let showable_gain =
            ERRORS_TO_SHOW * ELO_A_PAIR / (verdict.games.max(2) as f64 / 2.0).sqrt();
        let nudged_pairs = (replays - 1.0) * (verdict.games / 2) as f64;
        let nudges = part("testing a finding with nudged weights".into(), nudged_pairs, cost, None);
        let mut timed_cost = 0.0;
        if plan.equal_time_pairs > 0 {
            let quickest = Rung::at(Limit::Millis(1), plan.setup.players());
            timed_cost = pair_cost(plan, arena, quickest)?.max(cost);
        }
        let closing =
            |name: &str, pairs: u64, cost, seconds| part(name.into(), pairs as f64, cost, seconds);
        parts.extend([
            closing(
                "the learning curve",
                plan.curve_points * plan.curve_pairs,
                top_cost,
                length(&|at| points * at.curve_point),
            ),
            closing(
                "choosing the step",
                plan.step_pairs,
                cost,
                length(&|at| at.step - at.tuning - at.curve_point),
            ),
            verdict,
            nudges,
            closing(
                "one step deeper",
                plan.deeper.pairs,
                deeper,
                length(&|at| (at.deeper - at.verdict) / replays),
            ),
            closing(
                "at equal time",
                plan.equal_time_pairs,
                timed_cost,
                length(&|at| at.equal_time - at.deeper),
            ),
        ]);
        parts.retain(|part| part.games > 0);
        let estimated_seconds: f64 = parts.iter().map(|part| part.seconds).sum();
        Ok(Self {
            game: plan.game.clone(),
            weights,
            frozen: plan.setup.tuned_indices().iter().filter(|index| index.is_none()).count(),
            games: if plan.hours.is_some() { tuning_games } else { 2 * plan.pairs },
            target: target.to_string(),
            ladder: rungs.iter().map(Rung::to_string).collect(),
            inert: plan.inert_on(rungs.len()),
            learner: plan.learner.clone(),
            repeatable: plan.is_repeatable(),
            threads,
            usable_cores,
            cpu_seconds: estimated_seconds * cores,
            estimated_seconds,
            parts,
            showable_gain,
        })
    }
}

/// The pairs that `hours` would buy on one core. A run starts from this guess.
pub fn forecast_pairs(plan: &Plan) -> Result<u64> {
    let cost = pair_cost(plan, &mut Arena::local(Some(1))?, plan.ladder.rungs[0])?;
    Ok(plan.affordable_pairs(0, 0.0, cost).max(1))
}

fn rung_costs(plan: &Plan, arena: &mut Arena) -> Result<Vec<f64>> {
    let (by_rule, mut costs) = (plan.ladder.costs(), Vec::new());
    for (index, &rung) in plan.ladder.rungs.iter().enumerate() {
        costs.push(match costs.last() {
            Some(&below) if below > SLOW_PAIR_SECONDS && rung.limit.is_repeatable() => {
                below * by_rule[index] / by_rule[index - 1]
            }
            _ => pair_cost(plan, arena, rung)?,
        });
    }
    Ok(costs)
}

/// The seconds for which a pair, with the reading of an engine's features, keeps a thread busy at a rung.
fn pair_cost(plan: &Plan, arena: &mut Arena, rung: Rung) -> Result<f64> {
    if let Some(ms) =
        rung.limit.usual_ms().filter(|&ms| ms >= SLOW_MOVE_MS && plan.tunes_an_engine())
    {
        return Ok(4.0 * f64::from(USUAL_MOVES) * ms / 1e3);
    }
    let entrants = [plan.baseline(rung), plan.sparring(rung)];
    let seed = plan.seed.purpose("forecast");
    let reading = plan.features.reading(&starts(&plan.setup.tuned()));
    let job = |number: usize| Job {
        entrants: entrants.clone(),
        opening: plan.openings.pick(Pool::Tuning, seed, number as u64),
        seeds: [seed.index(number as u64); 2],
        keep_moves: reading.is_some(),
        finishes_quickly: false,
        reading: reading.clone(),
    };
    let (began, mut nanos, mut faults) = (Instant::now(), 0, FaultWatch::default());
    arena.play(&plan.setup, MOST_TRIAL_PAIRS, &job, &mut |_, result| {
        nanos += result.busy_nanos;
        faults.count_pair(&result.faults, FaultLimits { allowed: 1, ..plan.fault_limits })?;
        Ok(began.elapsed() < TRIAL)
    })?;
    Ok(nanos.max(1) as f64 / 1e9 / (faults.games / 2) as f64)
}
