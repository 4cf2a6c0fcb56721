//! `evoply experiment`.

use std::path::{Path, PathBuf};

use super::compute::Compute;
use super::output::{self, Output};
use crate::app::experiment::{Experiment, Row, pairs_for};
use crate::base::error::Result;
use crate::base::files::{read_text, write_atomically};
use crate::base::words::{aligned, markdown_text};
use crate::report::chart::{Chart, Panel, Point, Series};
use crate::stats::open_ended;
use crate::tuning::run::unused_folder;

/// Play a table of matches at several depths or budgets, with nodes and time
#[derive(clap::Args)]
#[command(after_help = "Example:\n  evoply experiment configs/experiment-variable-uct.toml")]
pub struct Args {
    /// The game and its [[match]] tables
    config: PathBuf,
    /// A new folder for the CSV, the table and the plot [default: runs/CONFIG]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Games in each cell, instead of the config's
    #[arg(long, value_name = "N")]
    games: Option<u64>,
    /// Instead of the config's
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    #[command(flatten)]
    compute: Compute,
}

pub fn run(args: Args, output: Output) -> Result<()> {
    args.compute.begin()?;
    let (text, home) = (read_text(&args.config)?, args.config.parent().unwrap_or(Path::new("")));
    let mut experiment = Experiment::parse(&text, home).map_err(|e| e.in_file(&args.config))?;
    experiment.pairs = args.games.map_or(Ok(experiment.pairs), pairs_for)?;
    experiment.seed = args.seed.unwrap_or(experiment.seed);
    let folder = args.out.unwrap_or_else(|| unused_folder(&args.config));

    let mut arena = args.compute.arena(&experiment.cluster)?;
    let rows = experiment.run(&mut arena, &folder)?;
    let terms = format!(
        "{}, {} games a cell, seed {}. Results are a's; nodes and time are for one move.",
        experiment.game_type.name(),
        2 * experiment.pairs,
        experiment.seed
    );
    let text = format!("{}\n\n{terms}\n\n{}", markdown_text(&experiment.title), table(&rows));
    write_atomically(&folder.join("experiment.md"), text.as_bytes())?;
    let note = format!("{terms} Thin lines are b's.");
    Chart::new(&experiment.title, note, panels(&rows)).write(
        &folder,
        "experiment",
        &Default::default(),
    )?;
    output::note(format!("Wrote {}", folder.display()));
    output.result(&rows, text)
}

/// A Markdown table that also lines up in a terminal.
fn table(rows: &[Row]) -> String {
    let header = "match|at|wins|draws|losses|Elo (95%)|nodes a|nodes b|ms a|ms b".split('|');
    let mut lines = vec![header.map(String::from).collect(), vec!["---".into(); 10]];
    lines.extend(rows.iter().map(|row| {
        vec![
            markdown_text(&row.name),
            row.varies.zip(row.value).map_or(String::new(), |(key, n)| format!("{key} {n}")),
            row.wins.to_string(),
            row.draws.to_string(),
            row.losses.to_string(),
            format!(
                "{:+.0} ({:+.0} to {:+.0})",
                row.elo,
                open_ended(row.elo_low),
                open_ended(row.elo_high)
            ),
            format!("{:.0}\t| {:.0}", row.nodes_a, row.nodes_b),
            format!("{:.3}\t| {:.3}", row.ms_a, row.ms_b),
        ]
    }));
    aligned(&lines.iter().map(|cells| format!("| {}\t|\n", cells.join("\t| "))).collect::<String>())
}

/// Elo, results, nodes and time, for each of the options that the matches vary.
fn panels(rows: &[Row]) -> Vec<Panel> {
    let mut panels = Vec::new();
    for varies in distinct(rows.iter().map(|row| row.varies)) {
        let rows: Vec<&Row> = rows.iter().filter(|row| row.varies == varies).collect();
        let mut values = distinct(rows.iter().map(|row| row.value));
        values.sort_unstable();
        let names = distinct(rows.iter().map(|row| row.name.as_str()));
        let points = |name: &str, point: &dyn Fn(f64, &Row) -> Point| {
            let x = |row: &Row| values.partition_point(|&value| value < row.value) as f64;
            rows.iter().filter(|row| row.name == name).map(|row| point(x(row), row)).collect()
        };
        let panel = |y_label: &str, series| Panel {
            categories: values.iter().map(|v| v.map_or(String::new(), |v| v.to_string())).collect(),
            ..Panel::new(varies.unwrap_or(""), y_label, series)
        };
        let both = |y_label: &str, measure: fn(&Row) -> [f64; 2]| {
            let series = names.iter().flat_map(|&name| {
                let side = |side: usize| points(name, &|x, row| Point::new(x, measure(row)[side]));
                [
                    Series::faint(name, side(1)),
                    Series::line(name, side(0)),
                    Series::points(name, side(0)),
                ]
            });
            panel(y_label, series.collect())
        };
        let elo = |x, row: &Row| {
            Point::new(x, row.elo).within(open_ended(row.elo_low), open_ended(row.elo_high))
        };
        let elo_series =
            names.iter().map(|&name| Series::points(name, points(name, &elo))).collect();
        panels.extend([
            Panel { baseline: Some(0.0), wide: true, ..panel("Elo of a", elo_series) },
            both("games won; the rest are drawn", |row| [row.wins as f64, row.losses as f64]),
            both("nodes a move", |row| [row.nodes_a, row.nodes_b]),
            both("ms a move", |row| [row.ms_a, row.ms_b]),
        ]);
    }
    panels
}

/// In the order of first appearance.
fn distinct<T: PartialEq>(items: impl Iterator<Item = T>) -> Vec<T> {
    items.fold(Vec::new(), |mut seen, item| {
        if !seen.contains(&item) {
            seen.push(item);
        }
        seen
    })
}
