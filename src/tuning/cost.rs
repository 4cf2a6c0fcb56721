//! How long a plan will take, from a few real games.

use std::time::{Duration, Instant};

use serde::Serialize;

use crate::base::error::Result;
use crate::optimise::Optimiser;
use crate::play::arena::{Arena, FaultLimits, FaultWatch, Job, Pool};
use crate::tuning::features::Features;
use crate::tuning::{Hearing, Plan, Rung};

/// How long the trial games at each rung may go on.
const TRIAL: Duration = Duration::from_millis(250);
const MOST_TRIAL_PAIRS: usize = 200;

/// A core needs this many pairs of a round, or it idles for much of the round's end.
const PAIRS_A_CORE: usize = 4;

/// What `evoply check` reports.
#[derive(Debug, Serialize)]
pub struct Cost {
    pub game: String,
    pub weights: usize,
    pub frozen: usize,
    pub games: u64,
    pub ladder: Vec<String>,
    pub learner: String,
    pub repeatable: bool,
    pub threads: usize,
    /// The most cores that a round keeps busy.
    pub usable_cores: usize,
    pub cpu_seconds: f64,
    pub estimated_seconds: f64,
}

impl Cost {
    pub fn measure(plan: &Plan, arena: &mut Arena) -> Result<Self> {
        let rungs = &plan.ladder.rungs;
        let costs =
            rungs.iter().map(|&rung| pair_cost(plan, arena, rung)).collect::<Result<Vec<_>>>()?;
        let (lower, top) = costs.split_at(costs.len() - 1);
        // Promotion usually comes early, which leaves each lower rung half of its share.
        let lower_share =
            0.5 * plan.climbing_pairs() as f64 / plan.pairs as f64 / rungs.len() as f64;
        let mean = lower.iter().sum::<f64>() * lower_share
            + top[0] * (1.0 - lower_share * lower.len() as f64);
        // Probes are sized to cost about as much as the games.
        let probing = if matches!(plan.features, Features::Probed { .. }) { 2.0 } else { 1.0 };
        let mut verdict = 0.0;
        for Hearing { rung, pairs, sprt } in plan.hearings {
            let usual = sprt.map_or(f64::MAX, |sprt| sprt.pairs_left(&Default::default()));
            let cost =
                if rung == plan.ladder.top() { top[0] } else { pair_cost(plan, arena, rung)? };
            verdict += cost * usual.min(pairs as f64);
        }
        let cpu_seconds = probing * mean * plan.pairs as f64
            + top[0] * (plan.curve_points * plan.curve_pairs) as f64
            + verdict;
        let weights = plan.setup.tuned().len();
        let usable_cores =
            Optimiser::round_size(&plan.optimiser, weights, plan.pairs).div_ceil(PAIRS_A_CORE);
        let threads = arena.pool().current_num_threads();
        Ok(Self {
            game: plan.game.clone(),
            weights,
            frozen: plan.setup.tuned_indices().iter().filter(|index| index.is_none()).count(),
            games: 2 * plan.pairs,
            ladder: rungs.iter().map(Rung::to_string).collect(),
            learner: plan.learner.clone(),
            repeatable: plan.is_repeatable(),
            threads,
            usable_cores,
            cpu_seconds,
            estimated_seconds: cpu_seconds / threads.min(usable_cores).max(1) as f64,
        })
    }
}

/// The CPU seconds that a pair takes at a rung.
fn pair_cost(plan: &Plan, arena: &mut Arena, rung: Rung) -> Result<f64> {
    let seed = plan.seed.purpose("forecast");
    let entrants = [plan.baseline(rung), plan.sparring(rung)];
    let job = |number: usize| Job {
        entrants: entrants.clone(),
        opening: plan.openings.pick(Pool::Tuning, seed, number as u64),
        seeds: [seed.index(number as u64); 2],
        keep_moves: false,
    };
    let (began, mut nanos, mut faults) = (Instant::now(), 0, FaultWatch::default());
    arena.play(&plan.setup, MOST_TRIAL_PAIRS, &job, &mut |_, result| {
        nanos += result.cpu_nanos;
        faults.count_pair(&result.faults, FaultLimits { allowed: 1, ..plan.fault_limits })?;
        Ok(began.elapsed() < TRIAL)
    })?;
    Ok(nanos as f64 / 1e9 / (faults.games / 2) as f64)
}
