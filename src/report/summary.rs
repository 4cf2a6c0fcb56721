//! A comparison's tables.

use std::fmt;
use std::path::Path;

use serde::Serialize;

use super::comparison::{Arm, Comparison};
use crate::base::error::Result;
use crate::base::files::{csv_rows, csv_text, write_atomically};
use crate::base::words::aligned;
use crate::stats::Mean;
use crate::tuning::trials::mean_curve;

/// The default target, as a share of the best gain.
const TARGET_SHARE: f64 = 0.75;
/// A run that hits the optimum exactly counts as this far off, or it would zero a geometric mean.
const LEAST_ELO_LEFT: f64 = 0.01;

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
    /// At the first measurement that reached it.
    games_to_target: Option<u64>,
    cpu_seconds_to_target: Option<f64>,
    cpu_seconds: f64,
    optimiser_share: f64,
}

impl Comparison {
    /// Writes `comparison.json` and the CSV files.
    pub fn write_tables(&self, folder: &Path, target: Option<f64>) -> Result<()> {
        self.write(folder)?;
        let write = |name, header: &str, rows: Vec<u8>| {
            write_atomically(&folder.join(name), &[header.as_bytes(), &rows].concat())
        };
        let trials =
            self.arms.iter().flat_map(|arm| arm.trials.iter().map(|t| (csv_text(&arm.label), t)));
        let ends = trials.clone().map(|(name, t)| {
            let seconds = [t.cpu_seconds, t.optimiser_seconds];
            (name, t.seed, [t.elo, t.elo_low, t.elo_high], t.elo_left, seconds)
        });
        let header = "name,seed,elo,elo_low,elo_high,elo_left,cpu_seconds,optimiser_seconds\n";
        write("trials.csv", header, csv_rows(false, ends)?)?;
        let readings = trials.flat_map(|(name, t)| {
            t.curve.iter().map(move |at| (name.clone(), t.seed, at.games, at.cpu_seconds, at.elo))
        });
        write("curves.csv", "name,seed,games,cpu_seconds,elo\n", csv_rows(false, readings)?)?;
        let rows = Summary::of(self, target).variants.into_iter();
        let rows = rows.map(|row| Row { name: csv_text(&row.name), ..row });
        write("summary.csv", "", csv_rows(true, rows)?)
    }
}

impl Summary {
    pub fn of(results: &Comparison, target: Option<f64>) -> Self {
        let best =
            results.arms.iter().filter_map(Arm::mean).map(|mean| mean.value).fold(0.0, f64::max);
        let target_elo = target.or(Some((TARGET_SHARE * best).round()).filter(|&elo| elo > 0.0));
        let first = &results.arms[0];
        let row = |arm @ Arm { label: name, trials }: &Arm| {
            let (elo, lead) = (arm.mean()?, arm.lead_over(first)?);
            let left = trials.iter().filter_map(|trial| trial.elo_left);
            let left = Mean::of(left.map(|left| libm::log(left.max(LEAST_ELO_LEFT))));
            let mut curve = mean_curve(trials, results.games).into_iter().map(|(at, _)| at);
            let reached = target_elo.and_then(|target| curve.find(|at| at.elo >= target));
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
        let variants = results.arms.iter().filter_map(row).collect();
        Self {
            game: results.game.clone(),
            games: results.games,
            seeds: first.trials.len(),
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
            let lead = (index > 0).then(|| ranged(row.lead, row.lead_low, row.lead_high));
            let left = row.elo_left.map(|left| ranged(left, row.elo_left_low, row.elo_left_high));
            table.push([
                row.name.clone(),
                ranged(row.elo, row.elo_low, row.elo_high),
                lead.unwrap_or_default(),
                left.unwrap_or_default(),
                row.games_to_target.map(|games| games.to_string()).unwrap_or_default(),
                row.cpu_seconds_to_target.map(|time| format!("{time:.2}")).unwrap_or_default(),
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
        let mut lines = String::new();
        for line in &table {
            let cell = |column: usize| if line[column].is_empty() { "-" } else { &line[column] };
            let cells: Vec<&str> = (1..line.len()).filter(used).map(cell).collect();
            lines += &format!("{}\t{}\n", line[0].replace(char::is_control, " "), cells.join("\t"));
        }
        f.write_str(&aligned(&lines))
    }
}
