//! `study.json`: what a study is to play, and where each trial lies.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::base::error::{Error, Result};
use crate::base::folder::Work;
use crate::base::{files, migrate};
use crate::optimise::Method;
use crate::tuning::run::RunTerms;

#[derive(Clone, Serialize, Deserialize)]
pub struct Manifest {
    pub format: u32,
    /// The shell commands or Python calls that repeat it.
    pub command: String,
    pub terms: Terms,
    /// Each variant with each combination of the grid's values; the last key changes fastest.
    pub arms: Vec<Arm>,
    /// A larger budget that is being played. It joins the terms once every trial has reached it.
    pub extending: Option<u64>,
}

/// What the user asked for.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Terms {
    /// Absolute, since the config's paths start from there.
    pub config_path: String,
    /// Its text when the study began.
    pub config: String,
    /// `KEY=VALUE`, for all set-ups.
    pub set: Vec<String>,
    pub games: Option<u64>,
    /// Larger budgets, to which each trial has been extended in turn.
    pub extensions: Vec<u64>,
    pub optimisers: Vec<Method>,
    /// Set-ups that were given from Python, in the form of `[[variant]]` tables.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub variants: Vec<Map<String, Value>>,
    /// Each different call with which Python has asked for this study.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub python_calls: Vec<String>,
    pub grid: Vec<Axis>,
    pub seeds: Vec<u64>,
    /// The set-up that the others are compared with, if not the first.
    pub baseline: Option<String>,
    /// The gain for which the summary gives the games and time needed.
    pub target: Option<u32>,
    /// Whether trials are judged at the top of their ladder, and take the whole step that they propose.
    pub is_judged_on_ladder: bool,
}

/// A key of the config and the values to try.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Axis {
    /// The tables that lead to the key, then the key.
    pub path: Vec<String>,
    pub values: Vec<Value>,
}

/// A set-up.
#[derive(Clone, Serialize, Deserialize)]
pub struct Arm {
    /// Unique: the variant and the grid's values in words.
    pub name: String,
    /// The optimiser or `[[variant]]`; empty in a study that has only a grid.
    pub variant: String,
    /// One of [`Axis::labels`] for each key of the grid; `None` if the optimiser does not read it.
    pub values: Vec<Option<String>>,
    /// The game's full name.
    pub game: String,
    /// The budget of a trial, before any extension.
    pub games: u64,
    /// Gives its folder a name of its own.
    pub(super) number: usize,
    /// Of its first trial, so that later ones are played on the same terms.
    pub(super) fingerprint: RunTerms,
}

impl Manifest {
    pub fn read(folder: &Path) -> Result<Self> {
        let path = Work::Study.terms_in(folder);
        let this: Self = files::read_stored(&path, migrate::study)?;
        let Terms { grid, seeds, .. } = &this.terms;
        let is_ragged = this.arms.iter().any(|arm| arm.values.len() != grid.len())
            || grid.iter().any(|axis| axis.path.is_empty() || axis.values.is_empty());
        if this.arms.is_empty() || seeds.is_empty() || is_ragged {
            return Err(
                Error::input("set-ups, values or seeds are missing; restore a copy").in_file(&path)
            );
        }
        Ok(this)
    }

    pub(super) fn write(&self, folder: &Path) -> Result<()> {
        files::write_json(&Work::Study.terms_in(folder), self)
    }

    /// The index of the set-up that the others are compared with.
    pub fn baseline(&self) -> usize {
        let name = self.terms.baseline.as_ref();
        self.arms.iter().position(|arm| Some(&arm.name) == name).unwrap_or(0)
    }

    /// The games of a finished trial.
    pub fn budget(&self, arm: &Arm) -> u64 {
        self.terms.extensions.last().copied().unwrap_or(arm.games)
    }

    /// The games that a trial is being played to.
    pub(super) fn goal(&self, arm: &Arm) -> u64 {
        self.extending.unwrap_or(self.budget(arm))
    }
}

impl Axis {
    /// With dots, as in `ga.population`.
    pub fn key(&self) -> String {
        self.path.join(".")
    }

    /// The values as people type them.
    pub fn labels(&self) -> Vec<String> {
        let label = |value: &Value| value.as_str().map_or_else(|| value.to_string(), String::from);
        self.values.iter().map(label).collect()
    }
}

impl Arm {
    /// A trial's run folder within the study's. The number keeps it apart from names that differ
    /// only in letter case or in signs, and from those that Windows reserves.
    pub fn folder(&self, seed: u64) -> PathBuf {
        const LONGEST: usize = 48;
        let is_safe = |sign: char| sign.is_alphanumeric() || "._=+-".contains(sign);
        let words = self.name.split(|sign| !is_safe(sign)).filter(|word| !word.is_empty());
        let name = format!("{:02}-{}", self.number, Vec::from_iter(words).join("_"));
        let name: String = name.chars().take(LONGEST).collect();
        ["trials", name.trim_end_matches(['.', '-']), &format!("seed-{seed}")].iter().collect()
    }
}
