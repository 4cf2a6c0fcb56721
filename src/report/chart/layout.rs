//! Turns a chart into shapes. Lengths are in CSS pixels, from the top left.

use plotters::style::text_anchor::HPos;
use plotters::style::{Color, RGBAColor, RGBColor};

use super::axis::Axis;
use super::paint::{Font, Picture, Shape, Spot, is_drawable};
use super::{Chart, Panel, Point, Series, Style};

const WIDTH: f64 = 920.0;
const MARGIN: f64 = 20.0;
const GUTTER: f64 = 18.0;

const INK: RGBColor = RGBColor(0x1c, 0x24, 0x30);
const MUTED: RGBColor = RGBColor(0x5d, 0x68, 0x76);
const GRID: RGBColor = RGBColor(0xe6, 0xe9, 0xed);
/// Mostly Okabe and Ito's colours, which colour-blind readers can tell apart.
const PALETTE: [u32; 10] = [
    0x0072b2, 0xd55e00, 0x009e73, 0xcc79a7, 0xe69f00, 0x56b4e9, 0x5b3c9e, 0x7a5230, 0x8a9a1a,
    0x333333,
];

const TITLE: Font = Font { size: 17.0, bold: true, colour: INK };
const PANEL_TITLE: Font = Font { size: 11.5, bold: true, colour: INK };
const NOTE: Font = Font { size: 12.0, bold: false, colour: MUTED };
const LEGEND: Font = Font { size: 12.0, bold: false, colour: INK };
const TICK: Font = Font { size: 11.0, bold: false, colour: MUTED };

pub fn lay_out(chart: &Chart) -> Picture {
    let mut sheet = Sheet { shapes: Vec::new(), legend: Vec::new() };
    for series in chart.panels.iter().flat_map(|panel| &panel.series) {
        if !sheet.legend.contains(&&*series.label) {
            sheet.legend.push(&series.label);
        }
    }
    let mut top = sheet.heading(chart);
    let narrow = chart.panels.iter().filter(|panel| !panel.wide).count();
    let (columns, narrow_height) = match narrow {
        0 | 1 => (1, 380.0),
        2 | 4 => (2, 270.0),
        3..=9 => (3, 220.0),
        10..=32 => (4, 140.0),
        _ => (5, 112.0),
    };
    let wide_height = if chart.panels.len() == 1 { 380.0 } else { 290.0 };
    for run in chart.panels.chunk_by(|a, b| a.wide == b.wide) {
        let (columns, height) =
            if run[0].wide { (1, wide_height) } else { (columns, narrow_height) };
        let pitch = (WIDTH - 2.0 * MARGIN + GUTTER) / columns as f64;
        for row in run.chunks(columns) {
            for (column, panel) in row.iter().enumerate() {
                let left = MARGIN + column as f64 * pitch;
                sheet.panel(
                    panel,
                    Area { left, top, right: left + pitch - GUTTER, bottom: top + height },
                );
            }
            top += height + 12.0;
        }
    }
    let needs_footnote = sheet.shapes.iter().any(|shape| match shape {
        Shape::Text { text, .. } => !is_drawable(text),
        _ => false,
    });
    let footnote = needs_footnote.then(|| {
        let text = "□ stands for text that this picture's font lacks. The SVG shows it.".into();
        top += 12.0;
        Shape::Text { text, at: (MARGIN, top - 4.0), font: TICK, align: HPos::Left }
    });
    Picture { size: (WIDTH, top + 6.0), shapes: sheet.shapes, footnote }
}

#[derive(Clone, Copy)]
struct Area {
    left: f64,
    top: f64,
    right: f64,
    bottom: f64,
}

/// The inside of a panel, where values have places.
struct Frame {
    area: Area,
    x: Axis,
    y: Axis,
}

impl Frame {
    fn across(&self, x: f64) -> f64 {
        self.area.left + self.x.share(x) * (self.area.right - self.area.left)
    }

