//! An SVG as the file of a picture, in any format.

use krilla::geom::Size;
use krilla::page::PageSettings;
use krilla_svg::{SurfaceExt, SvgSettings};
use resvg::tiny_skia::{Color, Pixmap, Transform};
use resvg::usvg::Tree;

use super::fonts::Fonts;
use super::look::{Format, INCH, Look, POINT};
use super::{SIGNATURE, cannot_draw};
use crate::base::error::{Result, refuse};

const MOST_PIXELS: f32 = 2e8;

/// The file's extension and its content.
pub fn file(
    svg: &str,
    format: Format,
    look: &Look,
    fonts: &Fonts,
) -> Result<(&'static str, Vec<u8>)> {
    let signed = |svg: &str| svg.replacen('>', &format!("><!-- {SIGNATURE} -->"), 1).into();
    Ok(match format {
        Format::Png => ("png", png(&fonts.typeset(svg)?, look.dpi())?),
        Format::Pdf => ("pdf", pdf(&fonts.typeset(svg)?)?),
        // A reader may lack the user's font, so its text is written as outlines.
        Format::Svg if look.font.is_some() => {
            ("svg", signed(&fonts.typeset(svg)?.to_string(&Default::default())))
        }
        Format::Svg => ("svg", signed(svg)),
    })
}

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
