//! A study's summary, and the files of its tables.

use std::fmt;
use std::path::Path;

use serde::Serialize;

use super::comparison::{Arm, Comparison};
use super::differences::Table;
use super::typeset::{Format, arms_csv};
use crate::base::error::Result;
use crate::base::files::write_atomically;
use crate::base::words::aligned;
use crate::stats::Mean;
use crate::tuning::study::{Step, StudyData, mean_path};

/// The default target, as a share of the best gain.
const TARGET_SHARE: f64 = 0.75;
/// A run that hits the optimum exactly counts as this far off, or it would zero a geometric mean.
const LEAST_ELO_LEFT: f64 = 0.01;

const STEP_COLUMNS: &str =
    "seed,games,cpu_seconds,elo,generation,depth,best_fitness,mean_fitness,diversity";
const SUMMARY_COLUMNS: &str = "elo,elo_low,elo_high,lead,lead_low,lead_high,elo_left,elo_left_low,elo_left_high,games_to_target,cpu_seconds_to_target,cpu_seconds,optimiser_share";

/// What the command prints: the variants, in the order given.
#[derive(Serialize)]
pub struct Summary<'a> {
    game: String,
    /// Unless the variants differ in it.
    games: Option<u64>,
    #[serde(skip)]
    budgets: String,
    seeds: usize,
    target_elo: Option<f64>,
    variants: Vec<Row>,
    pub tables: Vec<Table<'a>>,
    pub warnings: Vec<String>,
}

/// Intervals are 95%, across the seeds.
#[derive(Serialize)]
struct Row {
    name: String,
    games: Option<u64>,
    #[serde(flatten)]
    figures: Figures,
}

