//! A comparison's tables and its picture of Elo against CPU time.

use std::fmt;
use std::path::Path;

use serde::Serialize;

use super::trial::{Reading, Trial};
use crate::base::error::{Error, Result};
use crate::base::files::{self, csv_text};
use crate::report::chart::{Chart, Panel, Point, Series};
use crate::report::comparison::{self, Arm, Comparison, Mean};

/// The default target, as a share of the best gain.
const TARGET_SHARE: f64 = 0.75;
/// A run that hits the optimum exactly counts as this far off, or it would zero a geometric mean.
const LEAST_ELO_LEFT: f64 = 0.01;
const MOST_CURVE_POINTS: usize = 60;

/// Each variant's name and trials; all have the same seeds, and at least one.
pub struct Results {
    pub game: String,
    pub games: u64,
    pub command: String,
    pub target: Option<f64>,
    pub variants: Vec<(String, Vec<Trial>)>,
}

/// What the command prints: the variants, in the order given.
#[derive(Serialize)]
pub struct Summary {
    game: String,
    games: u64,
    seeds: usize,
    target_elo: Option<f64>,
    variants: Vec<Row>,
}

/// Intervals are 95%, across the seeds.
#[derive(Serialize)]
struct Row {
    name: String,
    elo: f64,
    elo_low: Option<f64>,
    elo_high: Option<f64>,
    /// The lead over the variant listed first, seed by seed.
    lead: f64,
    lead_low: Option<f64>,
    lead_high: Option<f64>,
    /// The geometric mean, on a surface.
    elo_left: Option<f64>,
    elo_left_low: Option<f64>,
    elo_left_high: Option<f64>,
    games_to_target: Option<u64>,
    cpu_seconds_to_target: Option<f64>,
    cpu_seconds: f64,
    optimiser_share: f64,
}

impl Results {
    /// Writes `comparison.json` and the CSV files.
    pub fn write_tables(&self, folder: &Path) -> Result<()> {
        let arms = self.variants.iter().map(|(name, trials)| arm(name, trials)).collect();
        let (game, command) = (self.game.clone(), self.command.clone());
        Comparison { format: files::FORMAT, game, games: self.games, command, arms }
            .write(folder)?;

        let trials = || {
            self.variants
                .iter()
                .flat_map(|(name, trials)| trials.iter().map(|trial| (csv_text(name), trial)))
        };
        let ends = trials().map(|(name, t)| {
            (
                name,
                t.seed,
                t.gain.elo,
                t.gain.elo_low,
                t.gain.elo_high,
                t.elo_left,
                t.cpu_seconds,
                t.optimiser_seconds,
            )
        });
        write_csv(
            &folder.join("trials.csv"),
            "name,seed,elo,elo_low,elo_high,elo_left,cpu_seconds,optimiser_seconds\n",
            ends,
        )?;
        let readings = trials().flat_map(|(name, t)| {
            t.curve.iter().map(move |at| (name.clone(), t.seed, at.games, at.cpu_seconds, at.elo))
        });
        write_csv(&folder.join("curves.csv"), "name,seed,games,cpu_seconds,elo\n", readings)?;
        let rows = Summary::of(self)
            .variants
            .into_iter()
            .map(|row| Row { name: csv_text(&row.name), ..row });
        write_csv(&folder.join("summary.csv"), "", rows)
    }

    pub fn cpu_chart(&self) -> Chart {
        let line = |(name, trials): &(String, Vec<Trial>)| {
            let point = |(at, elo): (Reading, Mean)| Point {
                x: at.cpu_seconds,
                y: elo.value,
                interval: elo.interval,
            };
            Series::line(name, mean_curve(trials).into_iter().map(point).collect())
        };
        let lines = self.variants.iter().map(line).collect();
        let panel =
            Panel { baseline: Some(0.0), wide: true, ..Panel::new("CPU seconds", "Elo", lines) };
        let note = "Mean Elo over the starting weights, against the CPU time spent on tuning.";
        Chart::new(format!("Comparison on {}, by CPU time", self.game), note, vec![panel])
    }
}

