//! Charts, drawn by plotters as SVG and converted to PNG and PDF. They repeat byte for byte, and
//! need system fonts only for scripts that the built-in one lacks.

mod axis;
mod convert;
mod fonts;
mod layout;
mod look;
mod panel;
mod plot;
mod text;
mod theme;

use std::path::Path;

pub use look::{Abscissa, Look};
use plotters::coord::Shift;
use plotters::prelude::{DrawingArea, DrawingAreaErrorKind, SVGBackend};

use self::fonts::Fonts;
use self::look::Format;
use super::language::Language;
use crate::base::error::{Error, Result};
use crate::base::files::write_atomically;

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
enum Style {
    Line,
    Faint,
    Points,
}

/// Points that belong together. Series with one label share a colour and a legend entry.
#[derive(Clone, Debug)]
pub struct Series {
    label: String,
    points: Vec<Point>,
    style: Style,
}

impl Series {
    /// A line, with its intervals as a band.
    pub fn line(label: impl Into<String>, points: Vec<Point>) -> Self {
        Self { label: label.into(), points, style: Style::Line }
    }

    /// A thin line, as one of a crowd.
    pub fn faint(label: impl Into<String>, points: Vec<Point>) -> Self {
        Self { label: label.into(), points, style: Style::Faint }
    }

    /// Dots, with their intervals as error bars.
    pub fn points(label: impl Into<String>, points: Vec<Point>) -> Self {
        Self { label: label.into(), points, style: Style::Points }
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
        let svg = |width| layout::svg(&look.reworded(self), &look, &fonts, width);
        Ok(svg(layout::USUAL_WIDTH)? + &svg(layout::PHONE_WIDTH)?)
    }

    /// The name and the content of a file for each format of `look`.
    pub fn files(&self, name: &str, look: &Look) -> Result<Vec<(String, Vec<u8>)>> {
        let fonts = Fonts::new(look.font.as_deref())?;
        let svg = layout::svg(&look.reworded(self), look, &fonts, layout::USUAL_WIDTH)
            .map_err(|error| error.at(name))?;
        let signed = |svg: &str| svg.replacen('>', &format!("><!-- {SIGNATURE} -->"), 1).into();
        let file = |format: &Format| {
            let (extension, bytes) = match format {
                Format::Png => ("png", convert::png(&fonts.typeset(&svg)?, look.dpi())?),
                Format::Pdf => ("pdf", convert::pdf(&fonts.typeset(&svg)?)?),
                // A reader may lack the user's font, so its text is written as outlines.
                Format::Svg if look.font.is_some() => {
                    ("svg", signed(&fonts.typeset(&svg)?.to_string(&Default::default())))
                }
                Format::Svg => ("svg", signed(&svg)),
            };
            Ok((format!("{name}.{extension}"), bytes))
        };
        look.formats().iter().map(file).collect()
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
