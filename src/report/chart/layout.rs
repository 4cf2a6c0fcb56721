//! A chart as SVG: where its heading, its legend and each panel go.

use plotters::prelude::*;
use plotters::style::text_anchor::HPos;

use super::fonts::Fonts;
use super::text::{LINE, Pen};
use super::theme::Theme;
use super::{Area, Chart, Look, PIXEL, Panel, panel};
use crate::base::error::Result;

const USUAL_WIDTH: f64 = 920.0;
const ROW_GAP: i32 = 8 * PIXEL;

pub fn svg(chart: &Chart, look: &Look, fonts: &Fonts) -> Result<String> {
    let scale = f64::from(PIXEL) / look.zoom();
    let width = look.size.map_or(USUAL_WIDTH, |size| size[0]) * scale;
    let given_height = look.size.map(|size| size[1] * scale);
    let mut drawing = String::new();
    // The usual height is known only once everything is drawn, so the sheet has no lower edge.
    let sheet = SVGBackend::with_string(&mut drawing, (width as u32, i32::MAX as u32 / 2));
    let theme = Theme::of(chart, look, fonts);
    let used_height = draw(sheet.into_drawing_area(), chart, &theme, given_height)?;
    let height = given_height.unwrap_or(used_height.into());

    // The opacity of a whole shape costs a layer in PNG and PDF, but that of its paint is free.
    let shapes = (drawing.split_once('\n').unwrap_or_default().1)
        .replace(" opacity=\"1\"", "")
        .replace("<polygon opacity=", "<polygon fill-opacity=")
        .replace("fill=\"none\" opacity=", "fill=\"none\" stroke-opacity=");
    // plotters' own first line would give the size in its units instead of pixels.
    Ok(format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{:.2}\" height=\"{:.2}\" \
         viewBox=\"0 0 {width:.1} {height:.1}\" stroke-linejoin=\"round\">\n\
         <rect width=\"100%\" height=\"100%\" fill=\"#FFFFFF\"/>\n{shapes}",
        width / scale,
        height / scale
    ))
}

/// Returns the height that was used.
fn draw(sheet: Area, chart: &Chart, theme: &Theme, height: Option<f64>) -> Result<i32> {
    let width = sheet.dim_in_pixel().0 as i32;
    let margin = if theme.look.is_print() { 4 * PIXEL } else { (width / 50).min(20 * PIXEL) };
    let (mut area, room) = (sheet.margin(margin, 0, margin, margin), width - 2 * margin);
    let size = if theme.look.is_print() || width < 480 * PIXEL { 12 } else { 17 } * PIXEL;
    area = Pen { size, ..theme.heading() }.paragraph(&area, &chart.title)?;
    // A small picture needs its room for the data.
    let note_height = theme.small().wrapped(&chart.note, room).len() as i32 * LINE;
    if height.is_none_or(|height| f64::from(8 * note_height) < height) {
        area = theme.small().paragraph(&area, &chart.note)?;
    }
    area = legend(&area, theme)?;

    let rows = rows(&chart.panels);
    let gap = if area.get_base_pixel().1 > margin { margin / 2 } else { 0 };
    let fixed = area.get_base_pixel().1 + gap + ROW_GAP * (rows.len() as i32 - 1) + margin;
    let usual: f64 = rows.iter().map(|row| row.2).sum();
    let stretch = height.map_or(PIXEL.into(), |it| (it - f64::from(fixed)).max(0.0) / usual);
    area = area.split_vertically(gap).1;
    for (panels, columns, height) in rows {
        let (row, below) = area.split_vertically((height * stretch) as i32);
        for (cell, panel) in row.split_evenly((1, columns)).iter().zip(panels) {
            panel::draw(cell, panel, theme)?;
        }
        area = below.split_vertically(ROW_GAP).1;
    }
    Ok(area.get_base_pixel().1 - ROW_GAP + margin)
}

/// plotters' own legend would cover a part of one panel, whereas this one serves them all.
fn legend<'a>(area: &Area<'a>, theme: &Theme) -> Result<Area<'a>> {
    const SAMPLE: i32 = 24 * PIXEL;
    const INDENT: i32 = SAMPLE + 4 * PIXEL;
    let room = area.dim_in_pixel().0 as i32;
    let (mut x, mut bottom) = (room, 0);
    for label in &theme.labels {
        let pen = Pen { is_bold: false, ..theme.heading() }.fitted(label, room - INDENT);
        if x + INDENT + pen.width(label) > room {
            (x, bottom) = (0, bottom + LINE);
        }
        let y = bottom - LINE / 2;
        theme.curve(area, label, vec![(x, y), (x + SAMPLE, y)])?;
        theme.mark(area, label, (x + SAMPLE / 2, y), 28)?;
        area.draw_text(label, &pen.anchored(HPos::Left), (x + INDENT, y + PIXEL))?;
        x += INDENT + pen.width(label) + 12 * PIXEL;
    }
    Ok(area.split_vertically(bottom).1)
}

/// Each row's panels, the columns that it is divided into, and its usual height.
fn rows(panels: &[Panel]) -> Vec<(&[Panel], usize, f64)> {
    let narrow = match panels.iter().filter(|panel| !panel.wide).count() {
        0 | 1 => (1, 380.0),
        2 | 4 => (2, 270.0),
        3..=9 => (3, 220.0),
        10..=32 => (4, 140.0),
        _ => (5, 112.0),
    };
    let mut series = panels.iter().flat_map(|panel| &panel.series);
    let wide = match panels.len() {
        _ if series.all(|series| series.points.is_empty()) => (1, 60.0),
        1 => (1, 380.0),
        _ => (1, 290.0),
    };
    let runs = panels.chunk_by(|a, b| a.wide == b.wide).flat_map(|run| {
        let (columns, height) = if run[0].wide { wide } else { narrow };
        run.chunks(columns).map(move |row| (row, columns, height))
    });
    runs.collect()
}
