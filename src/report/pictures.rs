//! The four pictures of a run, or of several runs overlaid.

use super::chart::{Chart, Panel, Point, Series};
use super::{Abscissa, Run};
use crate::tuning::run::RunData;
use crate::tuning::run::rows::GenerationRow;
use crate::weights::Parameter;

/// Up to this many weights each get a panel.
const MOST_PANELS: usize = 100;
/// Of more, this many do.
const MOVERS_SHOWN: usize = 24;
/// Longer runs are averaged down to this many points.
const MOST_POINTS: usize = 150;
/// A generation may play the sparring engine only twice, so its score takes more averaging.
const SPARRING_POINTS: usize = 12;
/// The most paths drawn in one panel.
const MOST_PATHS: usize = 1000;

impl Run {
    fn x(&self, row: &GenerationRow) -> f64 {
        match self.abscissa {
            Abscissa::Games => row.games as f64,
            Abscissa::Generation => row.generation as f64,
            Abscissa::Cpu => {
                self.cpu_seconds.range(..=row.generation).next_back().map_or(0.0, |at| *at.1)
            }
        }
    }
}

pub(super) fn charts(runs: &[Run]) -> Vec<(&'static str, Chart)> {
    vec![
        ("learning_curve", learning_curve(runs)),
        ("fitness", fitness(runs)),
        ("diversity", diversity(runs)),
        ("weights", weights(runs)),
    ]
}

/// A panel over the course of the runs. A single run's has its ladder marked.
fn over_the_run(runs: &[Run], y_label: &str, series: Vec<Series>) -> Panel {
    let steps = match runs {
        [run] => ladder_steps(run),
        _ => Vec::new(),
    };
    Panel { steps, wide: true, ..Panel::new(runs[0].abscissa.label(), y_label, series) }
}

/// Each rung, where it began.
fn ladder_steps(run: &Run) -> Vec<(f64, String)> {
    let (rows, mut played) = (&run.data.generations, 0.0);
    let step = |rung: &[GenerationRow]| {
        let began = std::mem::replace(&mut played, run.x(&rung[rung.len() - 1]));
        (began, rung[0].limit.clone())
    };
    rows.chunk_by(|a, b| a.limit == b.limit).map(step).collect()
}

/// A column in about `points` points, each the mean of neighbouring generations on one rung.
fn column(run: &Run, points: usize, value: fn(&GenerationRow) -> Option<f64>) -> Vec<Point> {
    let rows = &run.data.generations;
    let mean = |group: &[GenerationRow]| {
        let values: Vec<f64> = group.iter().filter_map(value).collect();
        let x = run.x(&group[group.len() - 1]);
        (!values.is_empty())
            .then(|| Point::new(x, values.iter().sum::<f64>() / values.len() as f64))
    };
    let rungs = rows.chunk_by(|a, b| a.limit == b.limit);
    rungs
        .flat_map(|rung| rung.rchunks(rows.len().div_ceil(points)).rev())
        .filter_map(mean)
        .collect()
}

fn learning_curve(runs: &[Run]) -> Chart {
    // An interval this long says nothing, so it runs off the plot instead of setting its scale.
    const LONGEST_REACH: f64 = 800.0;
    let point = |run: &Run, row: &GenerationRow| {
        let elo = row.elo?;
        let [low, high] = [row.elo_low?, row.elo_high?].map(|end| match end - elo {
            reach if reach.abs() > LONGEST_REACH => reach * f64::INFINITY,
            _ => end,
        });
        Some(Point::new(run.x(row), elo).within(low, high))
    };
    let curve = |run: &Run| {
        let mut points: Vec<Point> =
            run.data.generations.iter().filter_map(|row| point(run, row)).collect();
        if !points.is_empty() {
            points.insert(0, Point::new(0.0, 0.0).within(0.0, 0.0));
        }
        Series::line(&run.label, points)
    };
    let panel = over_the_run(runs, "Elo", runs.iter().map(curve).collect());
    let note = "The recommended weights against the starting weights, always at the top of the \
                ladder, with the 95% interval.";
    Chart::new("Learning curve", note, vec![Panel { baseline: Some(0.0), ..panel }])
}

fn fitness(runs: &[Run]) -> Chart {
    let (mut fitness, mut sparring) = (Vec::new(), Vec::new());
    for run in runs {
        let label = |alone| if runs.len() == 1 { alone } else { &*run.label };
        if runs.len() == 1 {
            fitness.push(Series::line(
                "mean fitness",
                column(run, MOST_POINTS, |row| row.mean_fitness),
            ));
        }
        fitness.push(Series::line(
            label("best fitness"),
            column(run, MOST_POINTS, |row| row.best_fitness),
        ));
        let scores = column(run, SPARRING_POINTS, |row| Some(100.0 * row.sparring_score?));
        if !scores.is_empty() {
            sparring.push(Series::line(label("mean fitness"), scores));
        }
    }
    let y_label = if runs.len() == 1 { "fitness" } else { "best fitness" };
    let mut panels = vec![over_the_run(runs, y_label, fitness)];
    if !sparring.is_empty() {
        let panel = over_the_run(
            runs,
            "score against the sparring engine, % (neighbouring generations averaged)",
            sparring,
        );
        // The panel above already names the rungs.
        let steps = panel.steps.iter().map(|step| (step.0, String::new())).collect();
        panels.push(Panel { baseline: Some(50.0), steps, ..panel });
    }
    let note = "Under a GA, fitness is in Elo against the sparring engine, and its mean is the \
                members' level. A baseline's candidates play each other, so their mean is zero.";
    Chart::new("Fitness", note, panels)
}

