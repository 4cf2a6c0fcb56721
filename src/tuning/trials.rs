//! Tuning runs for a comparison: one config, several variants and seeds, nothing kept but results.

use clap::ValueEnum;
use serde::{Deserialize, Serialize};

use crate::base::error::{Result, Warn, refuse};
use crate::base::progress::{Progress, warn};
use crate::optimise::Method;
use crate::play::arena::{Arena, PairResult};
use crate::stats::{Estimate, Mean};
use crate::tuning::config::Config;
use crate::tuning::{GenerationReport, Observer, Phase, Plan, State, Tuner};
use crate::weights::starts;

const MOST_VARIANTS: usize = 100;

/// A set-up to be compared with others.
pub struct Variant {
    pub name: String,
    config: Config,
}

/// Where a trial stood after some games. It is stored as `[games, elo]`.
#[derive(Clone, Copy, Debug, Default, Deserialize)]
pub struct Reading {
    pub games: u64,
    /// In tuning games and the optimiser; the games that measure Elo are left out.
    #[serde(skip)]
    pub cpu_seconds: f64,
    pub elo: f64,
}

impl Serialize for Reading {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        (self.games, self.elo).serialize(serializer)
    }
}

/// One variant's run with one seed, and its gain over the starting weights at the ladder's top.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Trial {
    pub seed: u64,
    pub elo: f64,
    pub elo_low: f64,
    pub elo_high: f64,
    pub curve: Vec<Reading>,
    /// On a surface, the true distance from the optimum.
    #[serde(skip)]
    pub elo_left: Option<f64>,
    #[serde(skip)]
    pub cpu_seconds: f64,
    #[serde(skip)]
    pub optimiser_seconds: f64,
}

impl Variant {
    /// One for each of `methods`, or if there are none, for each of the config's `[[variant]]` tables.
    pub fn all(config: &Config, methods: &[Method]) -> Result<Vec<Self>> {
        let by_method = |&optimiser: &Method| {
            let name = optimiser.to_possible_value().map(|value| value.get_name().to_owned());
            let mut config = Config { variant: Vec::new(), ..config.clone() };
            config.switch_optimiser(optimiser);
            Self { name: name.unwrap_or_default(), config }
        };
        let mut variants: Vec<Self> = methods.iter().map(by_method).collect();
        for (index, table) in config.variant.iter().enumerate().filter(|_| methods.is_empty()) {
            let place = |error| config.source.place(&format!("variant.{index}"), error);
            variants.push(Self::from_table(config, table.clone()).map_err(place)?);
        }
        let path = config.source.path.display();
        if !(1..=MOST_VARIANTS).contains(&variants.len()) {
            let remedy = format!(
                "give --optimisers, as in `--optimisers ga,spsa`, or 1 to {MOST_VARIANTS} [[variant]] tables"
            );
            refuse!("{path}: there are {} set-ups to compare; {remedy}", variants.len());
        }
        for (index, Self { name, .. }) in variants.iter().enumerate() {
            if variants[..index].iter().any(|earlier| earlier.name == *name) {
                refuse!("{path}: `{name}` is listed twice; remove or rename one");
            }
        }
        Ok(variants)
    }

    fn from_table(
        config: &Config,
        mut table: serde_json::Map<String, serde_json::Value>,
    ) -> Result<Self> {
        let Some(serde_json::Value::String(name)) = table.remove("name") else {
            refuse!("this variant has no name; add one, as in name = \"wide\"");
        };
        if let Some(key) =
            ["game", "games", "seed"].into_iter().find(|&key| table.contains_key(key))
        {
            refuse!("variant `{name}` sets `{key}`, which all variants share; move it to the top");
        }
        let overridden = |config: &Config, table| {
            config.overridden(table).map_err(|error| error.at(format!("variant `{name}`")))
        };
        // Shared tables may be meant for other variants, but a variant's own must have an effect.
        let own = overridden(config, table.clone())?;
        let mut shared = config.clone();
        shared.switch_optimiser(own.optimiser);
        shared.texel = config.texel.clone().filter(|_| own.settings(true).wants_samples());
        Ok(Self { config: overridden(&shared, table)?, name })
    }

    /// Unless the config names a surface's seed, each seed gets a surface of its own.
    fn plan(&self, seed: u64, warn: Warn) -> Result<Plan> {
        let mut config = Config { seed, ..self.config.clone() };
        if config.game.trim().eq_ignore_ascii_case("surface") {
            config.surface.get_or_insert_default().seed.get_or_insert(seed);
        }
        config.resolve(warn).map_err(|error| error.at(format!("variant `{}`", self.name)))
    }

