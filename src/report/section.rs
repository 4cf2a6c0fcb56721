//! What the report says of one run below its curves: weights, ranking, boards, faults, commands.

use std::collections::BTreeMap;

use super::{Run, pictures};
use crate::base::error::Result;
use crate::base::words::{counted, decimal, signed};
use crate::games::definition::HeatMaps;
use crate::games::registry;
use crate::play::arena::FaultReport;
use crate::tuning::run::RunData;
use crate::tuning::run::rows::{FaultRow, InsightRow};
use crate::weights::Parameter;

const MOST_RANKED: usize = 15;
const MOST_FAULTS: usize = 20;

/// The sizes of the template's small pictures.
const TRACK_WIDTH: f64 = 130.0;
const PATH_SIZE: (f64, f64) = (80.0, 18.0);

pub struct Section {
    pub label: String,
    pub weights: Vec<WeightRow>,
    pub has_intervals: bool,
    /// Names and values.
    pub frozen: Vec<(String, String)>,
    pub ranking: Ranking,
    pub heat_maps: Option<HeatMaps>,
    pub fault_summary: String,
    pub faults: Vec<FaultText>,
    pub commands: Vec<String>,
    pub is_repeatable: bool,
    pub config: String,
}

pub struct WeightRow {
    pub name: String,
    pub before: String,
    pub after: String,
    pub change: String,
    pub interval: String,
    pub range: String,
    /// The best value may lie outside the range.
    pub at_edge: bool,
    /// Where the start, the tuned value and the interval's ends lie on the track.
    pub marks: [String; 4],
    /// The points of an SVG polyline.
    pub path: String,
}

#[derive(Default)]
pub struct Ranking {
    pub explanation: &'static str,
    pub measure: &'static str,
    pub rows: Vec<Rank>,
}

pub struct Rank {
    pub name: String,
    pub score: String,
    /// Of the highest score.
    pub percent: u8,
    pub mattered: Option<bool>,
}

pub struct FaultText {
    pub summary: String,
    pub details: String,
}

/// A tuned weight with all that the run knows of it.
struct Tuned<'a> {
    parameter: &'a Parameter,
    value: f64,
    insight: Option<&'a InsightRow>,
}

impl Section {
    pub(super) fn new(Run { label, data }: &Run) -> Result<Self> {
        let describe = |(index, parameter)| Tuned::new(data, index, parameter);
        let tuned: Vec<Tuned> =
            pictures::tuned(data).into_iter().enumerate().map(describe).collect();
        let mut tuned_values = tuned.iter().map(|weight| weight.value);
        let value = |p: &Parameter| if p.frozen { Some(p.start) } else { tuned_values.next() };
        let values: Vec<f64> = data.parameters.iter().filter_map(value).collect();
        let weights: Vec<_> =
            tuned.iter().enumerate().map(|(index, w)| w.row(data, index)).collect();
        let frozen = data.parameters.iter().filter(|parameter| parameter.frozen);

        Ok(Self {
            label: label.clone(),
            has_intervals: weights.iter().any(|row| !row.interval.is_empty()),
            weights,
            frozen: frozen.map(|p| (p.name.clone(), decimal(p.start, 9))).collect(),
            ranking: ranking(&tuned),
            heat_maps: (registry::definition(&data.game).heat_maps)(&data.parameters, &values),
            fault_summary: fault_summary(&data.faults),
            faults: data.faults.iter().take(MOST_FAULTS).map(fault).collect(),
            commands: data.repeat.clone(),
            is_repeatable: data.verdict.as_ref().is_none_or(|verdict| verdict.repeatable),
            config: crate::base::files::read_text(&data.folder.join("config.toml"))?,
        })
    }
}

impl<'a> Tuned<'a> {
    fn new(data: &'a RunData, index: usize, parameter: &'a Parameter) -> Self {
        let value = data.generations.last().map_or(parameter.start, |row| row.weights[index]);
        Self { parameter, value, insight: data.insights.get(index) }
    }

