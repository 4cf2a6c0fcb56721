//! A parsed SVG as PNG and as PDF.

use krilla::geom::Size;
use krilla::page::PageSettings;
use krilla_svg::{SurfaceExt, SvgSettings};
use resvg::tiny_skia::{Color, Pixmap, Transform};
use resvg::usvg::Tree;

use super::look::{INCH, POINT};
use super::{SIGNATURE, cannot_draw};
use crate::base::error::{Result, refuse};

const MOST_PIXELS: f32 = 2e8;

pub fn png(tree: &Tree, dpi: f64) -> Result<Vec<u8>> {
    let scale = (dpi / INCH) as f32;
    let [width, height] =
        [tree.size().width(), tree.size().height()].map(|it| (it * scale).round());
    let Some(mut pixels) =
        (width * height <= MOST_PIXELS).then(|| Pixmap::new(width as u32, height as u32)).flatten()
    else {
        refuse!("{width} by {height} pixels are too many; give a smaller --size or --dpi");
    };
    pixels.fill(Color::WHITE);
    resvg::render(tree, Transform::from_scale(scale, scale), &mut pixels.as_mut());
    encode(&pixels, dpi).map_err(cannot_draw)
}

/// Unlike resvg's own encoder, this records the resolution, so a document shows the true size.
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
    encoder.add_text_chunk("Software".into(), SIGNATURE.into())?;
    let mut writer = encoder.write_header()?;
    writer.write_image_data(pixels.data()).and_then(|()| writer.finish())?;
    Ok(file)
}

pub fn pdf(tree: &Tree) -> Result<Vec<u8>> {
    let [width, height] = [tree.size().width(), tree.size().height()].map(|it| it / POINT as f32);
    let size = Size::from_wh(width, height).expect("a parsed SVG has a positive size");
    let mut document = krilla::Document::new();
    document.set_metadata(krilla::metadata::Metadata::new().creator(SIGNATURE.into()));
    let mut page = document.start_page_with(PageSettings::new(size));
    page.surface().draw_svg(tree, size, SvgSettings::default());
    page.finish();
    document.finish().map_err(cannot_draw)
}
