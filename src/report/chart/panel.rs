//! A panel's frame: its title, and plotters' axes with as much room as their labels need.

use plotters::prelude::*;
use plotters::style::text_anchor::HPos;

use super::axis::Axis;
use super::plot::{Plot, verdict_offset};
use super::text::{LEGIBLE, LINE, Pen};
use super::theme::Theme;
use super::view::View;
use super::{Area, PIXEL, Panel, Style};
use crate::base::error::Result;

const TICK: i32 = 3 * PIXEL;
/// The least distance between two labels.
const GAP: i32 = 6 * PIXEL;
pub const SMALLEST_PLOT: i32 = 25 * PIXEL;

/// Returns the shorter side of the plot, which is left undrawn if that is too short.
pub fn draw(area: &Area, panel: &Panel, x_label: &str, theme: &Theme) -> Result<i32> {
    let (small, width) = (theme.small(), area.dim_in_pixel().0 as i32);
    let mut area = caption(area, &panel.title, theme.heading())?;
    let view = View::of(panel);
    if view.is_empty() {
        return small.paragraph(&area, &theme.look.lang.nothing_measured()).map(|_| i32::MAX);
    }
    let stands_upright = small.width(&panel.y_label) < area.dim_in_pixel().1 as i32 - 3 * LINE;
    let (flat_label, y_label) =
        if stands_upright { ("", &*panel.y_label) } else { (&*panel.y_label, "") };
    area = caption(&area, flat_label, small)?;
    let room_for = |label: &str| if label.is_empty() { 0 } else { LINE };
    let top = if panel.steps.iter().all(|step| step.1.is_empty()) { GAP } else { LINE };
    let height = area.dim_in_pixel().1 as i32 - top - room_for(x_label);

    let y = Axis::named(&panel.rows).unwrap_or_else(|| {
        let wanted = (height / (36 * PIXEL)).max(3) as usize;
        Axis::numbered(view.y_range(), wanted, |axis| axis.pitch(height - LINE) >= small.size)
    });
    let (y_pen, y_lines) = wrapped_names(&y.labels, small, width * 2 / 5, y.pitch(height - LINE));
    // A least width lines up the axes of neighbouring panels.
    let left =
        y_pen.widest(&y_lines.concat()).max(24 * PIXEL) + 2 * TICK + room_for(y_label) + PIXEL;

    let x = Axis::named(&panel.categories).unwrap_or_else(|| {
        let has_verdict = panel.series.iter().any(|series| series.style == Style::Verdict);
        let gutter = if has_verdict { verdict_offset(theme.labels.len().max(1)) } else { 0 };
        let rest = (width - left - 3 * GAP - gutter).max(SMALLEST_PLOT);
        let range = view.x_range(f64::from(gutter) / f64::from(rest));
        Axis::numbered(range, (width / (70 * PIXEL)).max(4) as usize, |axis| {
            let widest = small.widest(&axis.labels);
            let has_halves = view.x_is_whole() && axis.ticks.iter().any(|tick| tick.fract() != 0.0);
            !has_halves && axis.pitch(width - left - widest / 2) >= widest + GAP
        })
    });
    // Verdicts stand in a gutter after the last game, where a number would mislead.
    let last_number = if panel.categories.is_empty() { view.x_range(0.0).end } else { f64::MAX };
    // The last number may stand at the very end, with half of its label beyond.
    let widest = small.widest(&x.labels);
    let right = if panel.categories.is_empty() { widest / 2 } else { 0 }.max(2 * GAP);
    let length = width - left - right;
    let flat = small.shrunk(widest, x.pitch(length) - GAP / 2);
    let is_turned = !panel.categories.is_empty() && flat.size < LEGIBLE;
    let turned = small.shrunk(widest, height / 2);
    let turned = turned.shrunk(turned.size, x.pitch(length));
    let below = 2 * TICK + if is_turned { turned.widest(&x.labels) } else { small.size };
    let shorter_side = length.min(height - below);
    if theme.look.is_resized() && shorter_side < SMALLEST_PLOT {
        return Ok(shorter_side);
    }

    let mut chart = ChartBuilder::on(&area)
        .margin_top(top)
        .margin_right(right)
        .y_label_area_size(left)
        .x_label_area_size(below + room_for(x_label))
        .build_cartesian_2d(x.range.clone(), y.range.clone())?;
    chart
        .configure_mesh()
        .disable_x_mesh()
        .max_light_lines(0)
        .bold_line_style(theme.either(0xe6e9ed, 0xe8e8e8).stroke_width(8))
        .axis_style(theme.either(0xc9ced6, 0).stroke_width(8))
        .set_all_tick_mark_size(TICK)
        .x_labels(x.most_ticks)
        .x_label_formatter(&|value| {
            if is_turned || *value > last_number + 1e-9 { String::new() } else { x.label(*value) }
        })
        .x_label_style(flat.style())
        .y_labels(y.most_ticks)
        .y_label_formatter(&|_| String::new())
        .axis_desc_style(small.fitted(x_label, length + right).style())
        .x_desc(x_label)
        .y_desc(y_label)
        .draw()?;
    // plotters cannot wrap a label.
    for (&value, lines) in y.ticks.iter().zip(&y_lines) {
        for (index, line) in (0..).zip(lines) {
            let down = (2 * index + 1 - lines.len() as i32) * y_pen.size * 6 / 10 + PIXEL;
            let text = Text::new(
                line.trim_end().to_owned(),
                (-2 * TICK, down),
                y_pen.anchored(HPos::Right),
            );
            chart.plotting_area().draw(&(EmptyElement::at((x.range.start, value)) + text))?;
        }
    }
    // plotters would centre a turned label on its tick, so that half of it lay in the plot.
    for (place, name) in x.labels.iter().enumerate().filter(|_| is_turned) {
        let style = turned.anchored(HPos::Right).transform(FontTransform::Rotate270);
        let tick = EmptyElement::at((place as f64, y.range.start));
        chart.plotting_area().draw(&(tick + Text::new(name.clone(), (0, 2 * TICK), style)))?;
    }
    Plot { area: chart.plotting_area(), x, y, panel, theme }.draw().map(|()| shorter_side)
}

/// The largest pen with which each name fits into a box, and the lines of each name.
fn wrapped_names<'a>(
    names: &[String],
    mut pen: Pen<'a>,
    width: i32,
    height: i32,
) -> (Pen<'a>, Vec<Vec<String>>) {
    loop {
        // A number has no place to break, so it gets as much width as it takes.
        let is_number = |name: &String| {
            !name.contains(|sign: char| sign.is_alphabetic() && !"kM".contains(sign))
        };
        let lines =
            |name: &String| pen.wrapped(name, if is_number(name) { i32::MAX } else { width });
        let lines = Vec::from_iter(names.iter().map(lines));
        let most = lines.iter().map(Vec::len).max().unwrap_or(1) as i32;
        if (most - 1) * pen.size * 6 / 5 + pen.size <= height || pen.size <= PIXEL {
            return (pen, lines);
        }
        pen.size -= PIXEL / 2;
    }
}

/// A long caption shrinks a little, then wraps, and shrinks again rather than pass three lines.
fn caption<'a>(area: &Area<'a>, text: &str, pen: Pen) -> Result<Area<'a>> {
    let room = area.dim_in_pixel().0 as i32 - GAP;
    let size = pen.fitted(text, room).size.max(LEGIBLE);
    Pen { size, ..pen }.fitted(text, 2 * room).paragraph(area, text)
}
