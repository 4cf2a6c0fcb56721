//! The run's append-only logs, which a resumed run cuts back to its checkpoint.

use std::fs::File;
use std::io::{BufRead, BufReader, Write};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::folder::{FAULTS, GENERATIONS, INDIVIDUALS, INSIGHTS, TIMINGS};
use super::rows::{FaultRow, GenerationRow, InsightRow, TimingRow, WEIGHT_COLUMN};
use crate::base::error::{Error, Result};
use crate::base::files::{csv_rows, csv_text, write_atomically, write_error};
use crate::optimise::Insight;
use crate::tuning::{GenerationReport, State};
use crate::weights::Parameter;

const GENERATION_COLUMNS: &str = "generation,games,depth,limit,best_fitness,mean_fitness,best_score,sparring_score,diversity,elo,elo_low,elo_high,curve_games,faults";
const INDIVIDUAL_COLUMNS: &str = "generation,individual,games,score,fitness";
const PARENT_COLUMNS: &str = ",parent_a,parent_b";
const TIMING_COLUMNS: &str = "generation,seconds,game_cpu_seconds,optimiser_cpu_seconds";
const INSIGHT_COLUMNS: &str = "name,start,tuned,low,high,importance,mattered,ochiai";

/// How far each log reaches.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Lengths {
    generations: u64,
    individuals: u64,
    faults: u64,
    /// In lines, since its bytes differ from run to run and the checkpoint's must not.
    timing_lines: usize,
}

struct Log {
    path: PathBuf,
    file: File,
    length: u64,
}

impl Log {
    fn append(&mut self, bytes: &[u8]) -> Result<()> {
        self.length += bytes.len() as u64;
        self.file.write_all(bytes).map_err(|cause| write_error(&self.path, &cause))
    }
}

pub struct Logs {
    generations: Log,
    individuals: Log,
    faults: Log,
    timings: Log,
    timing_lines: usize,
    /// A log begun by format 1's first release has no columns for them.
    has_parents: bool,
}

impl Logs {
    /// Opens the logs cut to `lengths`, and gives new ones their headers.
    pub fn open(folder: &Path, lengths: Lengths, tuned: &[Parameter]) -> Result<Self> {
        let old_timings = std::fs::read(folder.join(TIMINGS)).unwrap_or_default();
        let kept: Vec<_> =
            old_timings.split_inclusive(|&byte| byte == b'\n').take(lengths.timing_lines).collect();
        let files = [
            (GENERATIONS, lengths.generations),
            (INDIVIDUALS, lengths.individuals),
            (FAULTS, lengths.faults),
            (TIMINGS, kept.concat().len() as u64),
        ]
        .map(|(name, length)| (folder.join(name), length));
        for (path, length) in &files {
            if path.metadata().map_or(0, |found| found.len()) < *length {
                return Err(Error::input(
                    "is shorter than the checkpoint says; restore a copy of it",
                )
                .in_file(path));
            }
        }
        let [generations, individuals, faults, timings] = files.map(|(path, length)| {
            let file = File::options().create(true).append(true).open(&path);
            let file = file.and_then(|file| file.set_len(length).map(|()| file));
            Ok::<_, Error>(Log {
                file: file.map_err(|cause| write_error(&path, &cause))?,
                path,
                length,
            })
        });
        let mut header = Vec::new();
        let _ = File::open(folder.join(INDIVIDUALS))
            .and_then(|file| BufReader::new(file).read_until(b'\n', &mut header));
        let individual_columns = format!("{INDIVIDUAL_COLUMNS}{PARENT_COLUMNS}");
        let mut logs = Self {
            has_parents: header.is_empty() || header.starts_with(individual_columns.as_bytes()),
            generations: generations?,
            individuals: individuals?,
            faults: faults?,
            timings: timings?,
            timing_lines: lengths.timing_lines.max(1),
        };
        let headers = [
            (&mut logs.generations, GENERATION_COLUMNS, tuned),
            (&mut logs.individuals, &individual_columns, tuned),
            (&mut logs.timings, TIMING_COLUMNS, &[]),
        ];
        for (log, columns, weights) in headers.into_iter().filter(|(log, ..)| log.length == 0) {
            let weights: Vec<_> =
                weights.iter().map(|p| csv_text(&format!("{WEIGHT_COLUMN}{}", p.name))).collect();
            log.append(&csv_rows(false, [(columns.split(',').collect::<Vec<_>>(), weights)])?)?;
        }
        Ok(logs)
    }

