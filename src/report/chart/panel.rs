//! A panel's frame: its title, and plotters' axes with as much room as their labels need.

use plotters::prelude::*;
use plotters::style::text_anchor::HPos;

use super::axis::{Axis, extent};
use super::plot::Plot;
use super::text::{LEGIBLE, LINE, Pen};
use super::theme::Theme;
use super::{Area, PIXEL, Panel};
use crate::base::error::Result;

const TICK: i32 = 3 * PIXEL;
/// The least distance between two labels.
const GAP: i32 = 6 * PIXEL;
pub const SMALLEST_PLOT: i32 = 25 * PIXEL;

/// Returns the shorter side of the plot, which is left undrawn if that is too short.
pub fn draw(area: &Area, panel: &Panel, theme: &Theme) -> Result<i32> {
    let (small, width) = (theme.small(), area.dim_in_pixel().0 as i32);
    let mut area = caption(area, &panel.title, theme.heading())?;
    let points = panel.series.iter().flat_map(|series| &series.points).filter(|it| it.is_finite());
    if points.clone().next().is_none() && panel.cells.is_empty() {
        return small.paragraph(&area, &theme.look.lang.nothing_measured()).map(|_| i32::MAX);
    }
    let stands_upright = small.width(&panel.y_label) < area.dim_in_pixel().1 as i32 - 3 * LINE;
    let (flat_label, y_label) =
        if stands_upright { ("", &*panel.y_label) } else { (&*panel.y_label, "") };
    area = caption(&area, flat_label, small)?;
    let room_for = |label: &str| if label.is_empty() { 0 } else { LINE };
    let top = if panel.steps.iter().all(|step| step.1.is_empty()) { GAP } else { LINE };
    let height = area.dim_in_pixel().1 as i32 - top - room_for(&panel.x_label);

    let spots = points.clone().map(|point| (point.x, point.y));
    let spots = spots.chain(points.filter_map(|point| panel.ends(point)).flatten());
    let y = Axis::named(&panel.rows).unwrap_or_else(|| {
        let range = extent(spots.clone().map(|spot| spot.1).chain(panel.baseline), 0.08);
        let wanted = (height / (36 * PIXEL)).max(3) as usize;
        Axis::numbered(range, wanted, |axis| axis.pitch(height - LINE) >= small.size)
    });
    let y_pen = small.shrunk(small.widest(&y.labels), width / 2);
    // A least width lines up the axes of neighbouring panels.
    let left =
        y_pen.widest(&y.labels).max(24 * PIXEL) + 2 * TICK + room_for(&panel.y_label) + PIXEL;

    let x = Axis::named(&panel.categories).unwrap_or_else(|| {
        let values = spots.map(|spot| spot.0).chain(panel.steps.iter().map(|step| step.0));
        let range = extent(values.clone(), if panel.rows.is_empty() { 0.0 } else { 0.05 });
        // Games and generations have no halves.
        let is_count = values.into_iter().all(|value| value.fract() == 0.0);
        let wholes = if is_count { (range.end - range.start) as usize + 1 } else { usize::MAX };
        let wanted = ((width / (70 * PIXEL)).max(4) as usize).min(wholes);
        Axis::numbered(range, wanted, |axis| {
            let widest = small.widest(&axis.labels);
            axis.pitch(width - left - widest / 2) >= widest + GAP
        })
    });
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
        .x_label_area_size(below + room_for(&panel.x_label))
        .build_cartesian_2d(x.range.clone(), y.range.clone())?;
    chart
        .configure_mesh()
        .disable_x_mesh()
        .max_light_lines(0)
        .bold_line_style(theme.either(0xe6e9ed, 0xe8e8e8).stroke_width(8))
        .axis_style(theme.either(0xc9ced6, 0).stroke_width(8))
        .set_all_tick_mark_size(TICK)
        .x_labels(x.most_ticks)
        .x_label_formatter(&|value| if is_turned { String::new() } else { x.label(*value) })
        .x_label_style(flat.style())
        .y_labels(y.most_ticks)
        .y_label_formatter(&|value| y.label(*value))
        .y_label_style(y_pen.shrunk(y_pen.size, y.pitch(height - below)).style())
        .y_label_offset(PIXEL)
        .axis_desc_style(small.fitted(&panel.x_label, length + right).style())
        .x_desc(&panel.x_label)
        .y_desc(y_label)
        .draw()?;
    // plotters would centre a turned label on its tick, so that half of it lay in the plot.
    for (place, name) in x.labels.iter().enumerate().filter(|_| is_turned) {
        let style = turned.anchored(HPos::Right).transform(FontTransform::Rotate270);
        let tick = EmptyElement::at((place as f64, y.range.start));
        chart.plotting_area().draw(&(tick + Text::new(name.clone(), (0, 2 * TICK), style)))?;
    }
    Plot { area: chart.plotting_area(), x, y, panel, theme }.draw().map(|()| shorter_side)
}

/// A long caption shrinks a little, then wraps, and shrinks again rather than pass three lines.
fn caption<'a>(area: &Area<'a>, text: &str, pen: Pen) -> Result<Area<'a>> {
    let room = area.dim_in_pixel().0 as i32 - GAP;
    let size = pen.fitted(text, room).size.max(LEGIBLE);
    Pen { size, ..pen }.fitted(text, 2 * room).paragraph(area, text)
}
