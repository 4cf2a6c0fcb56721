//! The fonts of a picture: the built-in one or the user's, and the system's for what those lack.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::{Arc, Once};

use resvg::usvg::fontdb::{Database, Family, ID, Query, Source, Weight};
use resvg::usvg::{FontResolver, Options, Tree};
use ttf_parser::Face;

use super::cannot_draw;
use crate::base::error::{Error, Result, suggestion};
use crate::base::files::{excerpt, read_bytes};

const BUILT_IN: &str = "DejaVu Sans";
/// Fonts for Japanese have most of the same characters in other shapes, so these come first.
const PREFERRED: [&str; 6] = [
    BUILT_IN,
    "Noto Sans CJK SC",
    "Source Han Sans SC",
    "Microsoft YaHei",
    "PingFang SC",
    "WenQuanYi Micro Hei",
];
const LARGEST_FILE: u64 = 256 << 20;
/// Left alone, usvg draws a variable font at its default weight, which in Noto CJK is a hairline.
const REGULAR_WEIGHT: &str = "text { font-variation-settings: 'wght' 400 } \
    text[font-weight=bold] { font-variation-settings: 'wght' 700 }";

pub struct Fonts {
    database: Database,
    /// The regular face and the bold one.
    faces: [ID; 2],
}

impl Fonts {
    /// The user's choice is a font file or an installed family.
    pub fn new(choice: Option<&str>) -> Result<Self> {
        let mut database = Database::new();
        let family = choice.map_or(Ok(BUILT_IN.into()), |choice| {
            load(&mut database, choice)
                .map_err(|error| error.at(format!("--font {}", excerpt(choice))))
        })?;
        for data in [dejavu::sans::regular(), dejavu::sans::bold()] {
            database.load_font_source(Source::Binary(Arc::new(data)));
        }
        let faces = [Weight::NORMAL, Weight::BOLD]
            .map(|weight| find(&database, &family, weight).expect("the family was just loaded"));
        Ok(Self { database, faces })
    }

    /// A character that the font lacks counts as one em, which is the width of a Chinese one.
    /// So the layout does not depend on what is installed.
    pub fn width_in_ems(&self, text: &str, is_bold: bool) -> f64 {
        let measure = |data: &[u8], index| {
            let face = Face::parse(data, index).ok()?;
            Some(text.chars().map(|sign| glyph_width(&face, sign).unwrap_or(1.0)).sum())
        };
        let face = self.faces[usize::from(is_bold)];
        self.database.with_face_data(face, measure).flatten().unwrap_or_default()
    }

    /// Parses an SVG, and gives each of its characters a glyph.
    pub fn typeset(&self, svg: &str) -> Result<Tree> {
        let (mut database, faces) = (self.database.clone(), self.faces);
        let is_lacking = |sign| faces.iter().any(|&face| !has(&database, face, sign));
        let needs_system = svg.chars().filter(|sign| !sign.is_ascii()).any(is_lacking);
        let is_built_in = !needs_system && database.len() == faces.len();
        if needs_system {
            database.load_system_fonts();
        }
        let options = Options {
            fontdb: database.into(),
            // A weight turns usvg's cache of glyphs off, so the usual picture goes without.
            style_sheet: (!is_built_in).then(|| REGULAR_WEIGHT.into()),
            font_resolver: FontResolver {
                select_font: Box::new(move |font, _| {
                    Some(faces[usize::from(font.weight() > Weight::NORMAL.0)])
                }),
                select_fallback: Box::new(|sign, tried, database| fallback(database, tried, sign)),
            },
            ..Options::default()
        };
        Tree::from_str(svg, &options).map_err(cannot_draw)
    }
}

/// Loads the user's choice, and returns the name of its family.
fn load(database: &mut Database, choice: &str) -> Result<String> {
    let is_file = Path::new(choice).is_file();
    match is_file {
        true => database.load_font_data(read_bytes(Path::new(choice), LARGEST_FILE)?),
        false => database.load_system_fonts(),
    }
    // A file that was cut short may still name its family, but would draw nothing.
    let has_outlines = |data: &[u8], index| {
        let tables = Face::parse(data, index).map(|face| face.tables().clone());
        tables.is_ok_and(|it| it.glyf.is_some() || it.cff.is_some() || it.cff2.is_some())
    };
    let is_sound = |id| !is_file || database.with_face_data(id, has_outlines) == Some(true);
    let faces = database.faces().filter(|face| is_sound(face.id));
    let families = Vec::from_iter(faces.flat_map(|face| &face.families).map(|name| &*name.0));
    let family = match is_file {
        true => PREFERRED.iter().find(|name| families.contains(name)).or(families.first()),
        false => families.iter().chain([&BUILT_IN]).find(|name| name.eq_ignore_ascii_case(choice)),
    };
    family.map(|name| name.to_string()).ok_or_else(|| match is_file {
        true => Error::input("this is no TrueType or OpenType font with outlines"),
        false => Error::input(format!(
            "there is no such file or installed family; {}",
            suggestion(choice, BTreeSet::from_iter(families.iter().copied()))
        )),
    })
}

fn find(database: &Database, family: &str, weight: Weight) -> Option<ID> {
    database.query(&Query { families: &[Family::Name(family)], weight, ..Query::default() })
}

/// A character's width in ems, if the face has it.
fn glyph_width(face: &Face, sign: char) -> Option<f64> {
    let units = face.glyph_hor_advance(face.glyph_index(sign)?)?;
    Some(f64::from(units) / f64::from(face.units_per_em()))
}

fn has(database: &Database, face: ID, sign: char) -> bool {
    let width = |data: &[u8], index| glyph_width(&Face::parse(data, index).ok()?, sign);
    database.with_face_data(face, width).flatten().is_some()
}

fn fallback(database: &Database, tried: &[ID], sign: char) -> Option<ID> {
    static WARNING: Once = Once::new();
    let weight = database.face(tried[0])?.weight.max(Weight::NORMAL);
    let preferred = PREFERRED.iter().filter_map(|family| find(database, family, weight));
    let mut faces = preferred.chain(database.faces().map(|face| face.id));
    let found = faces.find(|face| !tried.contains(face) && has(database, *face, sign));
    if found.is_none() {
        WARNING.call_once(|| {
            crate::base::progress::warn(format!(
                "no font here has `{sign}`, so PNG and PDF pictures show a box; for Chinese, \
                 install Noto Sans CJK (on Debian, `apt install fonts-noto-cjk`), or give \
                 `evoply plot` a --font FILE"
            ));
        });
    }
    found
}