    /// Puts the logs on disk, so that a checkpoint can vouch for their lengths.
    pub fn sync(&self) -> Result<Lengths> {
        for log in [&self.generations, &self.individuals, &self.faults, &self.timings] {
            log.file.sync_data().map_err(|cause| write_error(&log.path, &cause))?;
        }
        Ok(Lengths {
            generations: self.generations.length,
            individuals: self.individuals.length,
            faults: self.faults.length,
            timing_lines: self.timing_lines,
        })
    }

    pub fn fault(&mut self, row: &FaultRow) -> Result<()> {
        self.faults
            .append(format!("{}\n", serde_json::to_string(row).map_err(Error::failed)?).as_bytes())
    }

    pub fn generation(
        &mut self,
        state: &State,
        report: &GenerationReport,
        most_members: usize,
    ) -> Result<()> {
        let (generation, members) = (state.ledger.generations, &report.generation.individuals);
        let best = |of: fn(&crate::optimise::Individual) -> f64| {
            members.iter().map(of).reduce(f64::max).map(rounded)
        };
        let estimate = report.curve.map(|point| point.estimate);
        let row = GenerationRow {
            generation,
            games: 2 * state.ledger.pairs,
            depth: report.rung.depth,
            limit: report.rung.to_string(),
            best_fitness: best(|member| member.fitness),
            mean_fitness: (!members.is_empty()).then(|| {
                rounded(members.iter().map(|m| m.fitness).sum::<f64>() / members.len() as f64)
            }),
            best_score: best(|member| member.score),
            sparring_score: report.sparring_score.map(rounded),
            diversity: rounded(report.generation.diversity),
            elo: estimate.map(|e| rounded(e.elo)),
            elo_low: estimate.map(|e| rounded(e.elo_low)),
            elo_high: estimate.map(|e| rounded(e.elo_high)),
            curve_games: report.curve.map_or(0, |point| point.games),
            faults: state.ledger.faults.total(),
            weights: Vec::new(),
        };
        self.generations.append(&csv_rows(false, [(row, cells(&report.recommendation))])?)?;
        let individual = |(index, member): (usize, &'_ crate::optimise::Individual)| {
            (
                generation,
                index,
                member.games,
                rounded(member.score),
                rounded(member.fitness),
                [0, 1]
                    .into_iter()
                    .filter(|_| self.has_parents)
                    .map(|side| member.parents.map(|both| both[side]))
                    .collect::<Vec<_>>(),
                cells(&member.weights),
            )
        };
        let rows = csv_rows(false, members.iter().take(most_members).enumerate().map(individual))?;
        self.individuals.append(&rows)?;
        let timing = TimingRow {
            generation,
            seconds: rounded(report.seconds),
            game_cpu_seconds: rounded(report.game_seconds),
            optimiser_cpu_seconds: rounded(report.optimiser_seconds),
        };
        self.timing_lines += 1;
        self.timings.append(&csv_rows(false, [timing])?)
    }
}

/// Replaces `insights.csv`.
pub fn write_insights(
    folder: &Path,
    tuned: &[Parameter],
    values: &[f64],
    insights: &[Insight],
) -> Result<()> {
    let rows =
        tuned.iter().zip(values).zip(insights).map(|((parameter, &value), insight)| InsightRow {
            name: csv_text(&parameter.name),
            start: parameter.start,
            tuned: value,
            low: None,
            high: None,
            importance: None,
            mattered: insight.mattered,
            ochiai: insight.ochiai.map(rounded),
        });
    write_atomically(
        &folder.join(INSIGHTS),
        &[format!("{INSIGHT_COLUMNS}\n").into_bytes(), csv_rows(false, rows)?].concat(),
    )
}

fn rounded(value: f64) -> f64 {
    (value * 1e6).round() / 1e6 + 0.0
}

/// A weight's value, written without a fraction when it has none.
#[derive(Serialize)]
#[serde(untagged)]
enum Cell {
    Whole(i64),
    Real(f64),
}

fn cells(weights: &[f64]) -> Vec<Cell> {
    weights
        .iter()
        .map(
            |&value| {
                if value.fract() == 0.0 { Cell::Whole(value as i64) } else { Cell::Real(value) }
            },
        )
        .collect()
}
