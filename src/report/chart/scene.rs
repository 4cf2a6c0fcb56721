//! A picture as paths and glyphs, which each format writes in its own way.
//! Lengths are in CSS pixels, from the top left.

use tiny_skia::{PathBuilder, Transform};

use super::fonts::{Fonts, Glyph};

pub type Spot = [f64; 2];

/// Red, green and blue, and the opacity.
#[derive(Clone, Copy, PartialEq)]
pub struct Colour(pub [u8; 3], pub f64);

impl Colour {
    pub const fn hex(rgb: u32) -> Self {
        let [_, red, green, blue] = rgb.to_be_bytes();
        Self([red, green, blue], 1.0)
    }

    pub fn faded(self, opacity: f64) -> Self {
        Self(self.0, opacity)
    }
}

#[derive(Clone, Copy)]
pub struct Pen {
    pub width: f64,
    /// The lengths of dashes and gaps in turn; none for a solid line.
    pub dashes: &'static [f32],
}

pub struct Text {
    pub glyphs: Vec<Glyph>,
    pub size: f64,
    pub is_bold: bool,
    /// Where its baseline begins.
    pub origin: Spot,
    /// Whether it reads from the bottom up.
    pub is_upright: bool,
}

pub enum Shape {
    Line(Vec<Spot>, Pen),
    Area(Vec<Spot>),
    Text(Text),
}

pub struct Scene {
    pub size: [f64; 2],
    /// By which everything is enlarged.
    pub zoom: f64,
    pub fonts: Fonts,
    pub shapes: Vec<(Shape, Colour)>,
}

impl Scene {
    pub fn line(&mut self, path: Vec<Spot>, colour: Colour, width: f64) {
        self.shapes.push((Shape::Line(path, Pen { width, dashes: &[] }), colour));
    }

    pub fn area(&mut self, outline: Vec<Spot>, colour: Colour) {
        self.shapes.push((Shape::Area(outline), colour));
    }
}

impl Text {
    /// The glyphs' outlines, in place.
    pub fn outlines(&self) -> impl Iterator<Item = tiny_skia::Path> {
        let turn = if self.is_upright { [0.0, -1.0, 1.0, 0.0] } else { [1.0, 0.0, 0.0, 1.0] };
        let [x, y] = self.origin.map(|length| length as f32);
        let (baseline, mut advance) =
            (Transform::from_row(turn[0], turn[1], turn[2], turn[3], x, y), 0.0);
        self.glyphs.iter().filter_map(move |glyph| {
            let (scale, mut outline) =
                ((self.size * glyph.typeface.ems(1)) as f32, Outline(PathBuilder::new()));
            let place = baseline.pre_translate(advance as f32, 0.0).pre_scale(scale, -scale);
            advance += self.size * glyph.advance;
            glyph.typeface.face.outline_glyph(glyph.id, &mut outline)?;
            outline.0.finish()?.transform(place)
        })
    }
}

struct Outline(PathBuilder);

impl ttf_parser::OutlineBuilder for Outline {
    fn move_to(&mut self, x: f32, y: f32) {
        self.0.move_to(x, y);
    }

    fn line_to(&mut self, x: f32, y: f32) {
        self.0.line_to(x, y);
    }

    fn quad_to(&mut self, x1: f32, y1: f32, x: f32, y: f32) {
        self.0.quad_to(x1, y1, x, y);
    }

    fn curve_to(&mut self, x1: f32, y1: f32, x2: f32, y2: f32, x: f32, y: f32) {
        self.0.cubic_to(x1, y1, x2, y2, x, y);
    }

    fn close(&mut self) {
        self.0.close();
    }
}