    fn down(&self, y: f64) -> f64 {
        self.area.bottom - self.y.share(y) * (self.area.bottom - self.area.top)
    }

    fn spot(&self, x: f64, y: f64) -> Spot {
        (self.across(x), self.down(y))
    }
}

struct Sheet<'a> {
    shapes: Vec<Shape>,
    legend: Vec<&'a str>,
}

impl Sheet<'_> {
    fn colour(&self, label: &str) -> RGBColor {
        let index = self.legend.iter().position(|own| *own == label).unwrap_or_default();
        let [_, red, green, blue] = PALETTE[index % PALETTE.len()].to_be_bytes();
        RGBColor(red, green, blue)
    }

    fn text(&mut self, text: &str, at: Spot, font: Font, align: HPos, room: f64) {
        if !text.is_empty() {
            self.shapes.push(Shape::Text { text: shortened(text, font, room), at, font, align });
        }
    }

    fn line(&mut self, path: Vec<Spot>, colour: RGBAColor, width: f64) {
        self.shapes.push(Shape::Line { path, colour, width });
    }

    /// Draws the title, the note and the legend, and returns where they end.
    fn heading(&mut self, chart: &Chart) -> f64 {
        let (room, mut y) = (WIDTH - 2.0 * MARGIN, MARGIN + 13.0);
        self.text(&chart.title, (MARGIN, y), TITLE, HPos::Left, room);
        y += 3.0;
        for line in wrapped(&chart.note, NOTE, room) {
            y += 17.0;
            self.text(&line, (MARGIN, y), NOTE, HPos::Left, room);
        }
        let mut x = f64::INFINITY;
        for label in self.legend.clone().into_iter().filter(|label| !label.is_empty()) {
            let width = 20.0 + LEGEND.width(label).min(room / 2.0);
            if x + width > WIDTH - MARGIN {
                (x, y) = (MARGIN, y + 22.0);
            }
            self.line(
                vec![(x + 1.0, y - 4.0), (x + 13.0, y - 4.0)],
                self.colour(label).into(),
                4.0,
            );
            self.text(label, (x + 20.0, y), LEGEND, HPos::Left, room / 2.0);
            x += width + 20.0;
        }
        y + 16.0
    }

    fn panel(&mut self, panel: &Panel, mut area: Area) {
        let room = area.right - area.left;
        for (text, font) in [(&panel.title, PANEL_TITLE), (&panel.y_label, TICK)] {
            if !text.is_empty() {
                self.text(text, (area.left, area.top + 11.0), font, HPos::Left, room);
                area.top += 17.0;
            }
        }
        let label_baseline = area.bottom - 3.0;
        area.top += if panel.steps.is_empty() { 6.0 } else { 16.0 };
        area.bottom -= if panel.x_label.is_empty() { 20.0 } else { 38.0 };
        if !panel.categories.is_empty() {
            area.bottom -= 13.0;
        }
        let frame = frame(panel, area);
        let middle = f64::midpoint(frame.area.left, frame.area.right);
        self.text(&panel.x_label, (middle, label_baseline), TICK, HPos::Center, room);
        self.axes(panel, &frame);
        self.steps(panel, &frame);
        let drawn: Vec<Vec<Point>> = panel.series.iter().map(|s| visible(s, room)).collect();
        if drawn.iter().all(Vec::is_empty) {
            let at = (middle, f64::midpoint(area.top, area.bottom));
            self.text("nothing measured", at, NOTE, HPos::Center, room);
        }
        // Bands go first, so that none dims another series' line.
        for (series, points) in panel.series.iter().zip(&drawn) {
            if series.style == Style::Line {
                self.band(points, self.colour(&series.label), &frame);
            }
        }
        for (series, points) in panel.series.iter().zip(&drawn) {
            self.marks(series, points, self.shift(panel, series), &frame);
        }
    }

    /// How far a series stands from the middle of its category.
    fn shift(&self, panel: &Panel, series: &Series) -> f64 {
        let mut labels: Vec<&str> = self.legend.clone();
        labels.retain(|label| panel.series.iter().any(|own| own.label == *label));
        let place = labels.iter().position(|label| *label == series.label).unwrap_or_default();
        let count = labels.len() as f64;
        let pitch = if panel.categories.is_empty() { 0.0 } else { (0.7 / count).min(0.16) };
        (place as f64 - (count - 1.0) / 2.0) * pitch
    }

    fn axes(&mut self, panel: &Panel, frame: &Frame) {
        let Area { left, right, bottom, .. } = frame.area;
        for (value, label) in &frame.y.ticks {
            let y = frame.down(*value);
            self.line(vec![(left, y), (right, y)], GRID.into(), 1.0);
            self.text(label, (left - 6.0, y + 4.0), TICK, HPos::Right, WIDTH);
        }
        self.line(vec![(left, bottom), (right, bottom)], MUTED.mix(0.5), 1.0);
        let slot = (right - left) / frame.x.ticks.len() as f64 - 4.0;
        for (value, label) in &frame.x.ticks {
            let x = frame.across(*value);
            self.line(vec![(x, bottom), (x, bottom + 3.0)], MUTED.mix(0.5), 1.0);
            let mut lines = wrapped(label, TICK, slot).into_iter();
            let (first, rest) = (lines.next().unwrap_or_default(), lines.collect::<Vec<_>>());
            let room = if panel.categories.is_empty() { WIDTH } else { slot };
            self.text(&first, (x, bottom + 16.0), TICK, HPos::Center, room);
            self.text(&rest.join(" "), (x, bottom + 29.0), TICK, HPos::Center, room);
        }
        if let Some(y) = panel.baseline.map(|value| frame.down(value)) {
            self.line(vec![(left, y), (right, y)], MUTED.mix(0.8), 1.0);
        }
    }

    fn steps(&mut self, panel: &Panel, frame: &Frame) {
        let Area { left, top, right, bottom } = frame.area;
        for (index, (value, label)) in panel.steps.iter().enumerate() {
            let x = frame.across(*value);
            let dashes = if x > left { ((bottom - top + 18.0) / 9.0) as u32 } else { 0 };
            for y in (0..dashes).map(|dash| top - 14.0 + f64::from(dash) * 9.0) {
                self.line(vec![(x, y), (x, y + 4.0)], MUTED.mix(0.7), 1.0);
            }
            let next = panel.steps.get(index + 1).map_or(right, |step| frame.across(step.0));
            // Where the whole label has no room, its last word tells the steps apart.
            let fitting = [label.as_str(), label.rsplit(' ').next().unwrap_or_default()]
                .into_iter()
                .find(|text| TICK.width(text) + 7.0 < next - x);
            self.text(fitting.unwrap_or_default(), (x + 5.0, top - 4.0), TICK, HPos::Left, WIDTH);
        }
    }

    fn band(&mut self, points: &[Point], colour: RGBColor, frame: &Frame) {
        let intervals = || points.iter().filter_map(|point| Some((point.x, point.interval?)));
        let upper = intervals().map(|(x, (_, high))| frame.spot(x, high));
        let lower = intervals().rev().map(|(x, (low, _))| frame.spot(x, low));
        let outline: Vec<Spot> = upper.chain(lower).collect();
        if outline.len() > 2 {
            let opacity = if self.legend.len() > 3 { 0.09 } else { 0.15 };
            self.shapes.push(Shape::Patch { outline, colour: colour.mix(opacity) });
        }
    }

    fn marks(&mut self, series: &Series, points: &[Point], shift: f64, frame: &Frame) {
        let colour = self.colour(&series.label);
        let path: Vec<Spot> = points.iter().map(|p| frame.spot(p.x + shift, p.y)).collect();
        let is_small = frame.area.right - frame.area.left < WIDTH / 4.0;
        let stands_alone = series.style == Style::Points || points.len() == 1;
        match series.style {
            Style::Faint => return self.line(path, colour.mix(0.3), 1.0),
            Style::Line => self.line(path.clone(), colour.into(), if is_small { 1.5 } else { 2.0 }),
            Style::Points => {}
        }
        for (point, &(x, y)) in points.iter().zip(&path) {
            if let Some((low, high)) = point.interval.filter(|_| stands_alone) {
                let (low, high) = (frame.down(low), frame.down(high));
                self.line(vec![(x, low), (x, high)], colour.into(), 1.5);
                for end in [low, high] {
                    self.line(vec![(x - 4.0, end), (x + 4.0, end)], colour.into(), 1.5);
                }
            }
            if stands_alone || (points.len() <= 24 && !is_small) {
                let radius = if stands_alone { 4.0 } else { 2.8 };
                self.shapes.push(Shape::Dot { centre: (x, y), radius, colour: colour.into() });
            }
        }
    }
}

