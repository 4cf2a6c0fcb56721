//! Charts, drawn by plotters as SVG and converted to PNG and PDF. They repeat byte for byte, and
//! need system fonts only for scripts that the built-in one lacks.

mod axis;
mod convert;
mod fonts;
mod layout;
mod legend;
mod look;
mod panel;
mod plot;
mod text;
mod theme;
mod view;

use std::path::Path;

pub use look::{Abscissa, Look};
use plotters::coord::Shift;
use plotters::prelude::{DrawingArea, DrawingAreaErrorKind, SVGBackend};

use self::axis::Bounds;
use self::fonts::Fonts;
use self::theme::Theme;
use super::language::Language;
use crate::base::error::{Error, Result};
use crate::base::files::write_atomically;
use crate::base::progress::warn;

/// plotters rounds every length to a whole unit, so curves are smooth only if a unit is small.
/// All lengths, including the widths of lines and the radii of marks, are in these units.
const PIXEL: i32 = 10;

/// Every picture's file holds this text, so that `plot` can tell its own files from a user's.
pub const SIGNATURE: &str = "Drawn by evoply";

type Area<'a, Coordinates = Shift> = DrawingArea<SVGBackend<'a>, Coordinates>;

/// A measurement. Points that are not finite are left out.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Point {
    pub x: f64,
    pub y: f64,
    pub interval: Option<(f64, f64)>,
}

impl Point {
    pub fn new(x: f64, y: f64) -> Self {
        Self { x, y, interval: None }
    }

    pub fn within(self, low: f64, high: f64) -> Self {
        Self { interval: Some((low, high)), ..self }
    }

