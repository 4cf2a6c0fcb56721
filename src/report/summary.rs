//! A study's summary, and the files of its tables.

use std::fmt;
use std::path::Path;

use serde::Serialize;

use super::comparison::{Arm, Comparison};
use super::differences::{Measure, Statistics};
use super::frame::TextTable;
use super::language::Language;
use super::typeset::{Format, arms_csv};
use crate::base::error::Result;
use crate::base::files::write_atomically;
use crate::stats::Mean;
use crate::tuning::study::{Step, StudyData, Trial, mean_path};

/// The default target, as a share of the best gain.
const TARGET_SHARE: f64 = 0.75;
/// A run that hits the optimum exactly counts as this far off, or it would zero a geometric mean.
const LEAST_ELO_LEFT: f64 = 0.01;

const TRIAL_COLUMNS: &str = "seed,elo,elo_low,elo_high,elo_left,cpu_seconds,optimiser_seconds";
const STEP_COLUMNS: &str =
    "seed,games,cpu_seconds,elo,generation,depth,best_fitness,mean_fitness,diversity";
const SUMMARY_COLUMNS: &str = "elo,elo_low,elo_high,lead,lead_low,lead_high,elo_left,elo_left_low,elo_left_high,games_to_target,cpu_seconds_to_target,cpu_seconds,optimiser_share";

/// What the command prints: the variants, in the order given.
#[derive(Serialize)]
pub struct Summary<'a> {
    game: String,
    /// Each run's budget, unless the variants differ in it.
    games: Option<u64>,
    #[serde(skip)]
    budgets: String,
    #[serde(skip)]
    lang: Language,
    seeds: usize,
    target_elo: Option<f64>,
    variants: Vec<Variant>,
    pub tables: Vec<Measure<'a>>,
    pub warnings: Vec<String>,
}

#[derive(Serialize)]
struct Variant {
    name: String,
    games: Option<u64>,
    #[serde(flatten)]
    means: Means,
}

/// A variant's means over its seeds, with their 95% intervals.
#[derive(Serialize)]
struct Means {
    elo: f64,
    elo_low: Option<f64>,
    elo_high: Option<f64>,
    /// The lead over the baseline, as in the table of Elo.
    lead: Option<f64>,
    lead_low: Option<f64>,
    lead_high: Option<f64>,
    /// On a surface, the geometric mean of the distance from the optimum.
    elo_left: Option<f64>,
    elo_left_low: Option<f64>,
    elo_left_high: Option<f64>,
    /// The games up to the first point at which the mean curve reached the target.
    games_to_target: Option<u64>,
    cpu_seconds_to_target: Option<f64>,
    cpu_seconds: f64,
    optimiser_share: f64,
}

/// Writes `comparison.json` and every table.
pub fn write_tables(study: &StudyData, folder: &Path) -> Result<()> {
    Comparison::of(study).write(folder)?;
    let (grid, summary) = (&study.manifest.terms.grid, Summary::of(study, Language::En));
    let write = |name: &str, text: String| write_atomically(&folder.join(name), text.as_bytes());
    let trials = study.arms().flat_map(|(arm, trials)| trials.iter().map(move |it| (arm, it)));
    let trials = Vec::from_iter(trials);
    let ends = trials.iter().map(|&(arm, it)| {
        let seconds = [it.cpu_seconds, it.optimiser_seconds];
        (arm, (it.seed, [it.elo, it.elo_low, it.elo_high], it.elo_left, seconds))
    });
    write("trials.csv", arms_csv(TRIAL_COLUMNS, grid, ends)?)?;
    let steps =
        trials.iter().flat_map(|&(arm, it)| it.steps.iter().map(move |at| (arm, (it.seed, at))));
    write("generations.csv", arms_csv(STEP_COLUMNS, grid, steps.clone())?)?;
    write("curves.csv", arms_csv(STEP_COLUMNS, grid, steps.filter(|row| row.1.1.elo.is_some()))?)?;
    let means =
        summary.tables[0].rows.iter().zip(&summary.variants).map(|(row, it)| (row.arm, &it.means));
    write("summary.csv", arms_csv(SUMMARY_COLUMNS, grid, means)?)?;
    let chinese = Measure::all(study, Language::Zh);
    for (extension, format) in Format::FILES {
        let mut versions = vec![(extension.to_owned(), &summary.tables)];
        // A CSV file is for programs, and has no words to translate.
        versions.extend((format != Format::Csv).then(|| (format!("zh.{extension}"), &chinese)));
        for (ending, measures) in versions {
            write(&format!("table.{ending}"), format.write(&measures[..1], grid)?)?;
            write(&format!("cpu_table.{ending}"), format.write(&measures[1..], grid)?)?;
        }
    }
    Ok(())
}

