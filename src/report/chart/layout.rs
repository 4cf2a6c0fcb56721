//! A chart as SVG: where its heading, its legend and each panel go.

use plotters::prelude::*;
use plotters::style::text_anchor::HPos;

use super::look::USUAL_POINTS;
use super::text::{LINE, Pen};
use super::theme::Theme;
use super::{Area, Chart, PIXEL, Panel, legend, panel};
use crate::base::error::{Result, refuse};

pub const USUAL_WIDTH: f64 = 920.0;
pub const PHONE_WIDTH: f64 = 380.0;
const ROW_GAP: i32 = 8 * PIXEL;
/// Text shrinks until each plot's shorter side is this long, as far as the look lets it.
const ROOMY_PLOT: i32 = 90 * PIXEL;

/// The drawing, and its text's size in points: the largest at which the plots have room.
/// `width` holds unless the look has a size.
pub fn svg(chart: &Chart, theme: &Theme, width: f64) -> Result<(String, f64)> {
    let look = theme.look;
    let wanted = look.font_size.unwrap_or(USUAL_POINTS);
    for points in (0..).map(|step| wanted - 0.75 * f64::from(step)).take_while(|&it| it >= 3.0) {
        let (svg, smallest_plot) = with_text_size(chart, theme, width, points)?;
        let needed = if points > look.least_points() { ROOMY_PLOT } else { panel::SMALLEST_PLOT };
        if smallest_plot >= needed || !look.is_resized() {
            return Ok((svg, points));
        }
    }
    refuse!("the panels have too little room; give a larger --size, or shorter --labels")
}

/// Also returns the shortest side of any plot.
fn with_text_size(chart: &Chart, theme: &Theme, width: f64, points: f64) -> Result<(String, i32)> {
    let (size, scale) = (theme.look.size, f64::from(PIXEL) * USUAL_POINTS / points);
    let width = size.map_or(width, |size| size[0]) * scale;
    let given_height = size.map(|size| size[1] * scale);
    let mut drawing = String::new();
    // The usual height is known only once everything is drawn, so the sheet has no lower edge.
    let sheet = SVGBackend::with_string(&mut drawing, (width as u32, i32::MAX as u32 / 2));
    let (used_height, smallest_plot) = draw(sheet.into_drawing_area(), chart, theme, given_height)?;
    let height = given_height.unwrap_or(used_height.into());

    // XML cannot hold these characters of a user's text, even escaped.
    let is_illegal = |sign| matches!(sign, '\0'..='\t' | '\x0b'..='\x1f' | '\u{fffe}' | '\u{ffff}');
    // The opacity of a whole shape costs a layer in PNG and PDF, but that of its paint is free.
    let shapes = (drawing.split_once('\n').unwrap_or_default().1)
        .replace(is_illegal, " ")
        .replace(" opacity=\"1\"", "")
        .replace("<polygon opacity=", "<polygon fill-opacity=")
        .replace("fill=\"none\" opacity=", "fill=\"none\" stroke-opacity=");
    // plotters' own first line would give the size in its units instead of pixels.
    let svg = format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{:.2}\" height=\"{:.2}\" \
         viewBox=\"0 0 {width:.1} {height:.1}\" stroke-linejoin=\"round\">\n\
         <rect width=\"100%\" height=\"100%\" fill=\"#FFFFFF\"/>\n{shapes}",
        width / scale,
        height / scale
    );
    Ok((svg, smallest_plot))
}

