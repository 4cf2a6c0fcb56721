//! Tuning runs for a comparison: one config, several variants and seeds, nothing kept but results.

use std::path::Path;

use clap::ValueEnum;

use crate::base::error::{Error, Result, refuse};
use crate::base::files::write_error;
use crate::optimise::Method;
use crate::play::arena::{Arena, PairResult};
use crate::stats::Estimate;
use crate::tuning::run::{Config, Progress};
use crate::tuning::{GenerationReport, Observer, Phase, Plan, State, Tuner};
use crate::weights::starts;

const MOST_VARIANTS: usize = 100;

/// A set-up to be compared with others.
pub struct Variant {
    pub name: String,
    config: Config,
}

/// Where a trial stood after some games.
#[derive(Clone, Copy, Default)]
pub struct Reading {
    pub games: u64,
    /// In tuning games and the optimiser; the games that measure Elo are left out.
    pub cpu_seconds: f64,
    pub elo: f64,
}

/// One variant's run with one seed.
pub struct Trial {
    pub seed: u64,
    /// Over the starting weights, at the ladder's top.
    pub gain: Estimate,
    /// On a surface, the true distance from the optimum.
    pub elo_left: Option<f64>,
    pub games: u64,
    pub cpu_seconds: f64,
    pub optimiser_seconds: f64,
    pub curve: Vec<Reading>,
}

impl Variant {
    /// One for each of `methods`, or if there are none, for each of the config's `[[variant]]` tables.
    pub fn all(config: &Config, methods: &[Method]) -> Result<Vec<Self>> {
        let by_method = |&optimiser: &Method| {
            let name = optimiser.to_possible_value().map(|value| value.get_name().to_owned());
            Self { name: name.unwrap_or_default(), config: Config { optimiser, ..config.clone() } }
        };
        let mut variants: Vec<Self> = methods.iter().map(by_method).collect();
        for (index, table) in config.variant.iter().enumerate().filter(|_| methods.is_empty()) {
            let place = |error| config.source.place(&["variant", &index.to_string()], error);
            variants.push(Self::from_table(config, table.clone()).map_err(place)?);
        }
        if !(1..=MOST_VARIANTS).contains(&variants.len()) {
            let remedy = format!(
                "give --optimisers, as in `--optimisers ga,spsa`, or 1 to {MOST_VARIANTS} [[variant]] tables"
            );
            return config
                .source
                .refuse(&[], format!("there are {} set-ups to compare; {remedy}", variants.len()));
        }
        for (index, Self { name, .. }) in variants.iter().enumerate() {
            if variants[..index].iter().any(|earlier| earlier.name == *name) {
                return config
                    .source
                    .refuse(&[], format!("`{name}` is listed twice; remove or rename one"));
            }
        }
        Ok(variants)
    }

    fn from_table(config: &Config, mut table: toml::Table) -> Result<Self> {
        let Some(toml::Value::String(name)) = table.remove("name") else {
            refuse!("this variant has no name; add one, as in name = \"wide\"");
        };
        if let Some(key) =
            ["game", "games", "seed"].into_iter().find(|&key| table.contains_key(key))
        {
            refuse!("variant `{name}` sets `{key}`, which all variants share; move it to the top");
        }
        let config =
            config.overridden(&table).map_err(|error| error.at(format!("variant `{name}`")))?;
        Ok(Self { name, config })
    }

    /// Unless the config names a surface's seed, each seed gets a surface of its own.
    fn plan(&self, seed: u64, warn: &mut dyn FnMut(String)) -> Result<Plan> {
        let mut config = Config { seed, ..self.config.clone() };
        if config.game.trim().eq_ignore_ascii_case("surface") {
            config.surface.get_or_insert_default().seed.get_or_insert(seed);
        }
        config.resolve(warn).map_err(|error| error.at(format!("variant `{}`", self.name)))
    }

    /// Checks every variant before any game is played, and returns the first one's plan.
    pub fn check(variants: &[Self], seed: u64, warn: &mut dyn FnMut(String)) -> Result<Plan> {
        let yardstick = |plan: &Plan| (plan.ladder.top(), starts(&plan.setup.parameters));
        let first = variants[0].plan(seed, warn)?;
        for variant in &variants[1..] {
            if yardstick(&variant.plan(seed, warn)?) != yardstick(&first) {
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
        let (gain, elo_left) = match plan.setup.simulation()? {
            Some(surface) => {
                let elo = surface.elo(&plan.setup.all_weights(&state.optimiser.recommendation()));
                (
                    Estimate::exact(elo - surface.elo(&starts(&plan.setup.parameters))),
                    Some(0.0 - elo),
                )
            }
            None => (tuner.top_match(&state)?, None),
        };
        let Meter { now: Reading { games, cpu_seconds, .. }, optimiser_seconds, curve, .. } = meter;
        Ok(Trial { seed, gain, elo_left, games, cpu_seconds, optimiser_seconds, curve })
    }
}

/// Makes a comparison's folder, which must be new or empty.
pub fn claim_folder(path: &Path) -> Result<()> {
    if std::fs::read_dir(path).is_ok_and(|mut entries| entries.next().is_some()) || path.is_file() {
        return Err(Error::input("this is in use; give --out a new folder").in_file(path));
    }
    std::fs::create_dir_all(path).map_err(|cause| write_error(path, &cause))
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
