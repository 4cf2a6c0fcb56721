//! Draws a chart with plotters. Lengths are in CSS pixels, from the top left.

use std::error::Error;
use std::ops::Range;

use plotters::coord::Shift;
use plotters::prelude::*;

use super::text::{Font, PNG_EM, has_glyph, is_drawable, shortened, tick_label, wrapped};
use super::{Chart, Panel, Point, Series, Style};

const WIDTH: f64 = 920.0;
const MARGIN: f64 = 20.0;
const LINE: f64 = 17.0;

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

type Drawn<T = ()> = Result<T, Box<dyn Error>>;

pub fn svg(chart: &Chart) -> Drawn<String> {
    // Plotters takes whole coordinates, so an SVG is drawn large and shown small.
    let sheet = Sheet::new(chart, 10.0, false);
    let (mut svg, (width, height)) = (String::new(), sheet.size());
    sheet.draw(SVGBackend::with_string(&mut svg, (width, height)))?;
    let shown = format!("width=\"{WIDTH}\" height=\"{}\" stroke-linejoin=\"round\"", sheet.height);
    Ok(svg.replacen(&format!("width=\"{width}\" height=\"{height}\""), &shown, 1))
}

pub fn png(chart: &Chart) -> Drawn<Vec<u8>> {
    let sheet = Sheet::new(chart, 2.0, true);
    let (width, height) = sheet.size();
    let mut pixels = vec![0; 3 * width as usize * height as usize];
    sheet.draw(BitMapBackend::with_buffer(&mut pixels, (width, height)))?;
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, width, height);
    encoder.set_color(png::ColorType::Rgb);
    encoder.set_deflate_compression(png::DeflateCompression::Level(2));
    encoder.set_filter(png::Filter::Up);
    let mut writer = encoder.write_header()?;
    writer.write_image_data(&pixels).and_then(|()| writer.finish())?;
    Ok(file)
}

