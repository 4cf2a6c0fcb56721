//! Paints shapes with plotters' SVG and bitmap back ends.

use std::sync::Once;

use plotters::backend::{BitMapBackend, DrawingBackend, SVGBackend};
use plotters::style::text_anchor::{HPos, Pos, VPos};
use plotters::style::{Color, FontDesc, FontFamily, FontStyle, RGBAColor, RGBColor, WHITE};

use crate::base::error::{Error, Result};

/// The built-in font, and what a browser may use in its place.
const FAMILY: &str = "DejaVu Sans, Verdana, sans-serif";
/// Plotters takes whole coordinates, so an SVG is drawn large and shown small.
const SVG_SCALE: f64 = 10.0;
const PNG_SCALE: f64 = 1.5;
/// Plotters' font size for a text of one em, which differs by back end.
const SVG_EM: f64 = 1.24;
const PNG_EM: f64 = 1.164;

pub type Spot = (f64, f64);

pub struct Picture {
    pub size: Spot,
    pub shapes: Vec<Shape>,
    /// Drawn in the PNG only.
    pub footnote: Option<Shape>,
}

pub enum Shape {
    Line { path: Vec<Spot>, colour: RGBAColor, width: f64 },
    Patch { outline: Vec<Spot>, colour: RGBAColor },
    Dot { centre: Spot, radius: f64, colour: RGBAColor },
    Text { text: String, at: Spot, font: Font, align: HPos },
}

#[derive(Clone, Copy)]
pub struct Font {
    pub size: f64,
    pub bold: bool,
    pub colour: RGBColor,
}

impl Font {
    fn scaled(self, scale: f64) -> FontDesc<'static> {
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
fn has_glyph(character: char) -> bool {
    matches!(character, '\0'..='\u{52f}' | '\u{1e00}'..='\u{22ff}')
}

/// Whether a PNG can show all of the text.
pub fn is_drawable(text: &str) -> bool {
    text.chars().all(has_glyph)
}

fn whole((x, y): Spot, scale: f64) -> (i32, i32) {
    ((x * scale).round() as i32, (y * scale).round() as i32)
}

fn all_whole(spots: &[Spot], scale: f64) -> Vec<(i32, i32)> {
    spots.iter().map(|&spot| whole(spot, scale)).collect()
}

fn cannot_draw(cause: impl std::fmt::Display) -> Error {
    Error::failed(format!("cannot draw a chart: {cause}"))
}

pub fn svg(picture: &Picture) -> Result<String> {
    let (width, height) = whole(picture.size, SVG_SCALE);
    let mut svg = String::new();
    let mut backend = SVGBackend::with_string(&mut svg, (width as u32, height as u32));
    backend.draw_rect((0, 0), (width, height), &WHITE.filled(), true).map_err(cannot_draw)?;
    for shape in &picture.shapes {
        match shape {
            Shape::Line { path, colour, width } => {
                let stroke = colour.stroke_width((width * SVG_SCALE) as u32);
                backend.draw_path(all_whole(path, SVG_SCALE), &stroke)
            }
            Shape::Patch { outline, colour } => {
                backend.fill_polygon(all_whole(outline, SVG_SCALE), &colour.filled())
            }
            Shape::Dot { centre, radius, colour } => {
                let radius = (radius * SVG_SCALE) as u32;
                backend.draw_circle(whole(*centre, SVG_SCALE), radius, &colour.filled(), true)
            }
            Shape::Text { text, at: (x, baseline), font, align } => {
                let style = font.scaled(SVG_EM * SVG_SCALE).color(&font.colour);
                let top = whole((*x, baseline - 0.76 * font.size), SVG_SCALE);
                backend.draw_text(text, &style.pos(Pos::new(*align, VPos::Top)), top)
            }
        }
        .map_err(cannot_draw)?;
    }
    backend.present().map_err(cannot_draw)?;
    drop(backend);
    let drawn = format!("width=\"{width}\" height=\"{height}\"");
    let (width, height) = picture.size;
    let shown = format!("width=\"{width}\" height=\"{height}\" stroke-linejoin=\"round\"");
    Ok(svg.replacen(&drawn, &shown, 1))
}

pub fn png(picture: &Picture) -> Result<Vec<u8>> {
    let (width, height) = whole(picture.size, PNG_SCALE);
    let (width, height) = (width as u32, height as u32);
    let mut pixels = vec![u8::MAX; 3 * width as usize * height as usize];
    let mut backend = BitMapBackend::with_buffer(&mut pixels, (width, height));
    let mut coverage = vec![0; width as usize * height as usize];
    for shape in picture.shapes.iter().chain(&picture.footnote) {
        paint_pixels(&mut backend, &mut coverage, shape)?;
    }
    drop(backend);
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, width, height);
    encoder.set_color(png::ColorType::Rgb);
    encoder.set_deflate_compression(png::DeflateCompression::Level(2));
    encoder.set_filter(png::Filter::Up);
    let mut writer = encoder.write_header().map_err(cannot_draw)?;
    writer.write_image_data(&pixels).and_then(|()| writer.finish()).map_err(cannot_draw)?;
    Ok(file)
}

