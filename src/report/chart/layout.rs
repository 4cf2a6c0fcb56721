//! Where a chart's heading, its legend and each panel go.

use super::axes::{LINE, Palette};
use super::fonts::Fonts;
use super::look::Look;
use super::scene::Scene;
use super::text::{Align, Font};
use super::{Chart, Panel};
use crate::base::error::{Result, refuse};

const USUAL_WIDTH: f64 = 920.0;
const GAP: f64 = 12.0;
const LOWEST_PANEL: f64 = 56.0;

pub fn scene(chart: &Chart, look: &Look) -> Result<Scene> {
    let (zoom, palette) = (look.zoom(), Palette::of(chart, look.is_print()));
    let fonts = look.font.as_deref().map_or(Ok(Fonts::default()), Fonts::with)?;
    let width = look.size.map_or(USUAL_WIDTH, |size| size[0]) / zoom;
    let mut scene = Scene { size: [width, 0.0], zoom, fonts, shapes: Vec::new() };
    let margin = if look.is_print() { 4.0 } else { 20.0 };
    let (room, mut y) = (width - 2.0 * margin, margin);

    if !chart.title.is_empty() {
        let font = Font { size: if look.is_print() { 12.0 } else { 17.0 }, ..palette.heading() };
        scene.write(&chart.title, font, [margin, y + font.size / 2.0], Align::Flat(0.0), room);
        y += font.size + 5.0;
    }
    let note = Font { size: 12.0, ..palette.small() };
    for line in scene.wrapped(&chart.note, note, room) {
        scene.write(&line, note, [margin, y + LINE / 2.0], Align::Flat(0.0), room);
        y += LINE;
    }
    let (legend, mut x) = (Font { size: 11.0, is_bold: false, ..palette.heading() }, f64::INFINITY);
    for label in &palette.labels {
        let length = scene.width(label, legend).min(room - 30.0);
        if x + 28.0 + length > width - margin {
            (x, y) = (margin, y + LINE);
        }
        palette.sample(&mut scene, label, [x, y - LINE / 2.0 + 2.0]);
        scene.write(
            label,
            legend,
            [x + 28.0, y - LINE / 2.0 + 2.0],
            Align::Flat(0.0),
            length + 1.0,
        );
        x += length + 44.0;
    }
    y += if y > margin { margin / 2.0 } else { 0.0 };

    let rows = rows(&chart.panels);
    let natural: f64 = rows.iter().map(|row| row.2).sum();
    let gaps = GAP * rows.len().saturating_sub(1) as f64;
    let stretch = look.size.map_or(1.0, |size| (size[1] / zoom - y - margin - gaps) / natural);
    scene.size[1] = y + natural * stretch + gaps + margin;
    for (panels, columns, height) in rows {
        let (width, height) = (room / columns as f64, height * stretch);
        if width.min(height) < LOWEST_PANEL {
            refuse!(
                "a picture of {} panel(s) has too little room; give a larger --size or a smaller --font-size, or choose another with --only",
                chart.panels.len()
            );
        }
        for (column, panel) in panels.iter().enumerate() {
            palette.panel(&mut scene, panel, [margin + column as f64 * width, y, width, height]);
        }
        y += height + GAP;
    }
    Ok(scene)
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
