//! A scene as SVG.

use askama::filters::{Html, escape};
use tiny_skia::PathSegment;

use super::fonts::BUILT_IN;
use super::scene::{Colour, Scene, Shape, Spot, Text};

pub fn write(scene: &Scene) -> String {
    let ([width, height], zoom) = (scene.size, scene.zoom);
    let mut svg = format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{:.1}\" height=\"{:.1}\" viewBox=\"0 0 {width:.1} {height:.1}\" \
         font-family=\"{BUILT_IN}, Verdana, sans-serif\" stroke-linejoin=\"round\">\n<rect width=\"100%\" height=\"100%\" fill=\"#fff\"/>\n",
        width * zoom,
        height * zoom
    );
    for (shape, Colour([red, green, blue], opacity)) in &scene.shapes {
        let mut colour = format!("\"#{red:02x}{green:02x}{blue:02x}\"");
        colour.extend((*opacity < 1.0).then(|| format!(" opacity=\"{opacity}\"")));
        svg += &match shape {
            Shape::Area(outline) => {
                format!("<polygon points=\"{}\" fill={colour}/>\n", points(outline))
            }
            Shape::Line(path, pen) => {
                let dashes = Vec::from_iter(pen.dashes.iter().map(f32::to_string)).join(" ");
                let dashes = if dashes.is_empty() {
                    dashes
                } else {
                    format!(" stroke-dasharray=\"{dashes}\"")
                };
                format!(
                    "<polyline points=\"{}\" fill=\"none\" stroke={colour} stroke-width=\"{}\"{dashes}/>\n",
                    points(path),
                    pen.width
                )
            }
            // A reader may lack the user's font.
            Shape::Text(text) if scene.fonts.chosen.is_some() => {
                format!(
                    "<path aria-label=\"{}\" d=\"{}\" fill={colour}/>\n",
                    words(text),
                    outlines(text)
                )
            }
            Shape::Text(text) => {
                let Text { origin: [x, y], size, .. } = text;
                let length = size * text.glyphs.iter().map(|glyph| glyph.advance).sum::<f64>();
                let turn = if text.is_upright {
                    format!(" transform=\"rotate(-90 {x:.1} {y:.1})\"")
                } else {
                    String::new()
                };
                let weight = if text.is_bold { " font-weight=\"bold\"" } else { "" };
                // Held by its middle, it stays in place in a font of another width.
                format!(
                    "<text x=\"{:.1}\" y=\"{y:.1}\" text-anchor=\"middle\" textLength=\"{length:.1}\" font-size=\"{size}\"{weight}{turn} fill={colour}>{}</text>\n",
                    x + length / 2.0,
                    words(text)
                )
            }
        };
    }
    svg + "</svg>\n"
}

fn points(spots: &[Spot]) -> String {
    Vec::from_iter(spots.iter().map(|[x, y]| format!("{x:.1},{y:.1}"))).join(" ")
}

fn words(text: &Text) -> String {
    let Ok(escaped) = escape(String::from_iter(text.glyphs.iter().map(|glyph| glyph.sign)), Html);
    escaped.to_string()
}

fn outlines(text: &Text) -> String {
    let mut path = String::new();
    for outline in text.outlines() {
        for segment in outline.segments() {
            let (verb, spots) = match segment {
                PathSegment::MoveTo(to) => ('M', vec![to]),
                PathSegment::LineTo(to) => ('L', vec![to]),
                PathSegment::QuadTo(via, to) => ('Q', vec![via, to]),
                PathSegment::CubicTo(first, second, to) => ('C', vec![first, second, to]),
                PathSegment::Close => ('Z', vec![]),
            };
            path.push(verb);
            path.extend(spots.iter().map(|spot| format!("{:.2} {:.2} ", spot.x, spot.y)));
        }
    }
    path
}
