//! The outcome of `evoply compare`: several set-ups, each tried with several seeds.

use std::collections::BTreeSet;
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::language::Language;
use crate::base::error::{Error, Result};
use crate::base::files;
use crate::base::words::count;
use crate::stats::Mean;
use crate::tuning::study::{StudyData, Trial, are_same_runs};

const FILE: &str = "comparison.json";

/// The content of `comparison.json`.
#[derive(Serialize, Deserialize)]
pub struct Comparison {
    pub format: u32,
    pub game: String,
    /// Each trial's budget, unless the set-ups differ in it.
    pub games: Option<u64>,
    /// The shell command that repeats it.
    pub command: String,
    pub arms: Vec<Arm>,
}

/// An optimiser, or a variant of one.
#[derive(Serialize, Deserialize)]
pub struct Arm {
    pub label: String,
    /// Each trial's budget, if it is not the comparison's.
    pub games: Option<u64>,
    pub trials: Vec<Trial>,
}

impl Comparison {
    pub fn is_in(folder: &Path) -> bool {
        folder.join(FILE).is_file()
    }

    pub fn of(study: &StudyData) -> Self {
        let (manifest, first) = (&study.manifest, &study.manifest.arms[0]);
        let arms = study.arms().map(|(arm, trials)| Arm {
            label: arm.name.clone(),
            games: Some(manifest.budget(arm)),
            trials: trials.into(),
        });
        Self {
            format: files::FORMAT,
            game: first.game.clone(),
            games: Some(manifest.budget(first))
                .filter(|&games| manifest.arms.iter().all(|arm| manifest.budget(arm) == games)),
            command: manifest.command.clone(),
            arms: arms.collect(),
        }
    }

    pub fn read(folder: &Path) -> Result<Self> {
        files::read_stored(&folder.join(FILE), |_| {})
    }

    pub fn write(&self, folder: &Path) -> Result<()> {
        let json = serde_json::to_string(self).map_err(Error::failed)?;
        files::write_atomically(&folder.join(FILE), format!("{json}\n").as_bytes())
    }

    /// Every budget, as in `200 / 400`.
    pub fn budgets(&self) -> String {
        let budgets =
            BTreeSet::from_iter(self.arms.iter().filter_map(|arm| arm.games.or(self.games)));
        Vec::from_iter(budgets.into_iter().map(count)).join(" / ")
    }

    /// Names each set-up that only repeats an earlier one, and passes on the warnings of trials.
    pub fn warnings(&self, lang: Language) -> Vec<String> {
        let repeat = |(index, arm): (usize, &Arm)| {
            let twin = self.arms[..index].iter().find(|it| are_same_runs(&it.trials, &arm.trials));
            twin.map(|twin| lang.untested_set_up(&arm.label, &twin.label))
        };
        // Trials mostly have the same to say, with other numbers, so one speaks for all.
        let of_trials = |arm: &Arm| {
            let warned = Vec::from_iter(arm.trials.iter().filter(|it| !it.warnings.is_empty()));
            let (first, share) = (warned.first()?, lang.share(warned.len(), arm.trials.len()));
            Some(lang.trials_warned(&arm.label, share, first.seed, first.warnings.join(" ")))
        };
        let repeats = self.arms.iter().enumerate().filter_map(repeat);
        repeats.chain(self.arms.iter().filter_map(of_trials)).collect()
    }

    /// The arms that have a result, best first.
    pub fn ranked(&self) -> Vec<(&Arm, Mean)> {
        let mean = |arm: &Arm| Mean::of(arm.trials.iter().map(|trial| trial.elo));
        let mut arms = Vec::from_iter(self.arms.iter().filter_map(|arm| Some((arm, mean(arm)?))));
        arms.sort_by(|a, b| b.1.value.total_cmp(&a.1.value));
        arms
    }
}