/// Where the heading, the shared legend and each panel go.
struct Sheet<'a> {
    scale: f64,
    is_bitmap: bool,
    height: f64,
    /// Each with its left and top.
    texts: Vec<(String, Font, [f64; 2])>,
    legend: Vec<(&'a str, [f64; 2])>,
    /// Each with its left, top, width and height.
    panels: Vec<(&'a Panel, [f64; 4])>,
}

impl<'a> Sheet<'a> {
    fn new(chart: &'a Chart, scale: f64, is_bitmap: bool) -> Self {
        let (room, mut x, mut y) = (WIDTH - 2.0 * MARGIN, f64::INFINITY, MARGIN + 4.0);
        let (mut legend, mut panels) = (Vec::new(), Vec::new());
        let mut texts = vec![(shortened(&chart.title, TITLE, room), TITLE, [MARGIN, MARGIN])];
        for line in wrapped(&chart.note, NOTE, room) {
            y += LINE;
            texts.push((shortened(&line, NOTE, room), NOTE, [MARGIN, y]));
        }
        for Series { label, .. } in chart.panels.iter().flat_map(|panel| &panel.series) {
            if label.is_empty() || legend.iter().any(|(own, _)| own == label) {
                continue;
            }
            let text = shortened(label, LEGEND, room / 2.0);
            let width = 20.0 + LEGEND.width(&text);
            if x + width > WIDTH - MARGIN {
                (x, y) = (MARGIN, y + 22.0);
            }
            legend.push((label.as_str(), [x, y + 6.0]));
            texts.push((text, LEGEND, [x + 20.0, y]));
            x += width + 20.0;
        }
        y += 26.0;
        let narrow = chart.panels.iter().filter(|panel| !panel.wide).count();
        let (columns, narrow_height) = match narrow {
            0 | 1 => (1, 380.0),
            2 | 4 => (2, 270.0),
            3..=9 => (3, 220.0),
            10..=32 => (4, 140.0),
            _ => (5, 112.0),
        };
        let mut series = chart.panels.iter().flat_map(|panel| &panel.series);
        let wide_height = match chart.panels.len() {
            _ if series.all(|series| series.points.is_empty()) => 60.0,
            1 => 380.0,
            _ => 290.0,
        };
        for run in chart.panels.chunk_by(|a, b| a.wide == b.wide) {
            let (columns, height) =
                if run[0].wide { (1, wide_height) } else { (columns, narrow_height) };
            let width = room / columns as f64;
            for row in run.chunks(columns) {
                for (column, panel) in row.iter().enumerate() {
                    let (left, mut top) = (MARGIN + column as f64 * width, y);
                    for (text, font) in [(&panel.title, PANEL_TITLE), (&panel.y_label, TICK)] {
                        if !text.is_empty() {
                            texts.push((shortened(text, font, width - 10.0), font, [left, top]));
                            top += LINE;
                        }
                    }
                    panels.push((panel, [left, top, width, y + height - top]));
                }
                y += height + 12.0;
            }
        }
        if is_bitmap && !texts.iter().all(|(text, ..)| is_drawable(text)) {
            texts.iter_mut().for_each(|(text, ..)| *text = text.replace(|c| !has_glyph(c), "□"));
            let footnote = "□ stands for text that this picture's font lacks. The SVG shows it.";
            texts.push((footnote.into(), TICK, [MARGIN, y]));
            y += LINE;
        }
        Self { scale, is_bitmap, height: y + 6.0, texts, legend, panels }
    }

    fn pixels(&self, length: f64) -> i32 {
        (length * self.scale).round() as i32
    }

    fn size(&self) -> (u32, u32) {
        (self.pixels(WIDTH) as u32, self.pixels(self.height) as u32)
    }

    fn style(&self, font: Font) -> TextStyle<'static> {
        const SVG_EM: f64 = 1.24;
        font.scaled(self.scale * if self.is_bitmap { PNG_EM } else { SVG_EM }).color(&font.colour)
    }

    fn stroke(&self, colour: impl Color, width: f64) -> ShapeStyle {
        colour.stroke_width(self.pixels(width) as u32)
    }

    fn place(&self, label: &str) -> usize {
        self.legend.iter().position(|(own, _)| *own == label).unwrap_or_default()
    }

    fn colour(&self, label: &str) -> RGBColor {
        let [_, red, green, blue] = PALETTE[self.place(label) % PALETTE.len()].to_be_bytes();
        RGBColor(red, green, blue)
    }

    fn draw(&self, backend: impl DrawingBackend<ErrorType: 'static>) -> Drawn {
        let (root, spot) = (backend.into_drawing_area(), |x, y| (self.pixels(x), self.pixels(y)));
        root.fill(&WHITE)?;
        for &(ref text, font, [x, y]) in &self.texts {
            root.draw_text(text, &self.style(font), spot(x, y))?;
        }
        for &(label, [x, y]) in &self.legend {
            root.draw(&Rectangle::new(
                [spot(x, y - 2.0), spot(x + 14.0, y + 2.0)],
                self.colour(label).filled(),
            ))?;
        }
        for &(panel, [left, top, width, height]) in &self.panels {
            let area = root.clone().shrink(spot(left, top), spot(width, height));
            self.panel(panel, &area, [width, height])?;
        }
        Ok(root.present()?)
    }

    fn panel(
        &self,
        panel: &Panel,
        area: &DrawingArea<impl DrawingBackend<ErrorType: 'static>, Shift>,
        [width, height]: [f64; 2],
    ) -> Drawn {
        let drawn: Vec<Vec<Point>> = panel.series.iter().map(|s| visible(s, width)).collect();
        let points = || drawn.iter().flatten();
        if points().next().is_none() {
            return Ok(area.draw_text(
                "nothing measured",
                &self.style(TICK),
                (0, self.pixels(LINE)),
            )?);
        }
        let ends = points().filter_map(|point| point.interval).flat_map(<[f64; 2]>::from);
        let ys = extent(points().map(|point| point.y).chain(ends).chain(panel.baseline), 0.08);
        let xs = match panel.categories.len() {
            0 => extent(points().map(|p| p.x).chain(panel.steps.iter().map(|step| step.0)), 0.0),
            count => -0.5..count as f64 - 0.5,
        };
        // Values beyond the axes, such as an open interval's ends, are held at the edge.
        let at = |x: f64, y: f64| (x.max(xs.start).min(xs.end), y.max(ys.start).min(ys.end));
        let mut plot = ChartBuilder::on(area)
            .margin_top(self.pixels(if panel.steps.is_empty() { 6.0 } else { LINE }))
            .margin_right(self.pixels(20.0))
            .x_label_area_size(self.pixels(if panel.x_label.is_empty() { 20.0 } else { 38.0 }))
            .y_label_area_size(self.pixels(42.0))
            .build_cartesian_2d(xs.clone(), ys.clone())?;
        let x_label = |&x: &f64| match panel.categories.get(x.round() as usize) {
            _ if panel.categories.is_empty() => tick_label(x),
            name => name.filter(|_| (x - x.round()).abs() < 1e-6).cloned().unwrap_or_default(),
        };
        plot.configure_mesh()
            .disable_x_mesh()
            .max_light_lines(0)
            .bold_line_style(self.stroke(GRID, 1.0))
            .axis_style(self.stroke(GRID, 1.0))
            .set_all_tick_mark_size(self.pixels(3.0))
            .label_style(self.style(TICK))
            .x_labels(((width / 80.0) as usize).max(4))
            .y_labels(((height / 36.0) as usize).max(4))
            .x_label_formatter(&x_label)
            .y_label_formatter(&|&y| tick_label(y))
            .x_desc(&panel.x_label)
            .draw()?;

        let canvas = plot.plotting_area();
        let line = |path: Vec<(f64, f64)>, style| canvas.draw(&PathElement::new(path, style));
        let text = |text: &str, place, rise| {
            let offset = (self.pixels(5.0), self.pixels(rise));
            canvas.draw(
                &(EmptyElement::at(place) + Text::new(text.to_owned(), offset, self.style(TICK))),
            )
        };
        if let Some(y) = panel.baseline {
            line(vec![at(xs.start, y), at(xs.end, y)], self.stroke(MUTED.mix(0.8), 1.0))?;
        }
        for (index, &(x, ref label)) in panel.steps.iter().enumerate() {
            line(vec![at(x, ys.start), at(x, ys.end)], self.stroke(MUTED.mix(0.4), 1.0))?;
            let next = panel.steps.get(index + 1).map_or(xs.end, |step| step.0);
            let room = (next - x) / (xs.end - xs.start) * (width - 62.0) - 7.0;
            // Where the whole label has no room, its last word tells the steps apart.
            let forms = [label.as_str(), label.rsplit(' ').next().unwrap_or_default()];
            if let Some(label) = forms.into_iter().find(|text| TICK.width(text) < room) {
                text(label, at(x, ys.end), -14.0)?;
            }
        }
        // Bands go first, so that none dims another series' line.
        for (series, points) in panel.series.iter().zip(&drawn) {
            let intervals = points.iter().filter_map(|point| Some((point.x, point.interval?)));
            let upper = intervals.clone().map(|(x, (_, high))| at(x, high));
            let outline: Vec<_> =
                upper.chain(intervals.rev().map(|(x, (low, _))| at(x, low))).collect();
            if series.style == Style::Line && outline.len() > 2 {
                let opacity = if self.legend.len() > 3 { 0.09 } else { 0.15 };
                canvas.draw(&Polygon::new(outline, self.colour(&series.label).mix(opacity)))?;
            }
        }
        // At a category, the series stand side by side.
        let count = self.legend.len().max(1) as f64;
        let pitch = if panel.categories.is_empty() { 0.0 } else { (0.7 / count).min(0.16) };
        for (series, points) in panel.series.iter().zip(&drawn) {
            let (colour, is_small) = (self.colour(&series.label), width < WIDTH / 4.0);
            let shift = (self.place(&series.label) as f64 - (count - 1.0) / 2.0) * pitch;
            let path: Vec<_> = points.iter().map(|point| at(point.x + shift, point.y)).collect();
            match series.style {
                Style::Faint => {
                    line(path, self.stroke(colour.mix(0.3), 1.0))?;
                    continue;
                }
                Style::Line => line(path.clone(), self.stroke(colour, 1.5))?,
                Style::Points => {}
            }
            let stands_alone = series.style == Style::Points || points.len() == 1;
            for (point, &(x, y)) in points.iter().zip(&path) {
                if let Some((low, high)) = point.interval.filter(|_| stands_alone) {
                    line(vec![at(x, low), at(x, high)], self.stroke(colour, 1.5))?;
                }
                if stands_alone || (points.len() <= 24 && !is_small) {
                    let radius = self.pixels(if stands_alone { 4.0 } else { 2.8 });
                    canvas.draw(&Circle::new((x, y), radius, colour.filled()))?;
                }
            }
        }
        Ok(())
    }
}

/// A range around the values that plotters can divide, with `margin` of it to spare at each end.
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