fn paint_pixels(backend: &mut BitMapBackend, coverage: &mut [u8], shape: &Shape) -> Result<()> {
    match shape {
        Shape::Line { path, colour, width } => {
            stroke(backend, coverage, path, width / 2.0, *colour)
        }
        Shape::Dot { centre, radius, colour } => {
            stroke(backend, coverage, &[*centre; 2], *radius, *colour)
        }
        Shape::Patch { outline, colour } => {
            let outline = all_whole(outline, PNG_SCALE);
            backend.fill_polygon(outline, &colour.filled()).map_err(cannot_draw)
        }
        Shape::Text { text, at, font, align } => letter(backend, text, *at, *font, *align),
    }
}

/// Plotters drops each glyph's left bearing, which spaces words unevenly. Centring the glyph in
/// its advance comes close to the true bearing.
fn letter(
    backend: &mut BitMapBackend,
    text: &str,
    at: Spot,
    font: Font,
    align: HPos,
) -> Result<()> {
    const FINE: f64 = 64.0;
    let mut letters: Vec<char> = text.chars().map(|c| if has_glyph(c) { c } else { '□' }).collect();
    letters.dedup_by(|a, b| (*a, *b) == ('□', '□'));
    let (face, fine_face) =
        (font.scaled(PNG_EM * PNG_SCALE), font.scaled(PNG_EM * PNG_SCALE * FINE));
    let advance =
        |c: char| fine_face.box_size(&c.to_string()).map_or(0.0, |s| f64::from(s.0) / FINE);
    let width: f64 = letters.iter().map(|&c| advance(c)).sum();
    let mut pen = at.0 * PNG_SCALE
        - match align {
            HPos::Left => 0.0,
            HPos::Center => width / 2.0,
            HPos::Right => width,
        };
    let top = (at.1 * PNG_SCALE - face.get_size() / 2.0).round() as i32;
    for character in letters {
        let mut ink = Vec::new();
        let collect = |x, y, cover: f32| {
            ink.extend((cover > 0.02).then_some((x, y, f64::from(cover))));
            Ok::<(), Error>(())
        };
        face.draw(&character.to_string(), (0, top), collect).map_err(cannot_draw)??;
        let columns = || ink.iter().filter(|dot| dot.2 > 0.2).map(|dot| dot.0);
        let span = columns().min().unwrap_or(0) + columns().max().unwrap_or(0) + 1;
        let left = (pen + (advance(character) - f64::from(span)) / 2.0).round() as i32;
        for (x, y, cover) in ink {
            let colour = font.colour.mix(cover.min(1.0)).to_backend_color();
            backend.draw_pixel((left + x, y), colour).map_err(cannot_draw)?;
        }
        pen += advance(character);
    }
    Ok(())
}

/// A smooth line with round joins; plotters' own wide lines have jagged edges.
/// `coverage` has a zero for each pixel, before and after.
fn stroke(
    backend: &mut BitMapBackend,
    coverage: &mut [u8],
    path: &[Spot],
    radius: f64,
    colour: RGBAColor,
) -> Result<()> {
    let reach = radius * PNG_SCALE + 0.5;
    // Segments overlap at their joins, where a pixel must still be painted only once.
    let mut touched = Vec::new();
    let (width, height) = backend.get_size();
    for segment in path.windows(2) {
        let [(x0, y0), (x1, y1)] =
            [0, 1].map(|i| (segment[i].0 * PNG_SCALE, segment[i].1 * PNG_SCALE));
        let (dx, dy) = (x1 - x0, y1 - y0);
        let squared_length = (dx * dx + dy * dy).max(1e-9);
        let near = |a: f64, b: f64| (a.min(b) - reach).ceil() as i32..=(a.max(b) + reach) as i32;
        for column in near(x0, x1) {
            let x = f64::from(column) - x0;
            let height_at = |x: f64, upright: f64| {
                y0 + dy * if dx.abs() < 1e-9 { upright } else { (x / dx).clamp(0.0, 1.0) }
            };
            for row in near(height_at(x - reach, 0.0), height_at(x + reach, 1.0)) {
                let y = f64::from(row) - y0;
                let along = ((x * dx + y * dy) / squared_length).clamp(0.0, 1.0);
                let (off_x, off_y) = (x - along * dx, y - along * dy);
                let cover = reach - (off_x * off_x + off_y * off_y).sqrt();
                let cover = (cover * 255.0) as u8;
                if cover > 0 && (column as u32) < width && (row as u32) < height {
                    let index = row as usize * width as usize + column as usize;
                    if coverage[index] == 0 {
                        touched.push(((column, row), index));
                    }
                    coverage[index] = coverage[index].max(cover);
                }
            }
        }
    }
    touched.into_iter().try_for_each(|(pixel, index)| {
        let cover = f64::from(std::mem::take(&mut coverage[index])) / 255.0;
        backend.draw_pixel(pixel, colour.mix(cover).to_backend_color()).map_err(cannot_draw)
    })
}
