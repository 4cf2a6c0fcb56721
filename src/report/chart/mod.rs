//! Charts as SVG, PNG and PDF. They repeat byte for byte, and need system fonts only for scripts
//! that the built-in one lacks.

mod axes;
mod fonts;
mod layout;
mod look;
mod pdf;
mod raster;
mod scene;
mod svg;
mod text;

use std::path::{Path, PathBuf};

pub use look::Look;

use self::look::Format;
use self::scene::Scene;
use crate::base::error::{Error, Result};
use crate::base::files::write_atomically;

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
    /// With these names for y = 0, 1, 2 and so on, it is a heat map of `cells`.
    pub rows: Vec<String>,
    /// Each with its category and its row.
    pub cells: Vec<([usize; 2], f64)>,
    /// Takes a row to itself.
    pub wide: bool,
}

impl Panel {
    pub fn new(x_label: &str, y_label: &str, series: Vec<Series>) -> Self {
        Self { x_label: x_label.into(), y_label: y_label.into(), series, ..Self::default() }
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

    pub fn svg(&self, look: &Look) -> Result<String> {
        Ok(svg::write(&self.scene(look)?))
    }

    /// Writes `NAME.png` and `NAME.svg`, or the formats of `look`, and returns their paths.
    pub fn write(&self, folder: &Path, name: &str, look: &Look) -> Result<Vec<PathBuf>> {
        let scene = self.scene(look)?;
        let write = |format: &Format| {
            let (extension, bytes) = match format {
                Format::Png => ("png", raster::write(&scene, look.dpi())?),
                Format::Svg => ("svg", svg::write(&scene).into_bytes()),
                Format::Pdf => ("pdf", pdf::write(&scene)?),
            };
            let path = folder.join(format!("{name}.{extension}"));
            write_atomically(&path, &bytes).map(|()| path)
        };
        look.formats().iter().map(write).collect()
    }

    fn scene(&self, look: &Look) -> Result<Scene> {
        layout::scene(&look.reworded(self), look)
    }
}

fn cannot_draw(cause: impl std::fmt::Display) -> Error {
    Error::failed(format!("cannot draw a chart: {cause}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn labels_stay_text_and_odd_numbers_are_survived() {
        let odd = [0.0, -1e300, 1e300, 5e-324, f64::NAN, f64::INFINITY];
        for (index, &a) in odd.iter().enumerate() {
            let points = odd[index..].iter().map(|&b| Point::new(a, b).within(b, a)).collect();
            let panel = Panel::new("x", "y", vec![Series::line("<b>车\u{1}", points)]);

            let chart = Chart::new("t", "", vec![panel, Panel::default()]);
            let svg = chart.svg(&Look::default()).unwrap();
            let scene = chart.scene(&Look::default()).unwrap();
            assert!(pdf::write(&scene).is_ok() && raster::write(&scene, 20.0).is_ok());
            assert!(
                svg.contains("&#60;b&#62;车") && !svg.contains('\u{1}') && !svg.contains("NaN")
            );
        }
    }
}