fn diversity(runs: &[Run]) -> Chart {
    let line = |run: &Run| {
        Series::line(&run.label, column(run, MOST_POINTS, |row| Some(100.0 * row.diversity)))
    };
    let panel = over_the_run(runs, "% of range", runs.iter().map(line).collect());
    let note = "The standard deviation of each weight among a generation's candidates, averaged \
                over the weights.";
    Chart::new("Diversity", note, vec![Panel { baseline: Some(0.0), ..panel }])
}

pub(super) fn tuned(data: &RunData) -> Vec<&Parameter> {
    data.parameters.iter().filter(|parameter| !parameter.frozen).collect()
}

/// The recommended value of the tuned weight `index` from the start on, in at most about `most`
/// evenly spaced points. The last generation is always one.
pub(super) fn path(run: &Run, index: usize, start: f64, most: usize) -> Vec<Point> {
    let data = &run.data;
    let stride = data.generations.len().div_ceil(most).max(1);
    let rows = data.generations.iter().rev().step_by(stride).rev();
    let points = rows.map(|row| Point::new(run.x(row), row.weights[index]));
    [Point::new(0.0, start)].into_iter().chain(points).collect()
}

/// How far a value is from the start, as a percentage of the range.
fn shift(parameter: &Parameter, value: f64) -> f64 {
    100.0 * (value - parameter.start) / parameter.range().max(f64::MIN_POSITIVE)
}

fn weights(runs: &[Run]) -> Chart {
    let tuned: Vec<_> = runs.iter().map(|run| tuned(&run.data)).collect();
    // Each weight that any run tunes, with the furthest that it has moved in any.
    let mut movers: Vec<(&str, f64)> = Vec::new();
    let mut places = std::collections::BTreeMap::new();
    for (run, tuned) in runs.iter().zip(&tuned) {
        for (index, parameter) in tuned.iter().enumerate() {
            let last =
                run.data.generations.last().map_or(parameter.start, |row| row.weights[index]);
            let place = *places.entry(&parameter.name).or_insert(movers.len());
            if place == movers.len() {
                movers.push((&parameter.name, 0.0));
            }
            movers[place].1 = movers[place].1.max(shift(parameter, last).abs());
        }
    }

    let mut shown: Vec<usize> = (0..movers.len()).collect();
    let mut panels = Vec::new();
    let mut note = "The recommended value of each weight, as the run went on. The grey line is \
                    its start."
        .to_owned();
    if movers.len() > MOST_PANELS {
        shown.sort_by(|&a, &b| movers[b].1.total_cmp(&movers[a].1));
        shown.truncate(MOVERS_SHOWN);
        panels.push(all_paths(runs, &tuned));
        note = format!(
            "The {} tuned weights together, then the {MOVERS_SHOWN} that moved furthest within \
             their ranges. The grey line is the start.",
            movers.len()
        );
    }
    for place in shown {
        let mut panel = Panel { title: movers[place].0.into(), ..Panel::default() };
        for (run, tuned) in runs.iter().zip(&tuned) {
            if let Some(index) = tuned.iter().position(|p| p.name == movers[place].0) {
                let start = *panel.baseline.insert(tuned[index].start);
                panel.series.push(Series::line(&run.label, path(run, index, start, 200)));
            }
        }
        panels.push(panel);
    }
    Chart::new("Weights", note, panels)
}

fn all_paths(runs: &[Run], tuned: &[Vec<&Parameter>]) -> Panel {
    let stride = tuned.iter().map(Vec::len).sum::<usize>().div_ceil(MOST_PATHS);
    let mut series = Vec::new();
    for (run, tuned) in runs.iter().zip(tuned) {
        for (index, parameter) in tuned.iter().enumerate().step_by(stride) {
            let path = path(run, index, parameter.start, 30);
            let shifts = path.iter().map(|point| Point::new(point.x, shift(parameter, point.y)));
            series.push(Series::faint(&run.label, shifts.collect()));
        }
    }
    let sample = if stride > 1 { format!(" (one weight in {stride})") } else { String::new() };
    let y_label = format!("change from the start, % of range{sample}");
    Panel { baseline: Some(0.0), ..over_the_run(runs, &y_label, series) }
}