/// Without a `header`, the rows' field names make one.
fn write_csv(path: &Path, header: &str, rows: impl Iterator<Item = impl Serialize>) -> Result<()> {
    let mut writer = csv::Writer::from_writer(Vec::from(header));
    for row in rows {
        writer.serialize(row).map_err(Error::failed)?;
    }
    files::write_atomically(path, &writer.into_inner().map_err(Error::failed)?)
}

fn arm(name: &str, trials: &[Trial]) -> Arm {
    let trial = |Trial { seed, gain, curve, .. }: &Trial| comparison::Trial {
        seed: *seed,
        elo: gain.elo,
        elo_low: gain.elo_low,
        elo_high: gain.elo_high,
        curve: curve.iter().map(|at| (at.games, at.elo)).collect(),
    };
    Arm { label: name.into(), trials: trials.iter().map(trial).collect() }
}

/// The point a `share` of the way from one reading to another.
fn between(from: Reading, to: Reading, share: f64) -> Reading {
    let blend = |from: f64, to: f64| from + (to - from) * share;
    Reading {
        games: blend(from.games as f64, to.games as f64).round() as u64,
        cpu_seconds: blend(from.cpu_seconds, to.cpu_seconds),
        elo: blend(from.elo, to.elo),
    }
}

/// Where a curve, which starts from nothing, first has `level` of `quantity`.
fn crossing(
    curve: impl IntoIterator<Item = Reading>,
    quantity: fn(&Reading) -> f64,
    level: f64,
) -> Option<Reading> {
    let mut before = Reading::default();
    for at in curve {
        if quantity(&at) >= level {
            let rise = (quantity(&at) - quantity(&before)).max(f64::MIN_POSITIVE);
            return Some(between(before, at, (level - quantity(&before)) / rise));
        }
        before = at;
    }
    None
}

/// The trials' mean at evenly spaced numbers of games. Each ends on its final match.
fn mean_curve(trials: &[Trial]) -> Vec<(Reading, Mean)> {
    let points = trials[0].curve.len().clamp(1, MOST_CURVE_POINTS) as u64;
    let mean_at = |point: u64| {
        let games = trials[0].games * point / points;
        let reading = |trial: &Trial| {
            let end =
                Reading { games: trial.games, cpu_seconds: trial.cpu_seconds, elo: trial.gain.elo };
            let curve = trial.curve.iter().copied().filter(|at| at.games < end.games).chain([end]);
            crossing(curve, |at| at.games as f64, games as f64).unwrap_or(end)
        };
        let readings: Vec<Reading> = trials.iter().map(reading).collect();
        let elo = Mean::of(readings.iter().map(|at| at.elo))?;
        let cpu_seconds = Mean::of(readings.iter().map(|at| at.cpu_seconds))?.value;
        Some((Reading { games, cpu_seconds, elo: elo.value }, elo))
    };
    (0..=points).filter_map(mean_at).collect()
}