    /// Checks every variant before any game is played, and returns the first one's plan.
    pub fn check(variants: &[Self], seed: u64) -> Result<Plan> {
        let yardstick = |plan: &Plan| (plan.ladder.top(), starts(&plan.setup.parameters));
        let first = variants[0].plan(seed, &mut warn)?;
        for variant in &variants[1..] {
            if yardstick(&variant.plan(seed, &mut warn)?) != yardstick(&first) {
                let (name, other) = (&variant.name, &variants[0].name);
                warn(format!(
                    "`{name}` has other starting weights or another top rung than `{other}`, so their Elo figures have different yardsticks"
                ));
            }
        }
        Ok(first)
    }

    /// Tunes, then measures the result on openings that tuning never saw.
    pub fn try_seed(&self, seed: u64, arena: &mut Arena, progress: &mut Progress) -> Result<Trial> {
        let plan = self.plan(seed, &mut |_| ())?;
        let mut meter =
            Meter { progress, now: Reading::default(), optimiser_seconds: 0.0, curve: Vec::new() };
        let mut tuner = Tuner::new(&plan, arena, &mut meter);
        let mut state = tuner.start()?;
        tuner.evolve(&mut state)?;
        let weights = state.optimiser.recommendation();
        let (gain, elo_left) = match plan.setup.simulated(&weights)? {
            Some((elo, gain)) => (Estimate::exact(gain), Some(0.0 - elo)),
            None => (tuner.top_match(&state)?.pairs.estimate(), None),
        };
        let Meter { now: Reading { cpu_seconds, .. }, optimiser_seconds, curve, .. } = meter;
        let Estimate { elo, elo_low, elo_high, .. } = gain;
        Ok(Trial { seed, elo, elo_low, elo_high, curve, elo_left, cpu_seconds, optimiser_seconds })
    }
}

struct Meter<'a> {
    progress: &'a mut Progress,
    now: Reading,
    optimiser_seconds: f64,
    curve: Vec<Reading>,
}

impl Observer for Meter<'_> {
    fn pair(&mut self, phase: Phase, result: &PairResult) -> Result<()> {
        result.faults.iter().for_each(|fault| self.warn(fault.to_string()));
        self.progress.advance(if phase == Phase::Tuning { 2 } else { 0 });
        Ok(())
    }

    fn generation(&mut self, state: &State, report: &GenerationReport) -> Result<()> {
        self.now.games = 2 * state.ledger.pairs;
        self.now.cpu_seconds += report.game_seconds + report.optimiser_seconds;
        self.optimiser_seconds += report.optimiser_seconds;
        self.curve
            .extend(report.curve.map(|point| Reading { elo: point.estimate.elo, ..self.now }));
        Ok(())
    }

    fn warn(&mut self, message: String) {
        self.progress.note(&format!("warning: {message}"));
    }
}

impl Trial {
    /// Its measurements, of which the final match is the last.
    fn readings(&self, budget: u64) -> Vec<Reading> {
        let end = Reading { games: budget, cpu_seconds: self.cpu_seconds, elo: self.elo };
        self.curve.iter().copied().filter(|at| at.games < budget).chain([end]).collect()
    }
}

/// Where a trial stood at `games`. Nothing is known before its first measurement.
fn reading_at(readings: &[Reading], games: u64) -> Option<Reading> {
    let next = readings.iter().position(|at| at.games >= games)?;
    let to = readings[next];
    if to.games == games {
        return Some(to);
    }
    let from = readings[next.checked_sub(1)?];
    let share = (games - from.games) as f64 / (to.games - from.games) as f64;
    let blend = |from: f64, to: f64| from + (to - from) * share;
    let cpu_seconds = blend(from.cpu_seconds, to.cpu_seconds);
    Some(Reading { games, cpu_seconds, elo: blend(from.elo, to.elo) })
}

/// The trials' mean, wherever the first of them was measured.
pub fn mean_curve(trials: &[Trial], budget: u64) -> Vec<(Reading, Mean)> {
    let curves: Vec<_> = trials.iter().map(|trial| trial.readings(budget)).collect();
    let mean_at = |&Reading { games, .. }: &Reading| {
        let readings: Vec<_> =
            curves.iter().map(|curve| reading_at(curve, games)).collect::<Option<_>>()?;
        let elo = Mean::of(readings.iter().map(|at| at.elo))?;
        let cpu_seconds = Mean::of(readings.iter().map(|at| at.cpu_seconds))?.value;
        Some((Reading { games, cpu_seconds, elo: elo.value }, elo))
    };
    curves.iter().take(1).flatten().filter_map(mean_at).collect()
}
