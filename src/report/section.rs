//! What the report says of one run below its curves: what mattered, weights, boards, faults, commands.

use std::collections::BTreeMap;

use super::boards::{Board, boards};
use super::figures::{elo, elo_range};
use super::{Run, pictures};
use crate::base::error::Result;
use crate::base::words::{count, counted, decimal, shell_word, signed};
use crate::games::definition::HeatMaps;
use crate::games::registry;
use crate::play::arena::FaultReport;
use crate::tuning::Explanation;
use crate::tuning::run::rows::FaultRow;
use crate::weights::{Parameter, all_values};

const MOST_FAULTS: usize = 20;

/// The sizes of the template's small pictures.
const TRACK_WIDTH: f64 = 130.0;
const PATH_SIZE: (f64, f64) = (80.0, 18.0);

pub struct Section {
    pub label: String,
    pub weights: Vec<WeightRow>,
    /// Names and values.
    pub frozen: Vec<(String, String)>,
    pub reversions: Vec<ReversionRow>,
    /// How they were measured, or that they were not.
    pub reversions_note: String,
    pub heat_maps: Option<HeatMaps>,
    pub boards: Vec<Board>,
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
    pub range: String,
    /// The best value may lie outside the range.
    pub at_edge: bool,
    /// Where the start and the tuned value lie on the track.
    pub marks: [String; 2],
    /// The points of an SVG polyline.
    pub path: String,
}

pub struct ReversionRow {
    pub name: String,
    pub elo: String,
    pub interval: String,
    pub games: String,
    /// Of the largest loss.
    pub percent: u8,
    /// The whole interval is above zero.
    pub mattered: bool,
}

pub struct FaultText {
    pub summary: String,
    pub details: String,
}

impl Section {
    pub(super) fn new(run @ Run { label, data, .. }: &Run) -> Result<Self> {
        let tuned = pictures::tuned(data);
        let answer = data.answer();
        let values = all_values(&data.parameters, &answer);
        let row = |(index, p)| WeightRow::new(run, index, p, answer[index]);
        let weights = tuned.iter().copied().enumerate().map(row).collect();
        let frozen = data.parameters.iter().filter(|p| p.frozen && !p.is_mirror_image());

        Ok(Self {
            label: label.clone(),
            weights,
            frozen: frozen.map(|p| (p.name.clone(), decimal(p.start, 9))).collect(),
            reversions: data.explanation.as_ref().map(reversions).unwrap_or_default(),
            reversions_note: match &data.explanation {
                Some(Explanation { limit, games, .. }) => format!(
                    "The Elo that the tuned weights lose when some are put back to their start, from {} at {limit}. Weights act together, so the rows need not add up.",
                    counted(*games, "game")
                ),
                None => format!(
                    "Not measured. For a finished run: evoply explain {}",
                    shell_word(&data.folder)
                ),
            },
            heat_maps: (registry::definition(&data.game).heat_maps)(&data.parameters, &values),
            boards: boards(&data.parameters, &values),
            fault_summary: fault_summary(&data.faults),
            faults: data.faults.iter().take(MOST_FAULTS).map(fault).collect(),
            commands: data.repeat.clone(),
            is_repeatable: data.verdict.as_ref().is_none_or(|verdict| verdict.repeatable),
            config: crate::base::files::read_text(&data.folder.join("config.toml"))?,
        })
    }
}

impl WeightRow {
    fn new(run: &Run, index: usize, parameter: &Parameter, value: f64) -> Self {
        let Parameter { start, min, max, .. } = *parameter;
        let share =
            |value: f64| ((value - min) / (max - min).max(f64::MIN_POSITIVE)).clamp(0.0, 1.0);
        Self {
            name: parameter.name.clone(),
            before: decimal(start, 9),
            after: decimal(value, 9),
            change: signed(value - start, 9),
            range: format!("{} to {}", decimal(min, 9), decimal(max, 9)),
            at_edge: value != start && !(0.02..=0.98).contains(&share(value)),
            marks: [start, value].map(|at| format!("{:.1}", share(at) * TRACK_WIDTH)),
            path: sparkline(&pictures::path(run, index, start, 26)),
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

fn reversions(Explanation { rows, .. }: &Explanation) -> Vec<ReversionRow> {
    let table = rows.iter().map(|row| ReversionRow {
        name: row.label(),
        elo: elo(row.estimate.elo),
        interval: elo_range((row.estimate.elo_low, row.estimate.elo_high)),
        games: count(row.games),
        percent: (100.0 * row.estimate.elo / rows[0].estimate.elo.max(1.0)) as u8,
        mattered: row.estimate.elo_low > 0.0,
    });
    table.collect()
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
