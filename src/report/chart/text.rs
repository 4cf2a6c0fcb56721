//! Measuring, fitting and placing a chart's text.

use super::fonts::Glyph;
use super::scene::{Colour, Scene, Shape, Spot, Text};
use crate::base::words::decimal;

#[derive(Clone, Copy)]
pub struct Font {
    pub size: f64,
    pub is_bold: bool,
    pub colour: Colour,
}

/// Where a text lies against its spot: 0 starts there, and 1 ends there.
#[derive(Clone, Copy)]
pub enum Align {
    Flat(f64),
    Upright(f64),
}

impl Scene {
    fn glyphs(&self, text: &str, font: Font) -> Vec<Glyph> {
        const LONGEST: usize = 1000;
        let printable = |sign: char| {
            if sign.is_control() || matches!(sign, '\u{fffe}' | '\u{ffff}') { ' ' } else { sign }
        };
        text.chars()
            .take(LONGEST)
            .map(|sign| self.fonts.glyph(printable(sign), font.is_bold))
            .collect()
    }

    pub fn width(&self, text: &str, font: Font) -> f64 {
        width(&self.glyphs(text, font), font)
    }

    /// Writes a line whose letters' middle runs through `spot`. One too long for `room` loses its
    /// middle, since the names of one family differ at the end.
    pub fn write(&mut self, text: &str, font: Font, [x, y]: Spot, align: Align, room: f64) {
        let mut glyphs = self.glyphs(text, font);
        if width(&glyphs, font) > room {
            let ellipsis = self.glyphs("…", font);
            while !glyphs.is_empty() && width(&glyphs, font) + width(&ellipsis, font) > room {
                glyphs.remove(glyphs.len() / 2);
            }
            let middle = glyphs.len().div_ceil(2);
            glyphs.splice(middle..middle, ellipsis);
        }
        let (length, drop) = (width(&glyphs, font), 0.35 * font.size);
        let (origin, is_upright) = match align {
            Align::Flat(share) => ([x - share * length, y + drop], false),
            Align::Upright(share) => ([x + drop, y + share * length], true),
        };
        let text = Text { glyphs, size: font.size, is_bold: font.is_bold, origin, is_upright };
        self.shapes.extend((!text.glyphs.is_empty()).then_some((Shape::Text(text), font.colour)));
    }

    /// Breaks at spaces, and after Chinese punctuation.
    pub fn wrapped(&self, text: &str, font: Font, room: f64) -> Vec<String> {
        let mut lines: Vec<String> = Vec::new();
        for word in text.split_inclusive([' ', '，', '。', '；']) {
            match lines.last_mut() {
                Some(line) if self.width(&format!("{line}{word}"), font) <= room => *line += word,
                _ => lines.push(word.into()),
            }
        }
        lines
    }
}

fn width(glyphs: &[Glyph], font: Font) -> f64 {
    font.size * glyphs.iter().map(|glyph| glyph.advance).sum::<f64>()
}

pub fn tick_label(value: f64) -> String {
    match value.abs() {
        1e6.. if value % 1e4 == 0.0 => decimal(value / 1e6, 2) + "M",
        1e4.. if value % 1e3 == 0.0 => decimal(value / 1e3, 0) + "k",
        _ => decimal(value, 9),
    }
}
