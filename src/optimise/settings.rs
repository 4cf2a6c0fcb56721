//! The choice of optimiser, and its settings.

use serde::{Deserialize, Serialize};

use super::ga::{Plan, Seeding};
use super::{CmaesSettings, GaSettings, SpsaSettings, TexelSettings};
use crate::base::error::Result;

/// The optimisers' tables, as comments for a new config.
pub const CONFIG_TEMPLATE: &str = r#"# The GA needs no settings. Keys left out come from the preset, `ga` or `ga-textbook`.
# [ga]
# population = 64         # children a round; raise it to keep more cores busy
# opponents = "mirror"    # or "sparring", "self-play"
# encoding = "real"       # or "binary"
# seeding = "greedy"      # or "farthest", "uniform"
# selection = "tournament" # or "rank"
# elitism = 1
# crossover_rate = 0.9
# mutation_rate = 0.5
# slope = 0.2             # the share of fitness that is gain over the parent per distance
# spread = 0.2            # the farthest that children may stray, as a share of each range
# scale = "linear"        # or "ratio", the default for an outside engine
# texel_share = 0.0       # the share of the budget spent first on Texel tuning (built-in games)

# [spsa]
# c_end = 0.05            # as a share of each range
# r_end = 0.002
# batch = 1               # pairs for each perturbation

# [cmaes]
# sigma = 0.2             # as a share of each range

# [texel]
# fits = 30
"#;

/// The largest population, which bounds a round's memory.
pub(super) const MOST_PER_ROUND: usize = 8192;

/// Which optimiser runs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "kebab-case")]
pub enum Method {
    /// The genetic algorithm, built for noisy results.
    #[default]
    Ga,
    /// The genetic algorithm as published.
    GaTextbook,
    /// SPSA as fishtest runs it.
    Spsa,
    /// CMA-ES.
    Cmaes,
    /// Logistic regression on self-play positions.
    Texel,
}

/// The choice of optimiser and every optimiser's table.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Settings {
    pub method: Method,
    pub ga: GaSettings,
    pub spsa: SpsaSettings,
    pub cmaes: CmaesSettings,
    pub texel: TexelSettings,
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
        self.ga_plan().is_some_and(|plan| plan.seeding == Seeding::Greedy)
    }

    /// Whether rounds will ask for samples, which only a built-in evaluation can give.
    pub fn wants_samples(&self) -> bool {
        self.method == Method::Texel || self.texel_share() > 0.0
    }

    pub(super) fn ga_plan(&self) -> Option<Plan> {
        let textbook = self.method == Method::GaTextbook;
        (textbook || self.method == Method::Ga).then(|| self.ga.plan(textbook))
    }

    /// The share of the budget in which Texel tuning finds the GA a starting point.
    pub(super) fn texel_share(&self) -> f64 {
        self.ga_plan().and(self.ga.texel_share).unwrap_or(0.0)
    }
}