impl<'a> Summary<'a> {
    pub fn of(study: &'a StudyData, lang: Language) -> Self {
        let (results, tables) = (Comparison::of(study), Measure::all(study, lang));
        let best = tables[0].rows.iter().map(|row| row.statistics.mean).fold(0.0, f64::max);
        let usual = Some((TARGET_SHARE * best).round()).filter(|&elo| elo > 0.0);
        let target_elo = study.manifest.terms.target.map(f64::from).or(usual);
        let finished = results.arms.iter().filter(|arm| !arm.trials.is_empty());
        let variants = finished.zip(&tables[0].rows).map(|(Arm { label, games, trials }, row)| {
            let means = Means::of(trials, row.statistics, target_elo);
            Variant { name: label.clone(), games: *games, means }
        });
        Self {
            game: results.game.clone(),
            games: results.games,
            budgets: results.budgets(),
            seeds: results.arms[study.manifest.baseline()].trials.len(),
            target_elo,
            variants: variants.collect(),
            tables,
            warnings: results.warnings(lang),
            lang,
        }
    }
}

impl Means {
    fn of(trials: &[Trial], elo: Statistics, target: Option<f64>) -> Self {
        let left = trials.iter().filter_map(|trial| trial.elo_left);
        let left = Mean::of(left.map(|left| libm::log(left.max(LEAST_ELO_LEFT))));
        let by_games = |y: fn(&Step) -> f64| {
            let path =
                |it: &Trial| it.readings().iter().map(|at| [at.games as f64, y(at)]).collect();
            mean_path(&Vec::from_iter(trials.iter().map(path)), usize::MAX).into_iter()
        };
        let mut curve =
            by_games(|at| at.elo.unwrap_or_default()).zip(by_games(|at| at.cpu_seconds));
        let reached = target.and_then(|target| curve.find(|(at, _)| at.1.value >= target));
        let total = |seconds: fn(&Trial) -> f64| trials.iter().map(seconds).sum::<f64>();
        let cpu_seconds = total(|trial| trial.cpu_seconds);
        Self {
            elo: elo.mean,
            elo_low: elo.low,
            elo_high: elo.high,
            lead: elo.difference,
            lead_low: elo.difference_low,
            lead_high: elo.difference_high,
            elo_left: left.map(|left| libm::exp(left.value)),
            elo_left_low: left.and_then(|left| left.interval).map(|ends| libm::exp(ends.0)),
            elo_left_high: left.and_then(|left| left.interval).map(|ends| libm::exp(ends.1)),
            games_to_target: reached.map(|(at, _)| at.0 as u64),
            cpu_seconds_to_target: reached.map(|(_, time)| time.1.value),
            cpu_seconds: cpu_seconds / trials.len() as f64,
            optimiser_share: total(|it| it.optimiser_seconds) / cpu_seconds.max(f64::MIN_POSITIVE),
        }
    }
}

impl fmt::Display for Summary<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let ranged = |value: f64, ends: Option<(f64, f64)>| match ends {
            Some((low, high)) => format!("{value:.1} [{low:.1}, {high:.1}]"),
            None => format!("{value:.1}"),
        };
        let (Self { game, budgets, seeds, lang, .. }, target) =
            (self, self.target_elo.unwrap_or(0.0));
        let mut table = TextTable {
            caption: lang.summary_caption(game, budgets, seeds),
            columns: vec![lang.set_up()],
            rows: self.variants.iter().map(|variant| vec![variant.name.clone()]).collect(),
        };
        // A column in which no variant has a value is left out.
        let mut add = |heading: String, cell: &dyn Fn(&Means) -> Option<String>| {
            let cells = self.variants.iter().map(|variant| cell(&variant.means));
            if cells.clone().any(|cell| cell.is_some()) {
                table.columns.push(heading);
                table
                    .rows
                    .iter_mut()
                    .zip(cells)
                    .for_each(|(row, it)| row.push(it.unwrap_or_default()));
            }
        };
        add(lang.elo_gained(), &|it| Some(ranged(it.elo, it.elo_low.zip(it.elo_high))));
        add(lang.elo_left(), &|it| {
            Some(ranged(it.elo_left?, it.elo_left_low.zip(it.elo_left_high)))
        });
        add(lang.games_to(target), &|it| Some(it.games_to_target?.to_string()));
        if self.variants.iter().any(|it| it.means.cpu_seconds.is_nan()) {
            return f.write_str(&table.text());
        }
        add(lang.seconds_to(target), &|it| Some(format!("{:.2}", it.cpu_seconds_to_target?)));
        add(lang.cpu_s(), &|it| Some(format!("{:.2}", it.cpu_seconds)));
        add(lang.in_optimiser(), &|it| Some(format!("{:.1}%", 100.0 * it.optimiser_share)));
        f.write_str(&table.text())
    }
}