fn frame(panel: &Panel, mut area: Area) -> Frame {
    let (mut xs, mut ys) = (Vec::new(), Vec::from_iter(panel.baseline));
    for point in panel.series.iter().flat_map(|series| &series.points).filter(|p| is_finite(p)) {
        xs.push(point.x);
        ys.push(point.y);
        ys.extend(point.interval.into_iter().flat_map(<[f64; 2]>::from));
    }
    xs.extend(panel.steps.iter().map(|step| step.0));
    let y = if panel.logarithmic {
        Axis::logarithmic(&ys)
    } else {
        Axis::linear(&ys, ((area.bottom - area.top) / 55.0).max(2.6), 0.08)
    };
    let widest = y.ticks.iter().map(|tick| TICK.width(&tick.1)).fold(28.0, f64::max);
    area.left += widest + 6.0;
    area.right -= 10.0;
    let x = match &panel.categories[..] {
        [] => Axis::linear(&xs, ((area.right - area.left) / 110.0).max(2.0), 0.0),
        names => Axis::categories(names),
    };
    Frame { area, x, y }
}

fn is_finite(point: &Point) -> bool {
    point.x.is_finite() && point.y.is_finite()
}

/// The finite points, thinned evenly to as many as the width can show. Both ends stay.
fn visible(series: &Series, width: f64) -> Vec<Point> {
    let points: Vec<Point> = series.points.iter().copied().filter(is_finite).collect();
    let most = (width / if series.style == Style::Faint { 24.0 } else { 2.0 }) as usize;
    if points.len() <= most || series.style == Style::Points {
        return points;
    }
    (0..most).map(|index| points[index * (points.len() - 1) / (most - 1)]).collect()
}

/// Long names lose their middle, since those of one family differ at the end.
fn shortened(text: &str, font: Font, room: f64) -> String {
    const LONGEST: usize = 240;
    let is_unprintable = |c: char| c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}');
    let letters: Vec<char> =
        text.chars().map(|c| if is_unprintable(c) { ' ' } else { c }).collect();
    let keeping = |count: usize| -> String {
        let (head, tail) = (&letters[..count.div_ceil(2)], &letters[letters.len() - count / 2..]);
        head.iter().chain((count < letters.len()).then_some(&'…')).chain(tail).collect()
    };
    let mut candidates = (1..=letters.len().min(LONGEST)).rev().map(keeping);
    candidates.find(|text| font.width(text) <= room).unwrap_or_default()
}

fn wrapped(text: &str, font: Font, room: f64) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for word in text.split_whitespace() {
        match lines.last_mut() {
            Some(line) if font.width(&format!("{line} {word}")) <= room => {
                *line += &format!(" {word}");
            }
            _ => lines.push(word.into()),
        }
    }
    lines
}
