//! Drawing one panel: its axes, and its series or its heat map.

use std::f64::consts::TAU;
use std::ops::Range;

use super::scene::{Colour, Pen, Scene, Shape, Spot};
use super::text::{Align, Font, tick_label};
use super::{Chart, Panel, Point, Series, Style};
use crate::base::words::decimal;

pub const LINE: f64 = 17.0;
/// Mostly Okabe and Ito's colours, which colour-blind readers can tell apart.
const COLOURS: [u32; 10] = [
    0x0072b2, 0xd55e00, 0x009e73, 0xcc79a7, 0xe69f00, 0x56b4e9, 0x5b3c9e, 0x7a5230, 0x8a9a1a,
    0x333333,
];
const GREYS: [u32; 3] = [0x000000, 0x444444, 0x777777];
const DASHES: [&[f32]; 5] = [&[], &[6.0, 3.0], &[1.5, 2.5], &[6.0, 2.5, 1.5, 2.5], &[11.0, 3.0]];
/// The corners of each mark, and the share of a turn at which the first lies.
const MARKS: [(u8, f64); 4] = [(16, 0.0), (4, 0.125), (3, 0.75), (4, 0.0)];

/// How a chart's series are told apart, and its other colours.
pub struct Palette<'a> {
    pub labels: Vec<&'a str>,
    is_print: bool,
    /// The lowest and the highest value of all heat maps.
    shades: Range<f64>,
}

/// A panel's plotting area, and the values that it spans.
struct Frame {
    area: [f64; 4],
    xs: Range<f64>,
    ys: Range<f64>,
}

impl Frame {
    /// Values beyond the axes, such as an open interval's ends, are held at the edge.
    fn at(&self, x: f64, y: f64) -> Spot {
        let share = |value: f64, range: &Range<f64>| {
            ((value - range.start) / (range.end - range.start)).max(-1.0).clamp(0.0, 1.0)
        };
        let [left, top, right, bottom] = self.area;
        [left + (right - left) * share(x, &self.xs), bottom - (bottom - top) * share(y, &self.ys)]
    }
}

impl<'a> Palette<'a> {
    pub fn of(chart: &'a Chart, is_print: bool) -> Self {
        let mut labels = Vec::new();
        for Series { label, .. } in chart.panels.iter().flat_map(|panel| &panel.series) {
            labels.extend(Some(label.as_str()).filter(|it| !it.is_empty() && !labels.contains(it)));
        }
        let cells = chart.panels.iter().flat_map(|panel| &panel.cells);
        Self { labels, is_print, shades: extent(cells.map(|cell| cell.1), 0.01) }
    }

    fn either(&self, on_screen: u32, in_print: u32) -> Colour {
        Colour::hex(if self.is_print { in_print } else { on_screen })
    }

    pub fn heading(&self) -> Font {
        Font { size: 11.5, is_bold: true, colour: self.either(0x1c2430, 0) }
    }

    pub fn small(&self) -> Font {
        Font { size: 11.0, is_bold: false, colour: self.either(0x5d6876, 0) }
    }

    fn place(&self, label: &str) -> usize {
        self.labels.iter().position(|own| *own == label).unwrap_or_default()
    }

    fn colour(&self, label: &str) -> Colour {
        let place = self.place(label);
        self.either(COLOURS[place % COLOURS.len()], GREYS[place / 2 % GREYS.len()])
    }

    fn curve(&self, scene: &mut Scene, label: &str, path: Vec<Spot>) {
        let place = self.place(label) / if self.is_print { 1 } else { COLOURS.len() };
        let pen = Pen {
            width: if self.is_print { 1.2 } else { 1.5 },
            dashes: DASHES[place % DASHES.len()],
        };
        scene.shapes.push((Shape::Line(path, pen), self.colour(label)));
    }

    fn mark(&self, scene: &mut Scene, label: &str, [x, y]: Spot, radius: f64) {
        let (corners, turn) =
            MARKS[if self.is_print { self.place(label) % MARKS.len() } else { 0 }];
        let corner = |index: u8| {
            let (sin, cos) = libm::sincos(TAU * (turn + f64::from(index) / f64::from(corners)));
            let radius = radius * if corners < 5 { 1.25 } else { 1.0 };
            [x + radius * cos, y + radius * sin]
        };
        scene.area((0..corners).map(corner).collect(), self.colour(label));
    }

    /// A series as its legend shows it.
    pub fn sample(&self, scene: &mut Scene, label: &str, [x, y]: Spot) {
        self.curve(scene, label, vec![[x, y], [x + 24.0, y]]);
        self.mark(scene, label, [x + 12.0, y], 2.8);
    }

