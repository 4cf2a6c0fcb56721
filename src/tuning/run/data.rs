//! Reading a run folder, finished or not, without its engine or its other files.

use std::path::{Path, PathBuf};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::Config;
use super::checkpoint::{Budget, Checkpoint};
use super::folder::{self, CONFIG, FAULTS, GENERATIONS, INSIGHTS, TIMINGS, VERDICT};
use super::logs::WEIGHT_COLUMN;
use crate::base::error::{Error, Result};
use crate::base::files;
use crate::optimise::Method;
use crate::play::arena::FaultReport;
use crate::tuning::Verdict;
use crate::weights::Parameter;

const LARGEST_LOG: u64 = 1 << 30;

/// A row of `generations.csv`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct GenerationRow {
    /// From 1.
    pub generation: u64,
    /// The budget used so far.
    pub games: u64,
    pub depth: Option<u32>,
    /// The rung in words; the ladder has stepped where this changes.
    pub limit: String,
    pub best_fitness: Option<f64>,
    pub mean_fitness: Option<f64>,
    pub best_score: Option<f64>,
    pub sparring_score: Option<f64>,
    pub diversity: f64,
    /// Against the yardstick, in the generations that are points of the learning curve.
    pub elo: Option<f64>,
    pub elo_low: Option<f64>,
    pub elo_high: Option<f64>,
    pub curve_games: u64,
    /// So far.
    pub faults: u64,
    /// The recommended values of the tuned weights.
    #[serde(skip)]
    pub weights: Vec<f64>,
}

/// A row of `timings.csv`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TimingRow {
    pub generation: u64,
    pub seconds: f64,
    pub game_cpu_seconds: f64,
    pub optimiser_cpu_seconds: f64,
}

/// A row of `insights.csv`; see [`Insight`](crate::optimise::Insight).
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct InsightRow {
    pub name: String,
    pub start: f64,
    pub tuned: f64,
    pub low: Option<f64>,
    pub high: Option<f64>,
    pub importance: Option<f64>,
    pub mattered: Option<bool>,
    pub ochiai: Option<f64>,
}

/// A line of `faults.jsonl`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct FaultRow {
    pub generation: u64,
    /// `tuning`, `curve` or `verdict`.
    pub phase: String,
    #[serde(flatten)]
    pub report: FaultReport,
}

/// What a run folder holds.
pub struct RunData {
    pub folder: PathBuf,
    /// The game's full name.
    pub game: String,
    pub optimiser: Method,
    pub seed: u64,
    /// The budget.
    pub games: u64,
    /// All weights; the rows' `weights` are those not frozen, in this order.
    pub parameters: Vec<Parameter>,
    pub generations: Vec<GenerationRow>,
    pub timings: Vec<TimingRow>,
    /// For the tuned weights, as of the last point of the curve; empty before the first.
    pub insights: Vec<InsightRow>,
    pub faults: Vec<FaultRow>,
    pub verdict: Option<Verdict>,
    /// Whether a process is working on it now.
    pub running: bool,
    /// The shell commands that repeat the run; none if its budget was changed before it was spent.
    pub repeat: Vec<String>,
}