#[derive(Serialize)]
struct Figures {
    elo: f64,
    elo_low: Option<f64>,
    elo_high: Option<f64>,
    /// The lead over the baseline, as in the table of Elo.
    lead: Option<f64>,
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

/// Writes `comparison.json` and every table.
pub fn write_tables(study: &StudyData, folder: &Path) -> Result<()> {
    Comparison::of(study).write(folder)?;
    let (grid, summary) = (&study.manifest.terms.grid, Summary::of(study));
    let write =
        |name: &str, text: Result<String>| write_atomically(&folder.join(name), text?.as_bytes());
    let trials =
        || study.arms().flat_map(|(arm, trials)| trials.iter().map(move |trial| (arm, trial)));
    let ends = trials().map(|(arm, t)| {
        (
            arm,
            (
                t.seed,
                [t.elo, t.elo_low, t.elo_high],
                t.elo_left,
                [t.cpu_seconds, t.optimiser_seconds],
            ),
        )
    });
    write(
        "trials.csv",
        arms_csv("seed,elo,elo_low,elo_high,elo_left,cpu_seconds,optimiser_seconds", grid, ends),
    )?;
    let steps =
        || trials().flat_map(|(arm, t)| t.steps.iter().map(move |step| (arm, (t.seed, step))));
    write("generations.csv", arms_csv(STEP_COLUMNS, grid, steps()))?;
    write("curves.csv", arms_csv(STEP_COLUMNS, grid, steps().filter(|row| row.1.1.elo.is_some())))?;
    let finished = study.arms().filter(|(_, trials)| !trials.is_empty()).map(|(arm, _)| arm);
    write(
        "summary.csv",
        arms_csv(
            SUMMARY_COLUMNS,
            grid,
            finished.zip(summary.variants.iter().map(|row| &row.figures)),
        ),
    )?;
    for format in <Format as clap::ValueEnum>::value_variants() {
        let (elo, timed) = summary.tables.split_at(1);
        write(&format!("table.{}", format.extension()), format.write(elo, grid))?;
        write(&format!("cpu_table.{}", format.extension()), format.write(timed, grid))?;
    }
    Ok(())
}

impl<'a> Summary<'a> {
    pub fn of(study: &'a StudyData) -> Self {
        let (results, target) = (Comparison::of(study), study.manifest.terms.target.map(f64::from));
        let best =
            results.arms.iter().filter_map(Arm::mean).map(|mean| mean.value).fold(0.0, f64::max);
        let target_elo = target.or(Some((TARGET_SHARE * best).round()).filter(|&elo| elo > 0.0));
        let tables = Table::all(study);
        let first = &results.arms[study.manifest.baseline()];
        let row = |arm @ Arm { label: name, games, trials }: &Arm| {
            let (elo, lead) =
                (arm.mean()?, tables[0].rows.iter().find(|row| row.name == name)?.figures);
            let left = trials.iter().filter_map(|trial| trial.elo_left);
            let left = Mean::of(left.map(|left| libm::log(left.max(LEAST_ELO_LEFT))));
            let by_games = |y: fn(&Step) -> f64| {
                let path =
                    |steps: Vec<Step>| steps.iter().map(|at| [at.games as f64, y(at)]).collect();
                mean_path(
                    &Vec::from_iter(trials.iter().map(|trial| path(trial.readings(0)))),
                    usize::MAX,
                )
            };
            let mut curve = by_games(|at| at.elo.unwrap_or_default())
                .into_iter()
                .zip(by_games(|at| at.cpu_seconds));
            let reached = target_elo.and_then(|target| curve.find(|(at, _)| at.1.value >= target));
            let cpu_seconds = Mean::of(trials.iter().map(|trial| trial.cpu_seconds))?.value;
            let optimiser_seconds =
                Mean::of(trials.iter().map(|trial| trial.optimiser_seconds))?.value;
            let (elo_low, elo_high) = elo.interval.unzip();
            let (left_low, left_high) = left.and_then(|left| left.interval).unzip();
            let figures = Figures {
                elo: elo.value,
                elo_low,
                elo_high,
                lead: lead.difference,
                lead_low: lead.difference_low,
                lead_high: lead.difference_high,
                elo_left: left.map(|left| libm::exp(left.value)),
                elo_left_low: left_low.map(libm::exp),
                elo_left_high: left_high.map(libm::exp),
                games_to_target: reached.map(|(at, _)| at.0 as u64),
                cpu_seconds_to_target: reached.map(|(_, time)| time.1.value),
                cpu_seconds,
                optimiser_share: optimiser_seconds / cpu_seconds.max(f64::MIN_POSITIVE),
            };
            Some(Row { name: name.clone(), games: *games, figures })
        };
        let variants = results.arms.iter().filter_map(row).collect();
        Self {
            game: results.game.clone(),
            games: results.games,
            seeds: first.trials.len(),
            target_elo,
            variants,
            tables,
            budgets: results.budgets(),
            warnings: results.warnings(),
        }
    }
}

impl fmt::Display for Summary<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let ranged = |value: f64, low: Option<f64>, high: Option<f64>| match low.zip(high) {
            Some((low, high)) => format!("{value:.1} [{low:.1}, {high:.1}]"),
            None => format!("{value:.1}"),
        };
        let target = self.target_elo.unwrap_or(0.0);
        let mut table = vec![[
            String::new(),
            "Elo gained".into(),
            "Elo left".into(),
            format!("games to +{target}"),
            format!("CPU s to +{target}"),
            "CPU s".into(),
            "in optimiser".into(),
        ]];
        for Row { name, figures: row, .. } in &self.variants {
            let left = row.elo_left.map(|left| ranged(left, row.elo_left_low, row.elo_left_high));
            table.push([
                name.clone(),
                ranged(row.elo, row.elo_low, row.elo_high),
                left.unwrap_or_default(),
                row.games_to_target.map(|games| games.to_string()).unwrap_or_default(),
                row.cpu_seconds_to_target.map(|time| format!("{time:.2}")).unwrap_or_default(),
                format!("{:.2}", row.cpu_seconds),
                format!("{:.1}%", 100.0 * row.optimiser_share),
            ]);
        }
        let Self { game, budgets, seeds, .. } = self;
        writeln!(
            f,
            "{game}, {budgets} games a run; means over {seeds} seed(s), with 95% intervals\n"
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