/// Returns the height that was used, and the shortest side of any plot.
fn draw(sheet: Area, chart: &Chart, theme: &Theme, height: Option<f64>) -> Result<(i32, i32)> {
    let width = sheet.dim_in_pixel().0 as i32;
    let margin = if theme.look.is_print() { 4 * PIXEL } else { (width / 50).min(20 * PIXEL) };
    let (mut area, room) = (sheet.margin(margin, 0, margin, margin), width - 2 * margin);
    let size = if theme.look.is_print() || width < 480 * PIXEL { 12 } else { 17 } * PIXEL;
    area = Pen { size, ..theme.heading() }.paragraph(&area, &chart.title)?;
    // A small picture needs its room for the data.
    let note_height = theme.small().wrapped(&chart.note, room).len() as i32 * LINE;
    if height.is_none_or(|height| f64::from(12 * note_height) < height) {
        area = theme.small().paragraph(&area, &chart.note)?;
    }
    area = legend::draw(&area, &chart.panels, theme)?;

    let gap = if area.get_base_pixel().1 > margin { margin / 2 } else { 0 };
    area = area.split_vertically(gap).1;
    // An x label that several panels share is written once, below them all.
    let is_shared = |label: &&String| chart.panels.iter().all(|panel| panel.x_label == **label);
    let shared = chart.panels.get(1).map(|panel| &panel.x_label).filter(is_shared);
    let foot = margin + if shared.is_some_and(|label| !label.is_empty()) { LINE } else { 0 };
    let height = height.map(|it| (it - f64::from(area.get_base_pixel().1 + foot)).max(1.0));
    let (rows, mut smallest_plot) = (rows(&chart.panels, room.into(), height), i32::MAX);
    let gaps = f64::from(ROW_GAP) * (rows.len() as f64 - 1.0);
    let usual: f64 = rows.iter().map(|row| row.2).sum();
    let stretch = height.map_or(PIXEL.into(), |it| (it - gaps).max(0.0) / usual);
    for (panels, columns, height) in rows {
        let (row, below) = area.split_vertically((height * stretch) as i32);
        for (cell, panel) in row.split_evenly((1, columns)).iter().zip(panels) {
            let x_label = if shared.is_some() { "" } else { &panel.x_label };
            smallest_plot = smallest_plot.min(panel::draw(cell, panel, x_label, theme)?);
        }
        area = below.split_vertically(ROW_GAP).1;
    }
    if let Some(label) = shared {
        let style = theme.small().fitted(label, room).anchored(HPos::Center);
        area.draw_text(label, &style, (room / 2, LINE / 2 - ROW_GAP + PIXEL))?;
    }
    Ok((area.get_base_pixel().1 - ROW_GAP + foot, smallest_plot))
}

/// Each row's panels, the columns that it is divided into, and its usual height.
fn rows(panels: &[Panel], width: f64, height: Option<f64>) -> Vec<(&[Panel], usize, f64)> {
    let (narrow_panels, pixels) =
        (panels.iter().filter(|it| !it.wide).count(), width / f64::from(PIXEL));
    // On a sheet of a given size, panels form the grid in which each is closest to a square.
    let grid = |count: usize| {
        let columns = ((count as f64 * width / height?).sqrt().round() as usize).max(1);
        Some(count.div_ceil(count.div_ceil(columns).max(1)))
    };
    let (columns, narrow_height) = match narrow_panels {
        0 | 1 => (1, 380.0),
        2 | 4 => (2, 270.0),
        3..=9 => (3, 220.0),
        10..=32 => (4, 140.0),
        _ => (5, 112.0),
    };
    let narrow = (grid(narrow_panels).unwrap_or(columns.min(pixels as usize / 160)), narrow_height);
    let mut series = panels.iter().flat_map(|panel| &panel.series);
    let wide = match panels.len() {
        _ if series.all(|series| series.points.is_empty()) => (1, 60.0),
        1 => (1, 380.0),
        count => (grid(count).filter(|_| narrow_panels == 0).unwrap_or(1), 290.0),
    };
    let runs = panels.chunk_by(|a, b| a.wide == b.wide).flat_map(|run| {
        let (columns, height) = if run[0].wide { wide } else { narrow };
        let (columns, tallest) = (columns.max(1), (0.7 * pixels).max(220.0));
        run.chunks(columns).map(move |row| (row, columns, tallest.min(height)))
    });
    runs.collect()
}
