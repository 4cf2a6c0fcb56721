//! A chart's pens, and the colours, dashes and marks that tell its series apart.

use std::ops::Range;

use plotters::element::DashedPathElement;
use plotters::prelude::*;

use super::axis::extent;
use super::fonts::Fonts;
use super::text::Pen;
use super::{Area, Chart, Look, PIXEL, Series, Style};
use crate::base::error::Result;

/// Mostly Okabe and Ito's colours, which colour-blind readers can tell apart.
const COLOURS: [u32; 10] = [
    0x0072b2, 0xd55e00, 0x009e73, 0xcc79a7, 0xe69f00, 0x56b4e9, 0x5b3c9e, 0x7a5230, 0x8a9a1a,
    0x333333,
];
const GREYS: [u32; 3] = [0x000000, 0x444444, 0x777777];
/// The lengths of a dash and a gap. The first dash never ends, so its line is solid.
const DASHES: [(i32, i32); 5] = [(i32::MAX, 0), (60, 30), (15, 25), (120, 30), (30, 60)];
/// The corners of a square, a triangle and a diamond, in tenths of the radius of a round mark.
const MARKS: [&[(i32, i32)]; 3] = [
    &[(-9, -9), (9, -9), (9, 9), (-9, 9)],
    &[(0, -14), (12, 7), (-12, 7)],
    &[(0, -13), (13, 0), (0, 13), (-13, 0)],
];

pub struct Theme<'a> {
    pub look: &'a Look,
    fonts: &'a Fonts,
    /// The legend's entries, in order.
    pub labels: Vec<&'a str>,
    /// The lowest and the highest value of all heat maps.
    shades: Range<f64>,
}

impl<'a> Theme<'a> {
    pub fn of(chart: &'a Chart, look: &'a Look, fonts: &'a Fonts) -> Self {
        let mut labels = Vec::new();
        for Series { label, .. } in chart.panels.iter().flat_map(|panel| &panel.series) {
            labels.extend(Some(label.as_str()).filter(|it| !it.is_empty() && !labels.contains(it)));
        }
        let cells = chart.panels.iter().flat_map(|panel| &panel.cells);
        Self { look, fonts, labels, shades: extent(cells.map(|cell| cell.1), 0.01) }
    }

    pub fn either(&self, on_screen: u32, in_print: u32) -> RGBColor {
        let [_, red, green, blue] =
            if self.look.is_print() { in_print } else { on_screen }.to_be_bytes();
        RGBColor(red, green, blue)
    }

    pub fn heading(&self) -> Pen<'a> {
        Pen { is_bold: true, colour: self.either(0x1c2430, 0), ..self.small() }
    }

    pub fn small(&self) -> Pen<'a> {
        Pen {
            fonts: self.fonts,
            size: 11 * PIXEL,
            is_bold: false,
            colour: self.either(0x5d6876, 0),
        }
    }

    /// The colours of a heat map's cell and of the number on it.
    pub fn shade(&self, value: f64) -> (RGBColor, RGBColor) {
        let share = (value - self.shades.start) / (self.shades.end - self.shades.start);
        let RGBColor(red, green, blue) = self.either(0x08467f, 0x222222);
        let paled = |dark: u8| (244.0 - share * (244.0 - f64::from(dark))) as u8;
        (RGBColor(paled(red), paled(green), paled(blue)), if share > 0.55 { WHITE } else { BLACK })
    }

    pub fn place(&self, label: &str) -> usize {
        self.labels.iter().position(|own| *own == label).unwrap_or_default()
    }

    pub fn colour(&self, label: &str) -> RGBColor {
        let place = self.place(label);
        self.either(COLOURS[place % COLOURS.len()], GREYS[place / 2 % GREYS.len()])
    }

    pub fn curve<C: CoordTranslate<From: Copy>>(
        &self,
        area: &Area<C>,
        label: &str,
        path: Vec<C::From>,
    ) -> Result<()> {
        let (turn, width) = if self.look.is_print() { (1, 12) } else { (COLOURS.len(), 15) };
        let (dash, gap) = DASHES[self.place(label) / turn % DASHES.len()];
        let style = self.colour(label).stroke_width(width);
        Ok(area.draw(&DashedPathElement::new(path, dash, gap, style))?)
    }

    /// The mark of a style, in the shape that belongs to a label.
    pub fn mark<C: CoordTranslate<From: Copy>>(
        &self,
        area: &Area<C>,
        centre: C::From,
        style: Style,
        label: &str,
        colour: RGBColor,
    ) -> Result<()> {
        let discs = match style {
            Style::Estimate | Style::Faint => vec![],
            Style::Line => vec![(25, colour.filled())],
            Style::Points => vec![(35, colour.filled())],
            Style::Samples => vec![(22, colour.mix(0.5).filled())],
            Style::Verdict => vec![(36, colour.filled()), (21, WHITE.filled())],
        };
        let shape = if self.look.is_print() { self.place(label) % (1 + MARKS.len()) } else { 0 };
        for (radius, paint) in discs {
            match shape.checked_sub(1).map(|shape| MARKS[shape]) {
                None => area.draw(&Circle::new(centre, radius, paint))?,
                Some(corners) => {
                    let scaled = corners.iter().map(|(x, y)| (x * radius / 10, y * radius / 10));
                    area.draw(
                        &(EmptyElement::at(centre) + Polygon::new(Vec::from_iter(scaled), paint)),
                    )?;
                }
            }
        }
        Ok(())
    }
}