    fn row(&self, data: &RunData, index: usize) -> WeightRow {
        let (&Parameter { start, min, max, step, .. }, value) = (self.parameter, self.value);
        let interval = self.insight.and_then(|insight| insight.low.zip(insight.high));
        // Values are shown in full; estimates only as finely as the step.
        let decimals = (-libm::log10(step)).ceil().clamp(0.0, 9.0) as usize;
        let between = |(low, high), decimals| {
            format!("{} to {}", decimal(low, decimals), decimal(high, decimals))
        };
        let share =
            |value: f64| ((value - min) / (max - min).max(f64::MIN_POSITIVE)).clamp(0.0, 1.0);
        let (low, high) = interval.unwrap_or((value, value));
        WeightRow {
            name: self.parameter.name.clone(),
            before: decimal(start, 9),
            after: decimal(value, 9),
            change: signed(value - start, 9),
            interval: interval.map(|ends| between(ends, decimals)).unwrap_or_default(),
            range: between((min, max), 9),
            at_edge: value != start && !(0.02..=0.98).contains(&share(value)),
            marks: [start, value, low, high].map(|at| format!("{:.1}", share(at) * TRACK_WIDTH)),
            path: sparkline(&pictures::path(data, index, start, 26)),
        }
    }
}

fn sparkline(points: &[super::chart::Point]) -> String {
    let values = || points.iter().map(|point| point.y);
    let (low, high) = (values().fold(f64::MAX, f64::min), values().fold(f64::MIN, f64::max));
    let games = points.last().map_or(1.0, |point| point.x.max(1.0));
    let spots = points.iter().map(|point| {
        let depth = if high > low { (high - point.y) / (high - low) } else { 0.5 };
        format!("{:.0},{:.1}", point.x / games * PATH_SIZE.0, depth * PATH_SIZE.1)
    });
    spots.collect::<Vec<_>>().join(" ")
}

/// Ranks by the best evidence that the optimiser gives.
fn ranking(tuned: &[Tuned]) -> Ranking {
    type Score = fn(&Tuned) -> Option<f64>;
    let measures: [(Score, usize, &str, &str); 3] = [
        (
            |weight| weight.insight?.importance,
            1,
            "Elo at stake",
            "The Elo that would be lost by moving one weight a quarter of its range from its best \
             value, as estimated from the tuning games. Effects beyond chance come first.",
        ),
        (
            |weight| weight.insight?.ochiai,
            2,
            "Multi-Ochiai",
            "How well moving one weight mended the test positions that the starting weights got \
             wrong, from 0 to 1.",
        ),
        (
            |weight| Some(pictures::shift(weight.parameter, weight.value).abs()),
            0,
            "Moved, % of range",
            "The run has no estimate of each weight's effect, so they are ranked by how far they \
             moved. A weight without any effect can drift far too.",
        ),
    ];
    for (score, decimals, measure, explanation) in measures {
        let mut scored: Vec<_> = tuned.iter().filter_map(|w| Some((w, score(w)?))).collect();
        // A large estimate that may be chance ranks below any proven effect.
        let proven = |weight: &Tuned| weight.insight.and_then(|i| i.mattered) == Some(true);
        scored.sort_by(|a, b| proven(b.0).cmp(&proven(a.0)).then(b.1.total_cmp(&a.1)));
        let highest = scored.iter().map(|entry| entry.1).fold(0.0, f64::max);
        if highest == 0.0 {
            continue;
        }
        let rank = |&(weight, score): &(&Tuned, f64)| Rank {
            name: weight.parameter.name.clone(),
            score: format!("{score:.decimals$}"),
            percent: (100.0 * score / highest) as u8,
            mattered: weight.insight.and_then(|insight| insight.mattered),
        };
        let rows = scored.iter().take(MOST_RANKED).map(rank).collect();
        return Ranking { explanation, measure, rows };
    }
    Ranking::default()
}

fn fault_summary(faults: &[FaultRow]) -> String {
    if faults.is_empty() {
        return "No game was lost by a crash, a stall, an illegal move or on time.".into();
    }
    let mut counts = BTreeMap::<_, u64>::new();
    for fault in faults {
        *counts.entry(FaultReport::label(fault.report.kind)).or_default() += 1;
    }
    let kinds: Vec<_> = counts.iter().map(|(kind, count)| format!("{kind}: {count}")).collect();
    let rest = match faults.len() > MOST_FAULTS {
        true => format!(" The first {MOST_FAULTS} follow; faults.jsonl has them all."),
        false => String::new(),
    };
    format!(
        "A fault decided {} ({}).{rest}",
        counted(faults.len() as u64, "game"),
        kinds.join(", ")
    )
}

fn fault(FaultRow { generation, phase, report }: &FaultRow) -> FaultText {
    let weights: Vec<_> =
        report.weights.iter().map(|(name, value)| format!("{name} = {value}")).collect();
    let (position, moves) = (&report.position, report.moves.join(" "));
    FaultText {
        summary: format!("Generation {generation}, {phase}: {report}"),
        details: format!("position: {position}\nmoves: {moves}\nweights: {}", weights.join(", ")),
    }
}