impl RunData {
    pub fn read(folder: &Path) -> Result<Self> {
        folder::require_run(folder)?;
        let config = Config::read(&folder.join(CONFIG))?;
        let parameters =
            config.parameter.iter().map(|entry| entry.to_new()).collect::<Result<Vec<_>>>();
        let parameters = parameters.map_err(|error| config.source.place(&["parameter"], error))?;
        let tuned = parameters.iter().filter(|p| !p.frozen).count();
        let games = config.games.unwrap_or_default();
        let first = vec![Budget { games, set_after: 0 }];
        let budgets = Checkpoint::read(folder).map_or(first, |checkpoint| checkpoint.budgets);
        let verdict = load(folder, VERDICT, read_verdict)?;
        let with_weights =
            |(row, weights): (GenerationRow, Vec<f64>)| GenerationRow { weights, ..row };
        let with_name = |(row, _): (InsightRow, _)| InsightRow {
            name: files::text_from_csv(&row.name).into(),
            ..row
        };
        Ok(Self {
            folder: folder.into(),
            game: config.game,
            optimiser: config.optimiser,
            seed: config.seed,
            games,
            parameters,
            generations: load(folder, GENERATIONS, |text| rows(text, tuned))?
                .into_iter()
                .map(with_weights)
                .collect(),
            timings: load(folder, TIMINGS, |text| rows(text, 0))?
                .into_iter()
                .map(|(row, _)| row)
                .collect(),
            insights: load(folder, INSIGHTS, |text| rows(text, 0))?
                .into_iter()
                .map(with_name)
                .collect(),
            faults: load(folder, FAULTS, |text| {
                text.lines().map(|line| serde_json::from_str(line).map_err(damaged)).collect()
            })?,
            running: verdict.is_none() && folder::is_locked(folder),
            verdict,
            repeat: repeat_commands(folder, &budgets),
        })
    }
}

/// Parses a file's finished lines, since the run may be in the middle of writing one.
fn load<T: Default>(folder: &Path, name: &str, parse: impl FnOnce(&str) -> Result<T>) -> Result<T> {
    let path = folder.join(name);
    if !path.exists() {
        return Ok(T::default());
    }
    let bytes = files::read_bytes(&path, LARGEST_LOG)?;
    let finished = bytes.iter().rposition(|&byte| byte == b'\n').map_or(0, |last| last + 1);
    parse(&String::from_utf8_lossy(&bytes[..finished])).map_err(|error| error.in_file(&path))
}

fn damaged(cause: impl std::fmt::Display) -> Error {
    Error::input(format!("not as evoply wrote it ({cause}); restore a copy"))
}

fn read_verdict(text: &str) -> Result<Option<Verdict>> {
    let json: serde_json::Value = serde_json::from_str(text).map_err(damaged)?;
    files::check_format(json["format"].as_u64().unwrap_or(0))?;
    serde_json::from_value(json).map_err(damaged)
}

/// Each row with its weight columns, of which there must be `weights`.
fn rows<T: DeserializeOwned>(text: &str, weights: usize) -> Result<Vec<(T, Vec<f64>)>> {
    let mut reader = csv::Reader::from_reader(text.as_bytes());
    let header = reader.headers().map_err(damaged)?.clone();
    let row = |record: csv::Result<csv::StringRecord>| {
        let record = record.map_err(damaged)?;
        let cells =
            header.iter().zip(&record).filter(|(column, _)| column.starts_with(WEIGHT_COLUMN));
        let values: Vec<f64> = cells.filter_map(|(_, cell)| cell.parse().ok()).collect();
        if values.len() != weights {
            return Err(damaged(format!(
                "line {} lacks weights",
                record.position().map_or(0, csv::Position::line)
            )));
        }
        Ok((record.deserialize(Some(&header)).map_err(damaged)?, values))
    };
    reader.records().map(row).collect()
}

fn repeat_commands(folder: &Path, budgets: &[Budget]) -> Vec<String> {
    if budgets.windows(2).any(|two| two[1].set_after / 2 != two[0].games / 2) {
        return Vec::new();
    }
    let config = shell_word(&folder.join(CONFIG));
    let command = |(index, budget): (usize, &Budget)| match index {
        0 => format!("evoply tune {config} --games {} --out repeat", budget.games),
        _ => format!("evoply resume repeat --games {}", budget.games),
    };
    budgets.iter().enumerate().map(command).collect()
}

/// A path as one word of a shell command.
pub fn shell_word(path: &Path) -> String {
    let text = path.display().to_string();
    if text.chars().all(|c| c.is_alphanumeric() || "/._-".contains(c)) {
        text
    } else {
        format!("'{}'", text.replace('\'', r"'\''"))
    }
}