    pub fn panel(
        &self,
        scene: &mut Scene,
        panel: &Panel,
        [mut left, mut top, width, height]: [f64; 4],
    ) {
        let (small, right, mut bottom) = (self.small(), left + width - 14.0, top + height);
        let stands_upright = scene.width(&panel.y_label, small) < height - 44.0;
        for (text, font) in [
            (&*panel.title, self.heading()),
            (if stands_upright { "" } else { &panel.y_label }, small),
        ] {
            scene.write(text, font, [left, top + 6.0], Align::Flat(0.0), width - 10.0);
            top += if text.is_empty() { 0.0 } else { LINE };
        }
        let drawn: Vec<Vec<Point>> =
            panel.series.iter().map(|series| visible(series, width)).collect();
        let points = || drawn.iter().flatten();
        if points().next().is_none() && panel.cells.is_empty() {
            return scene.write(
                "nothing measured",
                small,
                [left, top + LINE / 2.0],
                Align::Flat(0.0),
                width,
            );
        }
        let (axis_top, label_left) =
            (top + if panel.steps.is_empty() { 6.0 } else { LINE }, left + 6.0);
        let ends = points().filter_map(|point| point.interval).flat_map(<[f64; 2]>::from);
        let ys = extent(points().map(|point| point.y).chain(ends).chain(panel.baseline), 0.08);
        let xs =
            extent(points().map(|point| point.x).chain(panel.steps.iter().map(|step| step.0)), 0.0);
        let ((xs, x_ticks), (ys, y_ticks)) =
            (ticks(&panel.categories, xs, width / 80.0), ticks(&panel.rows, ys, height / 44.0));
        let widest = |ticks: &[(f64, String)]| {
            ticks.iter().map(|tick| scene.width(&tick.1, small)).fold(0.0, f64::max)
        };
        let y_room = widest(&y_ticks).clamp(24.0, width / 3.0 + 24.0);
        left += y_room + 6.0 + if stands_upright && !panel.y_label.is_empty() { LINE } else { 0.0 };
        let is_crowded = !panel.categories.is_empty()
            && widest(&x_ticks) + 4.0 > (right - left) / x_ticks.len() as f64;
        let x_room = if is_crowded { widest(&x_ticks).min(height / 3.0) } else { small.size };
        scene.write(
            &panel.x_label,
            small,
            [(left + right) / 2.0, bottom - 6.0],
            Align::Flat(0.5),
            right - left,
        );
        bottom -= x_room + 7.0 + if panel.x_label.is_empty() { 0.0 } else { LINE };
        if stands_upright {
            scene.write(
                &panel.y_label,
                small,
                [label_left, (axis_top + bottom) / 2.0],
                Align::Upright(0.5),
                height,
            );
        }

        let (frame, rule) =
            (Frame { area: [left, axis_top, right, bottom], xs, ys }, self.either(0xc9ced6, 0));
        for (value, label) in &y_ticks {
            let y = frame.at(0.0, *value)[1];
            scene.line(vec![[left, y], [right, y]], self.either(0xe6e9ed, 0xe8e8e8), 0.8);
            scene.line(vec![[left - 3.0, y], [left, y]], rule, 0.8);
            scene.write(label, small, [left - 6.0, y], Align::Flat(1.0), y_room + 0.5);
        }
        for (value, label) in &x_ticks {
            let x = frame.at(*value, 0.0)[0];
            scene.line(vec![[x, bottom], [x, bottom + 3.0]], rule, 0.8);
            match is_crowded {
                true => {
                    scene.write(label, small, [x, bottom + 6.0], Align::Upright(1.0), x_room + 0.5)
                }
                false => scene.write(label, small, [x, bottom + 11.0], Align::Flat(0.5), width),
            }
        }
        scene.line(vec![[left, axis_top], [left, bottom], [right, bottom]], rule, 0.8);
        self.guides(scene, panel, &frame);
        self.cells(scene, panel, &frame);
        self.series(scene, panel, &drawn, &frame);
    }

    fn guides(&self, scene: &mut Scene, panel: &Panel, frame: &Frame) {
        let (small, [_, top, right, bottom]) = (self.small(), frame.area);
        if let Some(y) = panel.baseline {
            scene.line(
                vec![frame.at(f64::MIN, y), frame.at(f64::MAX, y)],
                small.colour.faded(0.6),
                0.8,
            );
        }
        for (index, (value, label)) in panel.steps.iter().enumerate() {
            let x = frame.at(*value, 0.0)[0];
            scene.line(vec![[x, top], [x, bottom]], small.colour.faded(0.4), 0.8);
            let room =
                panel.steps.get(index + 1).map_or(right, |step| frame.at(step.0, 0.0)[0]) - x - 5.0;
            // Where the whole label has no room, its last word tells the steps apart.
            let forms = [label.as_str(), label.rsplit(' ').next().unwrap_or_default()];
            if let Some(label) = forms.into_iter().find(|text| scene.width(text, small) < room) {
                scene.write(label, small, [x + 3.0, top - 8.0], Align::Flat(0.0), room);
            }
        }
    }

