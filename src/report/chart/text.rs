//! Measuring and fitting a chart's text. Lengths are in CSS pixels.

use std::sync::Once;

use plotters::style::{FontDesc, FontFamily, FontStyle, RGBColor};

use crate::base::words::decimal;

/// The built-in font, and what a browser may use in its place.
const FAMILY: &str = "DejaVu Sans, Verdana, sans-serif";
/// Plotters' font size for a text of one em in a bitmap.
pub const PNG_EM: f64 = 1.164;

#[derive(Clone, Copy)]
pub struct Font {
    pub size: f64,
    pub bold: bool,
    pub colour: RGBColor,
}

impl Font {
    pub fn scaled(self, scale: f64) -> FontDesc<'static> {
        static REGISTER: Once = Once::new();
        REGISTER.call_once(|| {
            let (regular, bold) = (dejavu::sans::regular(), dejavu::sans::bold());
            for (style, bytes) in [(FontStyle::Normal, regular), (FontStyle::Bold, bold)] {
                let registered = plotters::style::register_font(FAMILY, style, bytes);
                assert!(registered.is_ok(), "the built-in font is valid");
            }
        });
        let style = if self.bold { FontStyle::Bold } else { FontStyle::Normal };
        FontDesc::new(FontFamily::Name(FAMILY), self.size * scale, style)
    }

    /// Characters that the font lacks are taken to be square, as Chinese ones are.
    pub fn width(self, text: &str) -> f64 {
        let known: String = text.chars().filter(|&c| has_glyph(c)).collect();
        let squares = text.chars().filter(|&c| !has_glyph(c)).count();
        let width = self.scaled(PNG_EM).box_size(&known).map_or(0, |size| size.0);
        f64::from(width) + squares as f64 * self.size
    }
}

/// Latin, Greek, Cyrillic, punctuation and mathematics.
pub fn has_glyph(character: char) -> bool {
    matches!(character, '\0'..='\u{52f}' | '\u{1e00}'..='\u{22ff}')
}

/// Whether a PNG can show all of the text.
pub fn is_drawable(text: &str) -> bool {
    text.chars().all(has_glyph)
}

/// Long names lose their middle, since those of one family differ at the end.
pub fn shortened(text: &str, font: Font, room: f64) -> String {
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

pub fn wrapped(text: &str, font: Font, room: f64) -> Vec<String> {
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

pub fn tick_label(value: f64) -> String {
    match value.abs() {
        1e6.. if value % 1e4 == 0.0 => decimal(value / 1e6, 2) + "M",
        1e4.. if value % 1e3 == 0.0 => decimal(value / 1e3, 0) + "k",
        _ => decimal(value, 9),
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn ticks_are_round_and_short() {
        let labels = [0.0, 4e4, -0.1, 0.1 + 0.2, 1500.0, 1.5e6].map(super::tick_label);
        assert_eq!(labels, ["0", "40k", "−0.1", "0.3", "1500", "1.5M"]);
    }
}
