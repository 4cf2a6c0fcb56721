//! What a user can choose of a picture.

use super::axis::Bounds;
use super::{Chart, Panel};
use crate::report::language::Language;
use crate::stats::expected_score;

/// Lengths are in CSS pixels, of which an inch has so many.
pub const INCH: f64 = 96.0;
pub const POINT: f64 = INCH / 72.0;
/// The size of the ticks' labels in points, unless a picture is zoomed.
pub const USUAL_POINTS: f64 = 8.25;
/// The smallest text that journals commonly accept.
const JOURNAL_POINTS: f64 = 6.0;

/// What runs along a picture's x axis.
#[derive(Clone, Copy, Default, clap::ValueEnum)]
pub enum Abscissa {
    #[default]
    Games,
    #[value(alias = "generations")]
    Generation,
    /// CPU seconds of tuning
    #[value(alias = "cpu-time", alias = "cpu_time", alias = "cpu_seconds", alias = "time")]
    Cpu,
}

impl Abscissa {
    pub fn of(self, games: u64, generation: u64, cpu_seconds: f64) -> f64 {
        [games as f64, generation as f64, cpu_seconds][self as usize]
    }

    pub fn label(self, lang: Language) -> String {
        [lang.tuning_games(), lang.generation(), lang.cpu_seconds()][self as usize].clone()
    }
}

/// How a lead in strength is shown.
#[derive(Clone, Copy, Default, PartialEq, clap::ValueEnum)]
pub enum Strength {
    #[default]
    Elo,
    /// The percentage of games won, with a draw as half a win
    #[value(alias = "win_rate", alias = "winrate", alias = "score")]
    WinRate,
}

impl Strength {
    pub fn label(self, lang: Language) -> String {
        if self == Self::Elo { "Elo".into() } else { lang.win_rate() }
    }
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Format {
    Png,
    Svg,
    Pdf,
}

#[derive(Clone, Copy, Default, PartialEq, clap::ValueEnum)]
enum Medium {
    /// Colours, with a title and a caption
    #[default]
    Screen,
    /// Greyscale, with dashes and marks, and without captions
    #[value(alias = "greyscale", alias = "grayscale", alias = "grey", alias = "gray")]
    Print,
}

#[derive(Clone, Default, clap::Args)]
#[command(next_help_heading = "Look")]
pub struct Look {
    /// What runs along the x axis
    #[arg(long, value_enum, default_value_t, ignore_case = true, alias = "by")]
    pub x: Abscissa,
    /// How strength is shown
    #[arg(long, value_enum, default_value_t, ignore_case = true)]
    pub y: Strength,
    /// The ends of the x axis; one may be left out, as in `0,`
    #[arg(long, value_name = "LOW,HIGH", value_parser = bounds, allow_hyphen_values = true, alias = "xlim")]
    x_range: Option<Bounds>,
    /// The same for the y axis of strength, or else of the first panel and those like it
    #[arg(long, value_name = "LOW,HIGH", value_parser = bounds, allow_hyphen_values = true, alias = "ylim")]
    y_range: Option<Bounds>,
    /// Write each panel to a file of its own: NAME-1, NAME-2 and so on
    #[arg(long)]
    pub(super) split: bool,
    /// [default: png,svg]
    #[arg(long, value_name = "A,B", value_delimiter = ',', ignore_case = true)]
    format: Vec<Format>,
    #[arg(long, value_enum, default_value_t, ignore_case = true)]
    style: Medium,
    /// Width and height, as in 3.5x2.5in, 9x6cm or 800x600px
    #[arg(long, value_name = "WxH", value_parser = size)]
    pub(super) size: Option<[f64; 2]>,
    /// A PNG's dots an inch [default: 192]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(20..=2400))]
    dpi: Option<u16>,
    /// A font file, or the name of an installed family
    #[arg(long, value_name = "FILE|NAME")]
    pub(super) font: Option<String>,
    /// Of the axes' labels; lines and marks grow with it [default: 8.25, or less to fit]
    #[arg(long, value_name = "POINTS", value_parser = points)]
    pub(super) font_size: Option<f64>,
    #[arg(long, value_name = "TEXT")]
    title: Option<String>,
    #[arg(long, value_name = "TEXT", alias = "xlabel")]
    x_label: Option<String>,
    /// For the first panel
    #[arg(long, value_name = "TEXT", alias = "ylabel")]
    y_label: Option<String>,
    /// New names for the runs or set-ups, in their order
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    pub labels: Vec<String>,
    /// The language of evoply's own words
    #[arg(long, value_enum, default_value_t, ignore_case = true, alias = "language")]
    pub lang: Language,
}

impl Look {
    pub fn speaking(lang: Language) -> Self {
        Self { lang, ..Self::default() }
    }

    pub(super) fn formats(&self) -> &[Format] {
        if self.format.is_empty() { &[Format::Png, Format::Svg] } else { &self.format }
    }

    pub(super) fn is_print(&self) -> bool {
        self.style == Medium::Print
    }

    pub(super) fn dpi(&self) -> f64 {
        self.dpi.map_or(2.0 * INCH, f64::from)
    }

    /// Text shrinks as far as this to give the plots more room, and further only if it must.
    pub(super) fn least_points(&self) -> f64 {
        self.font_size.unwrap_or(JOURNAL_POINTS)
    }