impl Summary {
    pub fn of(results: &Results) -> Self {
        let gain = |trials: &[Trial]| Mean::of(trials.iter().map(|trial| trial.gain.elo));
        let gains = results.variants.iter().filter_map(|(_, trials)| gain(trials));
        let best = gains.map(|mean| mean.value).fold(0.0, f64::max);
        let target_elo =
            results.target.or(Some((TARGET_SHARE * best).round()).filter(|&elo| elo > 0.0));
        let (first_name, first_trials) = &results.variants[0];
        let first = arm(first_name, first_trials);

        let row = |(name, trials): &(String, Vec<Trial>)| {
            let (elo, lead) = (gain(trials)?, arm(name, trials).lead_over(&first)?);
            let left = Mean::of(
                trials
                    .iter()
                    .filter_map(|trial| Some(libm::log(trial.elo_left?.max(LEAST_ELO_LEFT)))),
            );
            let curve = mean_curve(trials).into_iter().map(|(at, _)| at);
            let reached = target_elo.and_then(|target| crossing(curve, |at| at.elo, target));
            let cpu_seconds = Mean::of(trials.iter().map(|trial| trial.cpu_seconds))?.value;
            let optimiser_seconds =
                Mean::of(trials.iter().map(|trial| trial.optimiser_seconds))?.value;
            let ((elo_low, elo_high), (lead_low, lead_high)) =
                (elo.interval.unzip(), lead.interval.unzip());
            let (left_low, left_high) = left.and_then(|left| left.interval).unzip();
            Some(Row {
                name: name.clone(),
                elo: elo.value,
                elo_low,
                elo_high,
                lead: lead.value,
                lead_low,
                lead_high,
                elo_left: left.map(|left| libm::exp(left.value)),
                elo_left_low: left_low.map(libm::exp),
                elo_left_high: left_high.map(libm::exp),
                games_to_target: reached.map(|at| at.games),
                cpu_seconds_to_target: reached.map(|at| at.cpu_seconds),
                cpu_seconds,
                optimiser_share: optimiser_seconds / cpu_seconds.max(f64::MIN_POSITIVE),
            })
        };
        let variants = results.variants.iter().filter_map(row).collect();
        Self {
            game: results.game.clone(),
            games: results.games,
            seeds: first_trials.len(),
            target_elo,
            variants,
        }
    }
}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let ranged = |value: f64, low: Option<f64>, high: Option<f64>| match low.zip(high) {
            Some((low, high)) => format!("{value:.1} [{low:.1}, {high:.1}]"),
            None => format!("{value:.1}"),
        };
        let target = self.target_elo.unwrap_or(0.0);
        let mut table = vec![[
            String::new(),
            "Elo gained".into(),
            format!("against {}", self.variants[0].name),
            "Elo left".into(),
            format!("games to +{target}"),
            format!("CPU s to +{target}"),
            "CPU s".into(),
            "in optimiser".into(),
        ]];
        for (index, row) in self.variants.iter().enumerate() {
            table.push([
                row.name.clone(),
                ranged(row.elo, row.elo_low, row.elo_high),
                if index == 0 {
                    String::new()
                } else {
                    ranged(row.lead, row.lead_low, row.lead_high)
                },
                row.elo_left
                    .map(|left| ranged(left, row.elo_left_low, row.elo_left_high))
                    .unwrap_or_default(),
                row.games_to_target.map(|games| games.to_string()).unwrap_or_default(),
                row.cpu_seconds_to_target
                    .map(|seconds| format!("{seconds:.2}"))
                    .unwrap_or_default(),
                format!("{:.2}", row.cpu_seconds),
                format!("{:.1}%", 100.0 * row.optimiser_share),
            ]);
        }
        let Self { game, games, seeds, .. } = self;
        writeln!(
            f,
            "{game}, {games} games a run; means over {seeds} seed(s), with 95% intervals\n"
        )?;
        let used = |&column: &usize| table[1..].iter().any(|line| !line[column].is_empty());
        let width = |column: usize| {
            table.iter().map(|line| line[column].chars().count()).max().unwrap_or(0)
        };
        for line in &table {
            write!(f, "{:1$}", line[0], width(0))?;
            for column in (1..line.len()).filter(used) {
                let cell = if line[column].is_empty() { "-" } else { &line[column] };
                write!(f, "  {cell:>0$}", width(column))?;
            }
            writeln!(f)?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_crossing_is_interpolated_from_the_origin_on() {
        let curve = [(100, 2.0, 40.0), (200, 6.0, 80.0)].map(|(games, cpu_seconds, elo)| Reading {
            games,
            cpu_seconds,
            elo,
        });
        let reach = |elo| crossing(curve, |at| at.elo, elo).map(|at| (at.games, at.cpu_seconds));
        assert_eq!(
            [reach(10.0), reach(70.0), reach(81.0)],
            [Some((25, 0.5)), Some((175, 5.0)), None]
        );
    }
}
