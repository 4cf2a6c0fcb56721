//! One legend for all panels. plotters' own would cover a part of one of them.

use plotters::style::text_anchor::HPos;

use super::text::{LINE, Pen};
use super::theme::Theme;
use super::{Area, PIXEL, Panel, Style};
use crate::base::error::Result;

const SAMPLE: i32 = 22 * PIXEL;
const INDENT: i32 = SAMPLE + 3 * PIXEL;
const GAP: i32 = 9 * PIXEL;

/// Names the series, and then the styles that need explaining. Returns what is left below.
pub fn draw<'a>(area: &Area<'a>, panels: &[Panel], theme: &Theme) -> Result<Area<'a>> {
    let series = || panels.iter().flat_map(|panel| &panel.series);
    let labels = theme.labels.iter().filter(|&label| series().any(|it| it.label == *label));
    // Each entry has its text, its style, and the label that gives it a colour.
    let mut entries = Vec::from_iter(labels.map(|&label| (label, Style::Line, label)));
    for series in series().filter(|series| !series.meaning.is_empty()) {
        let entry = (series.meaning.as_str(), series.style, "");
        entries.extend(Some(entry).filter(|entry| !entries.contains(entry)));
    }

    let room = area.dim_in_pixel().0 as i32;
    let (mut x, mut bottom) = (room, 0);
    for (text, style, label) in entries {
        let pen = Pen { is_bold: false, ..theme.heading() }.fitted(text, room - INDENT);
        if x + INDENT + pen.width(text) > room {
            (x, bottom) = (0, bottom + LINE * 7 / 8);
        }
        let y = bottom - LINE / 2;
        if matches!(style, Style::Line | Style::Estimate) {
            theme.curve(area, label, vec![(x, y), (x + SAMPLE, y)])?;
        }
        // Among coloured series, a style's sample is grey, so that it belongs to none of them.
        let is_neutral = label.is_empty() && !theme.labels.is_empty();
        let colour = if is_neutral { theme.small().colour } else { theme.colour(label) };
        theme.mark(area, (x + SAMPLE / 2, y), style, label, colour)?;
        area.draw_text(text, &pen.anchored(HPos::Left), (x + INDENT, y + PIXEL))?;
        x += INDENT + pen.width(text) + GAP;
    }
    Ok(area.split_vertically(bottom).1)
}