    fn is_finite(&self) -> bool {
        self.x.is_finite() && self.y.is_finite()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Style {
    /// A line through measurements, with their intervals as a band.
    Line,
    /// The same for a fitted curve, whose points are no measurements and so get no marks.
    Estimate,
    /// A thin line, as one of a crowd.
    Faint,
    /// Dots, with their intervals as error bars.
    Points,
    /// Small, pale dots: the measurements behind an estimate.
    Samples,
    /// A hollow mark with an error bar. It stands a little to the right of its place, clear of the curve.
    Verdict,
}

/// Points that belong together. Series with one label share a colour and a legend entry.
#[derive(Clone, Debug)]
pub struct Series {
    label: String,
    points: Vec<Point>,
    style: Style,
    /// What the style means, if the legend is to say so.
    meaning: String,
}

impl Series {
    pub fn new(style: Style, label: impl Into<String>, points: Vec<Point>) -> Self {
        Self { label: label.into(), points, style, meaning: String::new() }
    }

    pub fn line(label: impl Into<String>, points: Vec<Point>) -> Self {
        Self::new(Style::Line, label, points)
    }

    pub fn faint(label: impl Into<String>, points: Vec<Point>) -> Self {
        Self::new(Style::Faint, label, points)
    }

    pub fn points(label: impl Into<String>, points: Vec<Point>) -> Self {
        Self::new(Style::Points, label, points)
    }

    pub fn explained(self, meaning: String) -> Self {
        Self { meaning, ..self }
    }

    fn has_band(&self) -> bool {
        let has_intervals = self.points.iter().filter(|point| point.interval.is_some()).count() > 1;
        has_intervals && matches!(self.style, Style::Line | Style::Estimate)
    }
}

/// One pair of axes and what is drawn on them.
#[derive(Clone, Debug, Default)]
pub struct Panel {
    pub title: String,
    pub x_label: String,
    pub y_label: String,
    pub series: Vec<Series>,
    /// Labelled vertical lines, such as the ladder's steps.
    pub steps: Vec<(f64, String)>,
    /// A horizontal line to compare with, such as 0 Elo.
    pub baseline: Option<f64>,
    /// Names for x = 0, 1, 2 and so on. With these, the series stand side by side at each.
    pub categories: Vec<String>,
    /// Names for y = 0, 1, 2 and so on. With these, the points' intervals run along x.
    pub rows: Vec<String>,
    /// The values of a heat map, each with its category and its row.
    pub cells: Vec<([usize; 2], f64)>,
    /// Takes a row to itself.
    pub wide: bool,
    /// Whether its values are a lead in Elo, which can also be shown as a win rate.
    pub shows_elo: bool,
    /// The ends of the x axis and of the y axis, where the user chose them.
    pub bounds: [Bounds; 2],
}

impl Panel {
    pub fn new(
        x_label: impl Into<String>,
        y_label: impl Into<String>,
        series: Vec<Series>,
    ) -> Self {
        Self { x_label: x_label.into(), y_label: y_label.into(), series, ..Self::default() }
    }

    pub fn wide(x_label: impl Into<String>, y_label: impl Into<String>, all: Vec<Series>) -> Self {
        Self { wide: true, ..Self::new(x_label, y_label, all) }
    }

    /// Another panel with the same x axis.
    pub fn with(&self, y_label: impl Into<String>, series: Vec<Series>) -> Self {
        Self { y_label: y_label.into(), series, ..self.clone() }
    }

    pub fn over_zero(self) -> Self {
        Self { baseline: Some(0.0), ..self }
    }

    /// Its y values are a lead in Elo.
    pub fn of_elo(self) -> Self {
        Self { y_label: "Elo".into(), shows_elo: true, ..self.over_zero() }
    }

    /// Where a point's interval begins and ends.
    fn ends(&self, point: &Point) -> Option<[(f64, f64); 2]> {
        let spot = |end| if self.rows.is_empty() { (point.x, end) } else { (end, point.y) };
        point.interval.map(|(low, high)| [spot(low), spot(high)])
    }
}

/// A titled grid of panels with one legend.
#[derive(Clone, Debug)]
pub struct Chart {
    title: String,
    /// A sentence under the title that says how to read the chart.
    note: String,
    panels: Vec<Panel>,
}

impl Chart {
    pub fn new(title: impl Into<String>, note: impl Into<String>, panels: Vec<Panel>) -> Self {
        Self { title: title.into(), note: note.into(), panels }
    }

    /// Two SVG elements, of which a page's style shows the second on a phone and else the first.
    pub fn for_page(&self, lang: Language) -> Result<String> {
        let (fonts, look) = (Fonts::new(None)?, Look::speaking(lang));
        let theme = Theme::of(self, &look, &fonts);
        let svg = |width| layout::svg(self, &theme, width).map(|(svg, _)| svg);
        Ok(svg(layout::USUAL_WIDTH)? + &svg(layout::PHONE_WIDTH)?)
    }

    /// The name and the content of each file that `look` asks for.
    pub fn files(&self, name: &str, look: &Look) -> Result<Vec<(String, Vec<u8>)>> {
        let (chart, fonts) = (look.applied_to(self), Fonts::new(look.font.as_deref())?);
        // Split panels share a theme, so that a colour means the same in all of them.
        let (theme, mut files) = (Theme::of(&chart, look, &fonts), Vec::new());
        let is_split = look.split && chart.panels.len() > 1;
        let parts = match is_split {
            true => chart.panels.chunks(1).collect(),
            false => vec![&chart.panels[..]],
        };
        for (number, panels) in (1..).zip(parts) {
            let name = if is_split { format!("{name}-{number}") } else { name.into() };
            let part = Self::new(&chart.title, &chart.note, panels.into());
            let (svg, points) =
                layout::svg(&part, &theme, layout::USUAL_WIDTH).map_err(|error| error.at(&name))?;
            if points < look.least_points() {
                warn(format!(
                    "{name}: its text was cut to {points} points; give a larger --size, shorter --labels, or --split"
                ));
            }
            for &format in look.formats() {
                let (extension, bytes) = convert::file(&svg, format, look, &fonts)?;
                files.push((format!("{name}.{extension}"), bytes));
            }
        }
        Ok(files)
    }

    /// Writes into a folder of evoply's own, where nothing of a user's can be in the way.
    pub fn write(&self, folder: &Path, name: &str, look: &Look) -> Result<()> {
        let files = self.files(name, look)?;
        files.iter().try_for_each(|(name, bytes)| write_atomically(&folder.join(name), bytes))
    }
}

impl From<DrawingAreaErrorKind<std::io::Error>> for Error {
    fn from(cause: DrawingAreaErrorKind<std::io::Error>) -> Self {
        cannot_draw(cause)
    }
}

fn cannot_draw(cause: impl std::fmt::Display) -> Error {
    Error::failed(format!("cannot draw a chart: {cause}"))
}

#[cfg(test)]
mod tests;