    pub(super) fn is_resized(&self) -> bool {
        self.size.is_some() || self.font_size.is_some()
    }

    /// How many small panels have room beside a title and a legend.
    pub fn room_for_panels(&self) -> usize {
        let room =
            |[width, height]: [f64; 2]| (width / 95.0).floor() * ((height - 60.0) / 65.0).floor();
        self.size.filter(|_| !self.split).map_or(usize::MAX, |size| room(size).max(1.0) as usize)
    }

    /// The chart with the user's words, units and ranges.
    pub(super) fn applied_to(&self, chart: &Chart) -> Chart {
        let mut chart = chart.clone();
        if self.is_print() {
            (chart.title, chart.note) = Default::default();
        }
        chart.title = self.title.clone().unwrap_or(chart.title);
        let main = chart.panels.iter().find(|panel| panel.shows_elo).or(chart.panels.first());
        let main_label = main.map(|panel| panel.y_label.clone());
        for (index, panel) in chart.panels.iter_mut().enumerate() {
            let y_range = self.y_range.filter(|_| main_label.as_ref() == Some(&panel.y_label));
            panel.bounds = [self.x_range, y_range].map(Option::unwrap_or_default);
            if panel.shows_elo && self.y == Strength::WinRate {
                show_win_rate(panel, self.lang);
            }
            if let Some(label) = self.x_label.as_ref().filter(|_| !panel.x_label.is_empty()) {
                panel.x_label = label.clone();
            }
            if let Some(label) = self.y_label.as_ref().filter(|_| index == 0) {
                panel.y_label = label.clone();
            }
        }
        chart
    }
}

fn show_win_rate(panel: &mut Panel, lang: Language) {
    let rate = |elo| 100.0 * expected_score(elo);
    for point in panel.series.iter_mut().flat_map(|series| &mut series.points) {
        point.y = rate(point.y);
        point.interval = point.interval.map(|(low, high)| (rate(low), rate(high)));
    }
    panel.cells.iter_mut().for_each(|cell| cell.1 = rate(cell.1));
    panel.baseline = panel.baseline.map(rate);
    if panel.rows.is_empty() {
        panel.y_label = lang.win_rate();
    }
}

fn bounds(text: &str) -> Result<Bounds, &'static str> {
    let text = text.replace('−', "-").replace('%', "");
    let end = |text: &str| match text.trim() {
        "" => Some(None),
        text => text.parse().ok().filter(|end: &f64| end.abs() < 1e15).map(Some),
    };
    let ends = [",", "，", ":", ".."].iter().find_map(|sign| text.split_once(sign));
    match ends.and_then(|(low, high)| end(low).zip(end(high))) {
        Some((Some(low), Some(high))) if low >= high => Err("give the lower end first"),
        Some(ends) => Ok(ends.into()),
        None => Err("give two numbers without commas inside them, as in 0,200, or one, as in `0,`"),
    }
}

fn points(text: &str) -> Result<f64, &'static str> {
    let points = text.trim_end_matches("pt").parse().ok();
    points.filter(|points| (3.0..=72.0).contains(points)).ok_or("give 3 to 72 points")
}

/// Without a unit, small numbers are inches and large ones pixels.
fn size(text: &str) -> Result<[f64; 2], &'static str> {
    const UNITS: [(&str, f64); 5] =
        [("in", INCH), ("cm", INCH / 2.54), ("mm", INCH / 25.4), ("pt", POINT), ("px", 1.0)];
    let text = text.trim().to_lowercase();
    let unit = UNITS.into_iter().find(|(name, _)| text.ends_with(name));
    let bare = unit.map_or(text.clone(), |(name, _)| text.replace(name, ""));
    let lengths = || {
        let (width, height) = bare.split_once(['x', '×', '*'])?;
        let lengths: [f64; 2] = [width.trim().parse().ok()?, height.trim().parse().ok()?];
        let unit = unit.map_or(if lengths[0] < 100.0 { INCH } else { 1.0 }, |unit| unit.1);
        Some(lengths.map(|length| length * unit))
    };
    let fits =
        |lengths: &[f64; 2]| lengths.iter().all(|length| (INCH..=100.0 * INCH).contains(length));
    lengths()
        .filter(fits)
        .ok_or("give a width and a height of 1 to 100 inches, as in 3.5x2.5in, 9x6cm or 800x600px")
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_range_has_one_end_or_two() {
        for text in ["-5,60.5", "−5 : 60.5%", "-5..60.5", "-5，60.5"] {
            assert_eq!(super::bounds(text), Ok([Some(-5.0), Some(60.5)]), "{text}");
        }
        assert_eq!(super::bounds(",3"), Ok([None, Some(3.0)]));
        let bad = ["4", "3,3", "5,1", "nan,1", "0,inf", "0,10,000"];
        assert!(bad.iter().all(|text| super::bounds(text).is_err()));
    }

    #[test]
    fn sizes_are_read_in_any_unit() {
        for text in ["4x3", "4in x 3in", "288×216PT", "384x288"] {
            assert_eq!(super::size(text), Ok([384.0, 288.0]), "{text}");
        }
        assert!(["4", "0x3", "nanx3", "4x3ft"].iter().all(|text| super::size(text).is_err()));
    }
}
