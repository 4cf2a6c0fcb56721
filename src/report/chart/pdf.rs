//! A scene as PDF, with its text as text and the glyphs that it uses embedded.

use std::collections::{BTreeMap, BTreeSet};

use pdf_writer::types::{CidFontType, FontFlags, LineJoinStyle, SystemInfo, UnicodeCmap};
use pdf_writer::{Content, Finish, Name, Pdf, Rect, Ref, Str};
use subsetter::GlyphRemapper;

use super::cannot_draw;
use super::fonts::{Glyph, Typeface};
use super::look::INCH;
use super::scene::{Colour, Scene, Shape, Spot, Text};
use crate::base::error::Result;

const IDENTITY: SystemInfo =
    SystemInfo { registry: Str(b"Adobe"), ordering: Str(b"Identity"), supplement: 0 };

/// The part of a typeface that a document uses.
struct Subset {
    typeface: &'static Typeface,
    numbers: GlyphRemapper,
    glyphs: BTreeMap<u16, Glyph>,
}

pub fn write(scene: &Scene) -> Result<Vec<u8>> {
    let scale = (scene.zoom * 72.0 / INCH) as f32;
    let [width, height] = scene.size.map(|length| length as f32 * scale);
    let (mut content, mut subsets, mut opacities) = (Content::new(), Vec::new(), BTreeSet::new());
    content
        .transform([scale, 0.0, 0.0, -scale, 0.0, height])
        .set_line_join(LineJoinStyle::RoundJoin);
    for (shape, Colour(rgb, opacity)) in &scene.shapes {
        let ([red, green, blue], percent) =
            (rgb.map(|part| f32::from(part) / 255.0), (100.0 * opacity).round() as u8);
        opacities.insert(percent);
        content.set_parameters(Name(format!("O{percent}").as_bytes()));
        content.set_fill_rgb(red, green, blue).set_stroke_rgb(red, green, blue);
        match shape {
            Shape::Line(spots, _) | Shape::Area(spots) if spots.len() < 2 => {}
            Shape::Area(outline) => drop(trace(&mut content, outline).fill_nonzero()),
            Shape::Line(path, pen) => {
                content
                    .set_line_width(pen.width as f32)
                    .set_dash_pattern(pen.dashes.iter().copied(), 0.0);
                trace(&mut content, path).stroke();
            }
            Shape::Text(text) => show(&mut content, text, &mut subsets),
        }
    }

    let (mut pdf, mut next) = (Pdf::new(), Ref::new(1));
    let [catalog, tree, page, stream] = [(); 4].map(|()| next.bump());
    let fonts: Vec<Ref> = subsets
        .iter()
        .enumerate()
        .map(|(index, it)| embed(&mut pdf, &mut next, index, it))
        .collect::<Result<_>>()?;
    let states = Vec::from_iter(opacities.into_iter().map(|percent| (percent, next.bump())));
    for &(percent, id) in &states {
        let opacity = f32::from(percent) / 100.0;
        pdf.ext_graphics(id).non_stroking_alpha(opacity).stroking_alpha(opacity);
    }
    pdf.catalog(catalog).pages(tree);
    pdf.pages(tree).kids([page]).count(1);
    pdf.stream(stream, &content.finish());
    let mut page = pdf.page(page);
    page.parent(tree).media_box(Rect::new(0.0, 0.0, width, height)).contents(stream);
    let mut resources = page.resources();
    let names = Vec::from_iter((0..fonts.len()).map(|index| format!("F{index}")));
    resources.fonts().pairs(names.iter().map(|name| Name(name.as_bytes())).zip(fonts));
    let names = Vec::from_iter(states.iter().map(|state| format!("O{}", state.0)));
    resources
        .ext_g_states()
        .pairs(names.iter().zip(states).map(|(name, state)| (Name(name.as_bytes()), state.1)));
    resources.finish();
    page.finish();
    Ok(pdf.finish())
}

fn trace<'a>(content: &'a mut Content, spots: &[Spot]) -> &'a mut Content {
    content.move_to(spots[0][0] as f32, spots[0][1] as f32);
    spots[1..].iter().fold(content, |content, &[x, y]| content.line_to(x as f32, y as f32))
}

