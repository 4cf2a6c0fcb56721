//! A scene as PNG.

use tiny_skia::{
    Color, FillRule, LineJoin, Paint, PathBuilder, Pixmap, Stroke, StrokeDash, Transform,
};

use super::cannot_draw;
use super::look::INCH;
use super::scene::{Colour, Scene, Shape, Spot};
use crate::base::error::{Result, refuse};

const MOST_PIXELS: f64 = 2e8;

pub fn write(scene: &Scene, dpi: f64) -> Result<Vec<u8>> {
    let scale = scene.zoom * dpi / INCH;
    let [width, height] = scene.size.map(|length| (length * scale).round());
    let Some(mut pixels) =
        (width * height <= MOST_PIXELS).then(|| Pixmap::new(width as u32, height as u32)).flatten()
    else {
        refuse!("{width} by {height} pixels are too many; give a smaller --size or --dpi");
    };
    pixels.fill(Color::WHITE);
    let transform = Transform::from_scale(scale as f32, scale as f32);
    for (shape, Colour([red, green, blue], opacity)) in &scene.shapes {
        let mut paint = Paint::default();
        paint.set_color_rgba8(*red, *green, *blue, (255.0 * opacity) as u8);
        let mut fill = |path| pixels.fill_path(&path, &paint, FillRule::Winding, transform, None);
        match shape {
            Shape::Area(outline) => path(outline).into_iter().for_each(fill),
            Shape::Text(text) => text.outlines().for_each(&mut fill),
            Shape::Line(spots, pen) => {
                let (width, dash) = (pen.width as f32, StrokeDash::new(pen.dashes.into(), 0.0));
                let stroke =
                    Stroke { width, dash, line_join: LineJoin::Round, ..Stroke::default() };
                path(spots)
                    .iter()
                    .for_each(|path| pixels.stroke_path(path, &paint, &stroke, transform, None));
            }
        }
    }
    encode(&pixels, dpi).map_err(cannot_draw)
}

fn path(spots: &[Spot]) -> Option<tiny_skia::Path> {
    let (mut path, (&[x, y], rest)) = (PathBuilder::new(), spots.split_first()?);
    path.move_to(x as f32, y as f32);
    rest.iter().for_each(|&[x, y]| path.line_to(x as f32, y as f32));
    path.finish()
}

fn encode(pixels: &Pixmap, dpi: f64) -> Result<Vec<u8>, png::EncodingError> {
    let (mut file, a_metre) = (Vec::new(), (dpi / 0.0254).round() as u32);
    let mut encoder = png::Encoder::new(&mut file, pixels.width(), pixels.height());
    encoder.set_color(png::ColorType::Rgba);
    encoder.set_pixel_dims(Some(png::PixelDimensions {
        xppu: a_metre,
        yppu: a_metre,
        unit: png::Unit::Meter,
    }));
    encoder.set_deflate_compression(png::DeflateCompression::Level(2));
    encoder.set_filter(png::Filter::Up);
    let mut writer = encoder.write_header()?;
    writer.write_image_data(pixels.data()).and_then(|()| writer.finish())?;
    Ok(file)
}
