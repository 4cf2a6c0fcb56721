//! The choice of optimiser, and its settings.

use serde::{Deserialize, Serialize};

use super::cmaes::CmaesSettings;
use super::custom::CustomSettings;
use super::ga::{GaSettings, Preset, Seeding, Selection};
use super::spsa::SpsaSettings;
use super::texel::TexelSettings;
use crate::base::error::{Error, Result};

/// The optimisers' tables, as comments for a new config.
pub const CONFIG_TEMPLATE: &str = r#"# The GA needs no settings. The manual has all of its keys.
# [ga]
# learn = true            # learn from every move, where the evaluation shows its features
# population = 128        # follows the budget unless given
# cores = 64              # makes generations long enough to keep so many busy
# generations = 50        # exactly so many; with `population`, it sets the budget
# seeding = "greedy"      # or "farthest", "uniform"
# opponents = "mirror"    # the most unlike member; or "sparring", "self-play", "round-robin"
# selection = "tournament" # or "rank", "roulette", or "none", the control
# crossover = "single-point" # or "two-point", "uniform"
# crossover_rate = 0.9
# mutation_rate = 0.5     # for each weight
# rates = "fixed"         # or "adaptive", which spares the fitter members
# spread = 0.04           # how far the founders lie from the start, as a share of each range

# [spsa]
# c_end = 0.05            # as a share of each range
# r_end = 0.002
# batch = 1               # pairs for each perturbation

# [cmaes]
# sigma = 0.2             # as a share of each range

# [texel]
# fits = 30
"#;

/// Which optimiser runs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "kebab-case")]
pub enum Method {
    /// The genetic algorithm, built for noisy results.
    #[default]
    Ga,
    /// The genetic algorithm as published.
    GaTextbook,
    /// The learner alone: `ga` without selection.
    Td,
    /// SPSA as fishtest runs it.
    Spsa,
    /// CMA-ES.
    Cmaes,
    /// The learner, fitted to the results of positions.
    Texel,
    /// A user's own, which a Python program supplies.
    #[value(skip)]
    Python,
}

impl Method {
    /// As a config spells it.
    pub fn name(self) -> String {
        serde_json::json!(self).as_str().unwrap_or_default().into()
    }
}

/// The choice of optimiser and every optimiser's table.
#[derive(Clone, Debug, Default)]
pub struct Settings {
    pub method: Method,
    /// Whether the games can give traces.
    pub has_features: bool,
    /// The evaluation that gives a value of `tanh(1)`, where a convention says so.
    pub usual_scale: Option<f64>,
    pub ga: GaSettings,
    pub spsa: SpsaSettings,
    pub cmaes: CmaesSettings,
    pub texel: TexelSettings,
    /// Present if a user's optimiser has been supplied.
    pub custom: Option<CustomSettings>,
}

impl Settings {
    /// Refuses impossible values; the message starts with the key, as in `ga.population: …`.
    pub fn validate(&self) -> Result<()> {
        self.ga.validate()?;
        self.spsa.validate()?;
        self.cmaes.validate()?;
        self.texel.validate()
    }

    /// Whether [`super::Optimiser::new`] would use probes.
    pub fn wants_probes(&self) -> bool {
        self.ga_preset().is_some_and(|preset| preset.seeding == Seeding::Greedy)
    }

    /// Whether rounds will ask for samples, which only a built-in evaluation can give.
    pub fn wants_samples(&self) -> bool {
        self.method == Method::Texel || self.texel_share() > 0.0
    }

    /// Whether rounds will ask for traces.
    pub fn learns(&self) -> bool {
        self.ga_preset().is_some_and(|preset| preset.learn)
    }

    /// Removes the keys of `[ga]` that its preset has no use for, and returns their names.
    pub fn take_idle_keys(&mut self) -> Vec<&'static str> {
        self.ga_preset().map_or(Vec::new(), |preset| self.ga.take_idle(&preset))
    }

    /// Spells out `[ga]`, but for the keys that follow the budget.
    pub fn fill_in(&mut self) {
        if let Some(preset) = self.ga_preset() {
            self.ga.fill_in(&preset);
        }
    }

    pub(super) fn ga_preset(&self) -> Option<Preset> {
        let alone = GaSettings {
            selection: Some(Selection::None),
            seeding: Some(Seeding::Uniform),
            ..GaSettings::default()
        };
        match self.method {
            Method::Ga => Some(self.ga.preset(false, self.has_features)),
            Method::GaTextbook => Some(self.ga.preset(true, self.has_features)),
            Method::Td => Some(alone.preset(false, self.has_features)),
            Method::Spsa | Method::Cmaes | Method::Texel | Method::Python => None,
        }
    }

    pub(super) fn custom(&self) -> Result<&CustomSettings> {
        let why =
            "the optimiser `python` must be supplied, as in `evoply.tune(config, optimiser=MyGA)`";
        self.custom.as_ref().ok_or(Error::input(why))
    }

    /// The share of the budget in which Texel tuning finds the GA a starting point.
    pub(super) fn texel_share(&self) -> f64 {
        self.ga_preset().and(self.ga.texel_share).unwrap_or(0.0)
    }
}