    fn cells(&self, scene: &mut Scene, panel: &Panel, frame: &Frame) {
        for &(place, value) in &panel.cells {
            let ([x, y], share) = (
                place.map(|index| index as f64),
                (value - self.shades.start) / (self.shades.end - self.shades.start),
            );
            let corners = [[-0.5, -0.5], [0.5, -0.5], [0.5, 0.5], [-0.5, 0.5]]
                .map(|[dx, dy]| frame.at(x + dx, y + dy));
            let shade = self
                .either(0x08467f, 0x222222)
                .0
                .map(|dark| (244.0 - share * (244.0 - f64::from(dark))) as u8);
            scene.area(corners.into(), Colour(shade, 1.0));
            let font = Font {
                colour: Colour::hex(if share > 0.55 { 0xffffff } else { 0 }),
                ..self.small()
            };
            scene.write(
                &decimal(value, 1),
                font,
                frame.at(x, y),
                Align::Flat(0.5),
                corners[1][0] - corners[0][0],
            );
        }
    }

    fn series(&self, scene: &mut Scene, panel: &Panel, drawn: &[Vec<Point>], frame: &Frame) {
        // Bands go first, so that none dims another series' line.
        for (series, points) in
            panel.series.iter().zip(drawn).filter(|it| it.0.style == Style::Line)
        {
            let intervals = points.iter().filter_map(|point| Some((point.x, point.interval?)));
            let upper = intervals.clone().map(|(x, (_, high))| frame.at(x, high));
            let outline =
                Vec::from_iter(upper.chain(intervals.rev().map(|(x, (low, _))| frame.at(x, low))));
            if outline.len() > 2 {
                scene.area(
                    outline,
                    self.colour(&series.label).faded(if self.labels.len() > 3 || self.is_print {
                        0.09
                    } else {
                        0.15
                    }),
                );
            }
        }
        // At a category, the series stand side by side.
        let (count, is_small) =
            (self.labels.len().max(1) as f64, frame.area[2] - frame.area[0] < 180.0);
        let pitch = if panel.categories.is_empty() { 0.0 } else { (0.7 / count).min(0.16) };
        for (Series { label, style, .. }, points) in panel.series.iter().zip(drawn) {
            let shift = (self.place(label) as f64 - (count - 1.0) / 2.0) * pitch;
            let path =
                Vec::from_iter(points.iter().map(|point| frame.at(point.x + shift, point.y)));
            match style {
                Style::Faint => {
                    scene.line(path, self.colour(label).faded(0.3), 1.0);
                    continue;
                }
                Style::Line => self.curve(scene, label, path.clone()),
                Style::Points => {}
            }
            let stands_alone = *style == Style::Points || points.len() == 1;
            // In print the marks tell lines apart, so a long line still gets a few.
            let stride =
                if self.is_print && !stands_alone { points.len().div_ceil(10).max(1) } else { 1 };
            for (point, &spot) in points.iter().zip(&path).step_by(stride) {
                if let Some((low, high)) = point.interval.filter(|_| stands_alone) {
                    scene.line(
                        vec![frame.at(point.x + shift, low), frame.at(point.x + shift, high)],
                        self.colour(label),
                        1.5,
                    );
                }
                if stands_alone || ((3..=24).contains(&(points.len() / stride)) && !is_small) {
                    self.mark(scene, label, spot, if stands_alone { 4.0 } else { 2.5 });
                }
            }
        }
    }
}

/// An axis and its labelled places: the names if there are any, or at most about `most` round values.
fn ticks(names: &[String], range: Range<f64>, most: f64) -> (Range<f64>, Vec<(f64, String)>) {
    if !names.is_empty() {
        return (
            -0.5..names.len() as f64 - 0.5,
            (0..).map(f64::from).zip(names.to_vec()).collect(),
        );
    }
    let least = (range.end - range.start) / most.max(3.5);
    let power = libm::exp10(libm::log10(least).floor());
    let step =
        power * [1.0, 2.0, 5.0].into_iter().find(|factor| factor * power >= least).unwrap_or(10.0);
    let values = ((range.start / step).ceil() as i64..=(range.end / step).floor() as i64)
        .map(|index| index as f64 * step);
    (range, values.map(|value| (value, tick_label(value))).collect())
}

/// A range around the values that can be divided, with `margin` of it to spare at each end.
fn extent(values: impl Iterator<Item = f64> + Clone, margin: f64) -> Range<f64> {
    let values = values.filter(|value| value.abs() < 1e15);
    let (low, high) =
        values.clone().reduce(f64::min).zip(values.reduce(f64::max)).unwrap_or((0.0, 1.0));
    let is_flat = high - low <= 1e-9 * high.abs().max(1.0);
    let spare = if is_flat { (0.1 * high.abs()).max(1.0) } else { (high - low) * margin };
    // An axis without a margin counts games or seconds.
    (if margin == 0.0 && low >= 0.0 { (low - spare).max(0.0) } else { low - spare })..high + spare
}

/// The finite points, thinned evenly to as many as the width can show. Both ends stay.
fn visible(series: &Series, width: f64) -> Vec<Point> {
    let points: Vec<Point> =
        series.points.iter().copied().filter(|p| p.x.is_finite() && p.y.is_finite()).collect();
    let most = (width / if series.style == Style::Faint { 24.0 } else { 2.0 }) as usize;
    if points.len() <= most || series.style == Style::Points {
        return points;
    }
    (0..most).map(|index| points[index * (points.len() - 1) / (most - 1)]).collect()
}