fn show(content: &mut Content, text: &Text, subsets: &mut Vec<Subset>) {
    let [x, y] = text.origin.map(|length| length as f32);
    let matrix =
        if text.is_upright { [0.0, -1.0, -1.0, 0.0, x, y] } else { [1.0, 0.0, 0.0, -1.0, x, y] };
    content.begin_text().set_text_matrix(matrix);
    for run in text.glyphs.chunk_by(|a, b| std::ptr::eq(a.typeface, b.typeface)) {
        let typeface = run[0].typeface;
        let index = subsets
            .iter()
            .position(|it| std::ptr::eq(it.typeface, typeface))
            .unwrap_or_else(|| {
                subsets.push(Subset {
                    typeface,
                    numbers: GlyphRemapper::new(),
                    glyphs: BTreeMap::new(),
                });
                subsets.len() - 1
            });
        let mut codes = Vec::new();
        for glyph in run {
            let number = subsets[index].numbers.remap(glyph.id.0);
            subsets[index].glyphs.insert(number, *glyph);
            codes.extend(number.to_be_bytes());
        }
        content.set_font(Name(format!("F{index}").as_bytes()), text.size as f32).show(Str(&codes));
    }
    content.end_text();
}

/// As a composite font whose codes are the glyphs' numbers (ISO 32000-1, 9.7).
fn embed(
    pdf: &mut Pdf,
    next: &mut Ref,
    index: usize,
    Subset { typeface, numbers, glyphs }: &Subset,
) -> Result<Ref> {
    let [font, descendant, descriptor, program, map] = [(); 5].map(|()| next.bump());
    let data = subsetter::subset(typeface.data, typeface.index, numbers).map_err(cannot_draw)?;
    // A subset's name starts with six capitals of its own.
    let tag = String::from_iter(
        format!("{index:06}").bytes().map(|digit| char::from(digit - b'0' + b'A')),
    );
    let name =
        format!("{tag}+{}", typeface.family.replace(|c: char| !c.is_ascii_alphanumeric(), ""));
    let (name, face, is_cff) =
        (Name(name.as_bytes()), &typeface.face, typeface.face.tables().glyf.is_none());
    let thousandths = |units: i16| 1000.0 * typeface.ems(units) as f32;
    pdf.type0_font(font)
        .base_font(name)
        .encoding_predefined(Name(b"Identity-H"))
        .descendant_font(descendant)
        .to_unicode(map);

    let mut cid = pdf.cid_font(descendant);
    cid.subtype(if is_cff { CidFontType::Type0 } else { CidFontType::Type2 })
        .base_font(name)
        .system_info(IDENTITY)
        .font_descriptor(descriptor);
    if !is_cff {
        cid.cid_to_gid_map_predefined(Name(b"Identity"));
    }
    let (mut widths, mut meanings) = (cid.widths(), UnicodeCmap::new(Name(b"Meanings"), IDENTITY));
    for (&number, glyph) in glyphs {
        widths.same(number, number, 1000.0 * glyph.advance as f32);
        meanings.pair(number, glyph.sign);
    }
    widths.finish();
    cid.finish();
    pdf.cmap(map, &meanings.finish());

    let (bounds, mut metrics) = (face.global_bounding_box(), pdf.font_descriptor(descriptor));
    let [left, bottom, right, top] =
        [bounds.x_min, bounds.y_min, bounds.x_max, bounds.y_max].map(thousandths);
    metrics
        .name(name)
        .flags(FontFlags::SYMBOLIC)
        .bbox(Rect::new(left, bottom, right, top))
        .italic_angle(0.0)
        .stem_v(80.0);
    metrics
        .ascent(thousandths(face.ascender()))
        .descent(thousandths(face.descender()))
        .cap_height(thousandths(face.capital_height().unwrap_or(face.ascender())));
    if is_cff {
        metrics.font_file3(program)
    } else {
        metrics.font_file2(program)
    };
    metrics.finish();
    let mut stream = pdf.stream(program, &data);
    if is_cff {
        stream.pair(Name(b"Subtype"), Name(b"OpenType"));
    }
    Ok(font)
}
