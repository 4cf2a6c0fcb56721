//! A study's pictures: each set-up's mean over its seeds, with a band.

use std::collections::BTreeMap;

use super::Abscissa;
use super::chart::{Chart, Panel, Point, Series};
use super::comparison::{Arm, Comparison};
use crate::stats::Mean;
use crate::tuning::study::{Step, StudyData, Trial, mean_path};

const MOST_POINTS: usize = 120;
const MOST_MAPS: usize = 36;

pub fn charts(
    comparison: &Comparison,
    study: Option<&StudyData>,
    abscissa: Abscissa,
) -> Vec<(&'static str, Chart)> {
    let panel = |abscissa: Abscissa, y_label, path: &dyn Fn(&Trial) -> Vec<[f64; 2]>| {
        let line = |arm: &Arm| {
            let paths = Vec::from_iter(arm.trials.iter().map(path));
            Series::line(
                &arm.label,
                mean_path(&paths, MOST_POINTS).into_iter().map(point).collect(),
            )
        };
        Panel {
            wide: true,
            ..Panel::new(abscissa.label(), y_label, comparison.arms.iter().map(line).collect())
        }
    };
    let x = |abscissa, step: &Step| match abscissa {
        Abscissa::Games => step.games as f64,
        Abscissa::Generation => step.generation as f64,
        Abscissa::Cpu => step.cpu_seconds,
    };
    let elo = |abscissa| {
        let path = |trial: &Trial| {
            let readings = trial
                .readings(comparison.games.unwrap_or_default())
                .into_iter()
                .filter_map(|at| Some([x(abscissa, &at), at.elo?]));
            [[0.0; 2]].into_iter().chain(readings).collect()
        };
        Panel { baseline: Some(0.0), ..panel(abscissa, "Elo", &path) }
    };
    let column = |y_label, y: fn(&Step) -> Option<f64>| {
        panel(abscissa, y_label, &|trial| {
            trial.steps.iter().filter_map(|step| Some([x(abscissa, step), y(step)?])).collect()
        })
    };

    let results = comparison
        .ranked()
        .into_iter()
        .map(|(arm, mean)| Series::points(&arm.label, vec![point((0.0, mean))]));
    let at_the_end = Panel {
        title: "At the end".into(),
        categories: vec![String::new()],
        wide: true,
        ..Panel::new("", "Elo", results.collect())
    };
    let (title, note) = (
        format!("Comparison on {}", comparison.game),
        "Mean Elo over the starting weights, with its 95% interval across the seeds.",
    );
    let during = Panel {
        title: "During tuning".into(),
        ..elo(if study.is_some() { abscissa } else { Abscissa::Games })
    };
    let mut charts = vec![("comparison", Chart::new(&title, note, vec![during, at_the_end]))];
    let Some(study) = study else { return charts };
    let bands = "Means over the seeds, with their 95% intervals.";
    let fitness = vec![
        column("best fitness", |step| step.best_fitness),
        column("mean fitness", |step| step.mean_fitness),
    ];
    charts.extend([
        ("learning_curve", Chart::new("Learning curve", note, vec![elo(abscissa)])),
        ("cpu_time", Chart::new(title, note, vec![elo(Abscissa::Cpu)])),
        ("fitness", Chart::new("Fitness", bands, fitness)),
        (
            "diversity",
            Chart::new(
                "Diversity",
                bands,
                vec![column("% of range", |step| Some(100.0 * step.diversity))],
            ),
        ),
    ]);
    charts.extend(heat_map(study).map(|chart| ("heat_map", chart)));
    charts
}

fn point((x, mean): (f64, Mean)) -> Point {
    Point { x, y: mean.value, interval: mean.interval }
}

/// Over the grid's first two keys, with a panel for each variant and each value of any others.
fn heat_map(study: &StudyData) -> Option<Chart> {
    let [across, up, others @ ..] = &study.manifest.terms.grid[..] else { return None };
    let mut panels = BTreeMap::<String, Panel>::new();
    for (arm, trials) in study.arms() {
        let place = |index: usize, labels: Vec<String>| {
            labels.iter().position(|it| Some(it) == arm.values[index].as_ref())
        };
        let mean = Mean::of(trials.iter().map(|trial| trial.elo));
        let (Some(x), Some(y), Some(mean)) =
            (place(0, across.labels()), place(1, up.labels()), mean)
        else {
            continue;
        };
        let rest = others
            .iter()
            .zip(&arm.values[2..])
            .filter_map(|(axis, value)| Some(format!("{}={}", axis.key(), value.as_ref()?)));
        let title = Vec::from_iter(
            Some(arm.variant.clone()).filter(|it| !it.is_empty()).into_iter().chain(rest),
        )
        .join(", ");
        let blank = Panel {
            title: title.clone(),
            categories: across.labels(),
            rows: up.labels(),
            ..Panel::new(&across.key(), &up.key(), Vec::new())
        };
        panels.entry(title).or_insert(blank).cells.push(([x, y], mean.value));
    }
    let panels = Vec::from_iter(panels.into_values().take(MOST_MAPS));
    (!panels.is_empty())
        .then(|| Chart::new("Heat map", "Mean Elo over the starting weights at the end.", panels))
}
