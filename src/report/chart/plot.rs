//! What lies between a panel's axes: its guide lines, and its series or its heat map.

use plotters::coord::types::RangedCoordf64;
use plotters::prelude::*;
use plotters::style::text_anchor::HPos;

use super::axis::Axis;
use super::text::{LINE, Pen};
use super::theme::Theme;
use super::{Area, PIXEL, Panel, Point, Series, Style};
use crate::base::error::Result;
use crate::base::words::decimal;

pub struct Plot<'a, 'b> {
    pub area: &'a Area<'b, Cartesian2d<RangedCoordf64, RangedCoordf64>>,
    pub x: Axis,
    pub y: Axis,
    pub panel: &'a Panel,
    pub theme: &'a Theme<'a>,
}

impl Plot<'_, '_> {
    pub fn draw(&self) -> Result<()> {
        self.guides()?;
        self.cells()?;
        // Bands go first, so that none dims another series' line.
        let mut lines = self.panel.series.iter().filter(|series| series.style == Style::Line);
        lines.try_for_each(|series| self.band(series))?;
        self.panel.series.iter().try_for_each(|series| self.series(series))
    }

    fn held(&self, (x, y): (f64, f64)) -> (f64, f64) {
        (self.x.held(x), self.y.held(y))
    }

    fn rule(&self, ends: [(f64, f64); 2], style: ShapeStyle) -> Result<()> {
        Ok(self.area.draw(&PathElement::new(ends.map(|end| self.held(end)), style))?)
    }

    fn guides(&self) -> Result<()> {
        let (small, steps) = (self.theme.small(), &self.panel.steps);
        if let Some(y) = self.panel.baseline {
            self.rule([(f64::MIN, y), (f64::MAX, y)], small.colour.mix(0.6).stroke_width(8))?;
        }
        let across = |x| self.area.map_coordinate(&self.held((x, 0.0))).0;
        for (index, (x, label)) in steps.iter().enumerate() {
            self.rule([(*x, f64::MIN), (*x, f64::MAX)], small.colour.mix(0.4).stroke_width(8))?;
            let next = steps.get(index + 1).map_or(f64::MAX, |step| step.0);
            let room = across(next) - across(*x) - 5 * PIXEL;
            // Where the whole label has no room, its last word tells the steps apart.
            let forms = [label.as_str(), label.rsplit(' ').next().unwrap_or_default()];
            if let Some(label) = forms.into_iter().find(|text| small.width(text) < room) {
                let text =
                    Text::new(label.to_owned(), (3 * PIXEL, -LINE / 2), small.anchored(HPos::Left));
                self.area.draw(&(EmptyElement::at(self.held((*x, f64::MAX))) + text))?;
            }
        }
        Ok(())
    }

    fn cells(&self) -> Result<()> {
        let ((width, height), small) = (self.area.dim_in_pixel(), self.theme.small());
        let numbers = Vec::from_iter(self.panel.cells.iter().map(|cell| decimal(cell.1, 1)));
        let pen = small.shrunk(small.widest(&numbers), self.x.pitch(width as i32) - 2 * PIXEL);
        let pen = pen.shrunk(pen.size, self.y.pitch(height as i32));
        for (&(place, value), number) in self.panel.cells.iter().zip(numbers) {
            let ([x, y], (shade, colour)) = (place.map(|it| it as f64), self.theme.shade(value));
            let corners = [(x - 0.5, y + 0.5), (x + 0.5, y - 0.5)];
            self.area.draw(&Rectangle::new(corners, shade.filled()))?;
            self.area.draw(&Text::new(
                number,
                (x, y),
                Pen { colour, ..pen }.anchored(HPos::Center),
            ))?;
        }
        Ok(())
    }

    fn band(&self, series: &Series) -> Result<()> {
        let points = self.visible(series);
        let ends = points.iter().filter_map(|point| self.panel.ends(point));
        let outline = ends.clone().map(|[_, high]| high).chain(ends.rev().map(|[low, _]| low));
        let outline = Vec::from_iter(outline.map(|spot| self.held(spot)));
        let is_pale = self.theme.labels.len() > 3 || self.theme.look.is_print();
        let colour = self.theme.colour(&series.label).mix(if is_pale { 0.09 } else { 0.15 });
        if outline.len() > 2 {
            self.area.draw(&Polygon::new(outline, colour))?;
        }
        Ok(())
    }

    fn series(&self, series: &Series) -> Result<()> {
        let (theme, label, points) = (self.theme, &series.label, self.visible(series));
        let path = Vec::from_iter(points.iter().map(|point| self.held((point.x, point.y))));
        match series.style {
            Style::Faint => {
                let style = theme.colour(label).mix(0.3).stroke_width(PIXEL as u32);
                return Ok(self.area.draw(&PathElement::new(path, style))?);
            }
            Style::Line => theme.curve(self.area, label, path.clone())?,
            Style::Points => {}
        }
        if series.style == Style::Points || points.len() == 1 {
            let mut bars = points.iter().filter_map(|point| self.panel.ends(point));
            bars.try_for_each(|ends| self.rule(ends, theme.colour(label).stroke_width(15)))?;
            return path.iter().try_for_each(|&spot| theme.mark(self.area, label, spot, 35));
        }
        // In print the marks tell lines apart, so a long line still gets a few.
        let stride = if theme.look.is_print() { points.len().div_ceil(10).max(1) } else { 1 };
        let is_wide = self.area.dim_in_pixel().0 as i32 >= 180 * PIXEL;
        let has_marks = is_wide && (3..=24).contains(&(points.len() / stride));
        let mut marked = path.iter().step_by(stride).filter(|_| has_marks);
        marked.try_for_each(|&spot| theme.mark(self.area, label, spot, 25))
    }

    /// The finite points, thinned evenly to as many as the width can show. Both ends stay.
    fn visible(&self, series: &Series) -> Vec<Point> {
        // At a category, the series stand side by side.
        let count = self.theme.labels.len().max(1) as f64;
        let pitch = if self.panel.categories.is_empty() { 0.0 } else { (0.7 / count).min(0.16) };
        let shift = (self.theme.place(&series.label) as f64 - (count - 1.0) / 2.0) * pitch;
        let finite = series.points.iter().filter(|point| point.is_finite());
        let points = Vec::from_iter(finite.map(|point| Point { x: point.x + shift, ..*point }));
        let spacing = if series.style == Style::Faint { 24 * PIXEL } else { PIXEL };
        let most = (self.area.dim_in_pixel().0 as i32 / spacing).max(12) as usize;
        if points.len() <= most || series.style == Style::Points {
            return points;
        }
        (0..most).map(|index| points[index * (points.len() - 1) / (most - 1)]).collect()
    }
}
