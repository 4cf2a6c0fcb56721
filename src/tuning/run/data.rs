//! Reading a run folder, finished or not, without its engine or its other files.

use std::path::{Path, PathBuf};

use serde::de::DeserializeOwned;

use super::checkpoint::{Budget, Checkpoint};
use super::folder::{self, CONFIG, FAULTS, GENERATIONS, INSIGHTS, TIMINGS, VERDICT};
use super::rows::{FaultRow, GenerationRow, InsightRow, TimingRow, WEIGHT_COLUMN};
use crate::base::error::{Error, Result};
use crate::base::files;
use crate::base::words::shell_word;
use crate::optimise::Method;
use crate::tuning::Verdict;
use crate::tuning::config::Config;
use crate::weights::Parameter;

const LARGEST_LOG: u64 = 1 << 30;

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
        let with_weights = |row, weights| GenerationRow { weights, ..row };
        let with_name =
            |row: InsightRow, _| InsightRow { name: files::text_from_csv(&row.name).into(), ..row };
        Ok(Self {
            folder: folder.into(),
            game: config.game,
            optimiser: config.optimiser,
            seed: config.seed,
            games,
            parameters,
            generations: load(folder, GENERATIONS, |text| rows(text, tuned, with_weights))?,
            timings: load(folder, TIMINGS, |text| rows(text, 0, |row, _| row))?,
            insights: load(folder, INSIGHTS, |text| rows(text, 0, with_name))?,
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
fn rows<T: DeserializeOwned>(
    text: &str,
    weights: usize,
    join: fn(T, Vec<f64>) -> T,
) -> Result<Vec<T>> {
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
        Ok(join(record.deserialize(Some(&header)).map_err(damaged)?, values))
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
