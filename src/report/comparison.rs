//! The outcome of `evoply compare`: several set-ups, each tried with several seeds.

use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::base::error::{Error, Result};
use crate::base::files;
use crate::stats::Mean;
use crate::tuning::study::{StudyData, Trial, differences};

const FILE: &str = "comparison.json";

/// The content of `comparison.json`.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Comparison {
    pub format: u32,
    pub game: String,
    /// Each trial's budget.
    pub games: u64,
    /// The shell command that repeats it.
    pub command: String,
    pub arms: Vec<Arm>,
}

/// An optimiser, or a variant of one.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Arm {
    pub label: String,
    pub trials: Vec<Trial>,
}

impl Comparison {
    pub fn is_in(folder: &Path) -> bool {
        folder.join(FILE).is_file()
    }

    pub fn of(study: &StudyData) -> Self {
        let (manifest, first) = (&study.manifest, &study.manifest.arms[0]);
        let arms = study
            .arms()
            .map(|(arm, trials)| Arm { label: arm.name.clone(), trials: trials.into() });
        Self {
            format: files::FORMAT,
            game: first.game.clone(),
            games: manifest.budget(first),
            command: manifest.command.clone(),
            arms: arms.collect(),
        }
    }

    pub fn read(folder: &Path) -> Result<Self> {
        files::read_stored(&folder.join(FILE))
    }

    pub fn write(&self, folder: &Path) -> Result<()> {
        let json = serde_json::to_string(self).map_err(Error::failed)?;
        files::write_atomically(&folder.join(FILE), format!("{json}\n").as_bytes())
    }

    /// The arms that have a result, best first.
    pub fn ranked(&self) -> Vec<(&Arm, Mean)> {
        let mut arms: Vec<_> =
            self.arms.iter().filter_map(|arm| Some((arm, arm.mean()?))).collect();
        arms.sort_by(|a, b| b.1.value.total_cmp(&a.1.value));
        arms
    }
}

impl Arm {
    pub fn mean(&self) -> Option<Mean> {
        Mean::of(self.trials.iter().map(|trial| trial.elo))
    }

    /// The lead over `other`, seed by seed, since trials with one seed share their openings.
    pub fn lead_over(&self, other: &Self) -> Option<Mean> {
        Mean::of(differences(&self.trials, &other.trials, &|trial| trial.elo))
    }
}
