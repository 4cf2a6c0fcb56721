//! What lies between a panel's axes: its guide lines, and its series or its heat map.

use plotters::coord::types::RangedCoordf64;
use plotters::prelude::*;
use plotters::style::text_anchor::HPos;

use super::axis::Axis;
use super::text::{LINE, Pen};
use super::theme::Theme;
use super::{Area, PIXEL, Panel, Point, Series, Style};
use crate::base::error::Result;

type Spot = (f64, f64);

/// How far to the right of its place the verdict of the series with this number stands.
pub fn verdict_offset(place: usize) -> i32 {
    (9 + 7 * place as i32) * PIXEL
}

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
        let mut banded = self.panel.series.iter().filter(|series| series.has_band());
        // Where two grey bands or many coloured ones overlap, they merge. Error bars do not.
        let has_bars = banded.clone().count() > if self.theme.look.is_print() { 1 } else { 4 };
        banded.try_for_each(|series| if has_bars { Ok(()) } else { self.band(series) })?;
        self.panel.series.iter().try_for_each(|series| self.series(series, has_bars))
    }

    fn width(&self) -> i32 {
        self.area.dim_in_pixel().0 as i32
    }

    fn shows(&self, (x, y): Spot) -> bool {
        self.x.shows(x) && self.y.shows(y)
    }

    /// The path with a corner wherever it crosses the line of an edge, so that it can be cut there.
    fn with_crossings(&self, path: impl Iterator<Item = Spot>) -> Vec<Spot> {
        let mut corners = Vec::<Spot>::new();
        // An open interval ends at infinity, with which nothing can be computed.
        for to in path.map(|(x, y)| (x, y.clamp(-1e16, 1e16))) {
            let from = *corners.last().unwrap_or(&to);
            let shares = |Axis { range, .. }: &Axis, from: f64, to: f64| {
                [range.start, range.end].map(|edge| (edge - from) / (to - from))
            };
            let mut shares =
                [shares(&self.x, from.0, to.0), shares(&self.y, from.1, to.1)].concat();
            shares.retain(|&share| 0.0 < share && share < 1.0);
            shares.sort_by(f64::total_cmp);
            let spot = |share: f64| (between(from.0, to.0, share), between(from.1, to.1, share));
            corners.extend(shares.into_iter().map(spot).chain([to]));
        }
        corners
    }

    fn held(&self, (x, y): Spot) -> Spot {
        (self.x.held(x), self.y.held(y))
    }

    fn rule(&self, ends: [Spot; 2], style: ShapeStyle) -> Result<()> {
        Ok(self.area.draw(&PathElement::new(ends.map(|end| self.held(end)), style))?)
    }

    fn guides(&self) -> Result<()> {
        let (small, steps) = (self.theme.small(), &self.panel.steps);
        if let Some(y) = self.panel.baseline.filter(|&y| self.y.shows(y)) {
            self.rule([(f64::MIN, y), (f64::MAX, y)], small.colour.mix(0.6).stroke_width(8))?;
        }
        let across = |x| self.area.map_coordinate(&self.held((x, 0.0))).0;
        for (index, (x, label)) in steps.iter().enumerate() {
            if self.x.shows(*x) {
                self.rule([(*x, f64::MIN), (*x, f64::MAX)], small.colour.mix(0.4).stroke_width(8))?;
            }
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
        let number = |cell: &(_, f64)| format!("{:.1}", cell.1).replace('-', "−");
        let numbers = Vec::from_iter(self.panel.cells.iter().map(number));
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
        let outline =
            Vec::from_iter(self.with_crossings(outline).into_iter().map(|spot| self.held(spot)));
        let is_pale = self.theme.labels.len() > 3;
        let colour = self.theme.colour(&series.label).mix(if is_pale { 0.09 } else { 0.15 });
        if outline.len() > 2 {
            self.area.draw(&Polygon::new(outline, colour))?;
        }
        Ok(())
    }

    fn series(&self, series @ Series { label, style, .. }: &Series, has_bars: bool) -> Result<()> {
        let (theme, points) = (self.theme, self.visible(series));
        if points.len() == 1 || !matches!(style, Style::Line | Style::Estimate | Style::Faint) {
            let style = if *style == Style::Line { Style::Points } else { *style };
            return points.iter().try_for_each(|point| self.point(point, style, label, true));
        }
        let path = self.with_crossings(points.iter().map(|point| (point.x, point.y)));
        for piece in path.split(|&spot| !self.shows(spot)).filter(|piece| piece.len() > 1) {
            let faint = theme.colour(label).mix(0.3).stroke_width(PIXEL as u32);
            match style {
                Style::Faint => self.area.draw(&PathElement::new(piece, faint))?,
                _ => theme.curve(self.area, label, piece.into())?,
            }
        }
        let is_sparse = self.width() >= 180 * PIXEL && (3..=24).contains(&points.len());
        let marked = match style {
            Style::Faint => Vec::new(),
            _ if has_bars || theme.look.is_print() && theme.labels.len() > 1 => {
                self.staggered(&points, label)
            }
            Style::Line if is_sparse => points,
            _ => Vec::new(),
        };
        marked.iter().try_for_each(|point| self.point(point, Style::Line, label, has_bars))
    }

    /// A mark, and its error bar. An end of the bar without a cap lies beyond the plot.
    fn point(&self, point: &Point, style: Style, label: &str, has_bar: bool) -> Result<()> {
        let (colour, is_upright) = (self.theme.colour(label), self.panel.rows.is_empty());
        let is_in_view = self.x.shows(point.x) || !is_upright;
        if let Some(ends) = self.panel.ends(point).filter(|_| has_bar && is_in_view) {
            let pen = colour.stroke_width(if style == Style::Line { 6 } else { 12 });
            self.rule(ends, pen)?;
            let (x, y) = if is_upright { (2 * PIXEL, 0) } else { (0, 2 * PIXEL) };
            for end in ends.into_iter().filter(|&end| self.shows(end)) {
                self.area
                    .draw(&(EmptyElement::at(end) + PathElement::new([(-x, -y), (x, y)], pen)))?;
            }
        }
        if self.shows((point.x, point.y)) {
            self.theme.mark(self.area, (point.x, point.y), style, label, colour)?;
        }
        Ok(())
    }

    /// A few places on a line, for its error bars and its marks in print. The lines take
    /// turns along the axis, so that no two marks or error bars fall on each other.
    fn staggered(&self, points: &[Point], label: &str) -> Vec<Point> {
        let lines = self.theme.labels.len().max(1) as i32;
        let places = (self.width() / (14 * PIXEL)).min(20);
        let turns = (places / lines.max(3)).max(1);
        let at = |turn: i32| {
            let slot = f64::from(turn * lines + self.theme.place(label) as i32) + 0.5;
            // A line that ends early still gets all of its marks.
            let (first, last) = (self.x.held(points.first()?.x), self.x.held(points.last()?.x));
            let x = between(first, last, slot / f64::from(turns * lines));
            let next = points.partition_point(|point| point.x < x);
            let (from, to) = (points.get(next.checked_sub(1)?)?, points.get(next)?);
            let mix = |a: f64, b: f64| {
                between(a.clamp(-1e16, 1e16), b.clamp(-1e16, 1e16), (x - from.x) / (to.x - from.x))
            };
            let ends = from.interval.zip(to.interval).map(|(a, b)| (mix(a.0, b.0), mix(a.1, b.1)));
            Some(Point { x, y: mix(from.y, to.y), interval: ends })
        };
        (0..turns).filter_map(at).collect()
    }

    /// The finite points, thinned evenly to as many as the width can show. Both ends stay.
    fn visible(&self, series: &Series) -> Vec<Point> {
        let (place, count) =
            (self.theme.place(&series.label), self.theme.labels.len().max(1) as f64);
        let shift = match series.style {
            Style::Verdict => {
                self.x.span() * f64::from(verdict_offset(place)) / f64::from(self.width())
            }
            _ if self.panel.categories.is_empty() => 0.0,
            // At a category, the series stand side by side.
            _ => (place as f64 - (count - 1.0) / 2.0) * (0.7 / count).min(0.16),
        };
        // A verdict stays within an axis that the user ends at its place.
        let shifted = |x: f64| if self.x.shows(x) { self.x.held(x + shift) } else { x };
        let finite = series.points.iter().filter(|point| point.is_finite());
        let points = Vec::from_iter(finite.map(|point| Point { x: shifted(point.x), ..*point }));
        let spacing = if series.style == Style::Faint { 24 * PIXEL } else { PIXEL };
        let most = (self.width() / spacing).max(12) as usize;
        let is_zoomed = self.panel.bounds[0] != [None; 2];
        if points.len() <= most || series.style == Style::Points || is_zoomed {
            return points;
        }
        (0..most).map(|index| points[index * (points.len() - 1) / (most - 1)]).collect()
    }
}

fn between(from: f64, to: f64, share: f64) -> f64 {
    from + share * (to - from)
}
