//! What the report says of one run below its curves: what mattered, weights, boards, faults, commands.

use askama::Template;

use super::boards::{Board, boards};
use super::language::{Language, elo};
use super::{Run, pictures};
use crate::base::error::Result;
use crate::base::files::read_text;
use crate::base::words::{count, decimal, shell_word, signed};
use crate::games::definition::HeatMaps;
use crate::games::registry;
use crate::play::arena::FaultWatch;
use crate::tuning::run::RunData;
use crate::weights::{Parameter, all_values};

const MOST_FAULTS: usize = 20;

/// The sizes of the template's small pictures.
const TRACK_WIDTH: f64 = 130.0;
const PATH_SIZE: (f64, f64) = (80.0, 18.0);

#[derive(Template)]
#[template(path = "section.html", blocks = ["findings", "details"])]
pub(super) struct Section<'a> {
    lang: Language,
    label: &'a str,
    data: &'a RunData,
    weights: Vec<TunedWeight<'a>>,
    /// Lines such as `pawn = 100`.
    frozen: Vec<String>,
    heat_maps: Option<HeatMaps>,
    boards: Vec<Board>,
    faults: FaultWatch,
    config: String,
}

struct TunedWeight<'a> {
    name: &'a str,
    before: String,
    after: String,
    change: String,
    range: String,
    is_at_edge: bool,
    /// Where the start and the tuned value lie on the track.
    marks: [f64; 2],
    /// The points of an SVG polyline.
    path: String,
}

impl<'a> Section<'a> {
    pub fn new(run @ Run { label, data, .. }: &'a Run, lang: Language) -> Result<Self> {
        let answer = data.answer();
        let values = all_values(&data.parameters, &answer);
        let weight = |(index, parameter): (usize, &'a Parameter)| {
            let (Parameter { start, min, max, .. }, value) = (parameter, answer[index]);
            let share = |at: f64| ((at - min) / (max - min).max(f64::MIN_POSITIVE)).clamp(0.0, 1.0);
            TunedWeight {
                name: &parameter.name,
                before: decimal(*start, 9),
                after: decimal(value, 9),
                change: signed(value - start, 9),
                range: lang.range(decimal(*min, 9), decimal(*max, 9)),
                is_at_edge: value != *start && !(0.02..=0.98).contains(&share(value)),
                marks: [*start, value].map(|at| (share(at) * TRACK_WIDTH).round()),
                path: sparkline(&pictures::path(run, index, *start, 26)),
            }
        };
        let frozen = data.parameters.iter().filter(|p| p.frozen && !p.is_mirror_image());
        let mut faults = FaultWatch::default();
        data.faults.iter().for_each(|it| *faults.counts.entry(it.report.kind).or_default() += 1);
        Ok(Self {
            lang,
            label,
            data,
            weights: pictures::tuned(data).into_iter().enumerate().map(weight).collect(),
            frozen: frozen.map(|p| format!("{} = {}", p.name, decimal(p.start, 9))).collect(),
            heat_maps: (registry::definition(&data.game).heat_maps)(&data.parameters, &values),
            boards: boards(&data.parameters, &values, lang),
            faults,
            config: read_text(&data.folder.join("config.toml"))?,
        })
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
