//! Fitting text into its room. plotters only guesses how wide a text is, so it is measured here.

use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use super::fonts::Fonts;
use super::{Area, PIXEL};
use crate::base::error::Result;

/// The height of a line of small text, with its spacing.
pub const LINE: i32 = 16 * PIXEL;
/// Below this size a text is wrapped or turned, if it can be, instead of shrinking further.
pub const LEGIBLE: i32 = 9 * PIXEL;

#[derive(Clone, Copy)]
pub struct Pen<'a> {
    pub fonts: &'a Fonts,
    pub size: i32,
    pub is_bold: bool,
    pub colour: RGBColor,
}

impl Pen<'_> {
    pub fn style(self) -> TextStyle<'static> {
        // plotters divides every font's size by this.
        const SHRINKAGE: f64 = 1.24;
        let weight = if self.is_bold { FontStyle::Bold } else { FontStyle::Normal };
        let font = ("DejaVu Sans, Verdana, sans-serif", f64::from(self.size) * SHRINKAGE, weight);
        TextStyle { color: self.colour.to_backend_color(), ..font.into_font().into() }
    }

    /// A style that centres the line's height on its position.
    pub fn anchored(self, side: HPos) -> TextStyle<'static> {
        self.style().pos(Pos::new(side, VPos::Center))
    }

    pub fn width(self, text: &str) -> i32 {
        (f64::from(self.size) * self.fonts.width_in_ems(text, self.is_bold)) as i32
    }

    pub fn widest(self, texts: &[String]) -> i32 {
        texts.iter().map(|text| self.width(text)).max().unwrap_or_default()
    }

    /// Shrinks the pen until what is now `length` long fits into `room`.
    pub fn shrunk(self, length: i32, room: i32) -> Self {
        let share = f64::from(room) / f64::from(length.max(1));
        Self { size: ((f64::from(self.size) * share.min(1.0)) as i32).max(1), ..self }
    }

    pub fn fitted(self, text: &str, room: i32) -> Self {
        self.shrunk(self.width(text), room)
    }

    /// Writes at the top of the area, and returns what is left below.
    pub fn paragraph<'b>(self, area: &Area<'b>, text: &str) -> Result<Area<'b>> {
        let (pitch, mut rest) = (self.size * 7 / 5, area.clone());
        for line in self.wrapped(text, area.dim_in_pixel().0 as i32) {
            rest.draw_text(line.trim_end(), &self.anchored(HPos::Left), (0, pitch / 2))?;
            rest = rest.split_vertically(pitch).1;
        }
        Ok(rest)
    }

    /// Breaks between words. A word that is longer than a line breaks at the signs that a
    /// player's name has, or else anywhere.
    pub fn wrapped(self, text: &str, room: i32) -> Vec<String> {
        let words = text.split_inclusive([' ', '_', '，', '。', '；']);
        let parts = words.flat_map(|word| {
            let is_too_long = self.width(word) > room;
            word.split_inclusive(move |sign| is_too_long && ",:=/".contains(sign))
        });
        let pieces = parts.flat_map(|part| {
            let is_too_long = self.width(part) > room;
            part.split_inclusive(move |_| is_too_long)
        });
        let (mut lines, mut used) = (Vec::<String>::new(), 0);
        for piece in pieces {
            match lines.last_mut().filter(|_| used + self.width(piece.trim_end()) <= room) {
                Some(line) => *line += piece,
                None => {
                    lines.push(piece.into());
                    used = 0;
                }
            }
            used += self.width(piece);
        }
        lines
    }
}
