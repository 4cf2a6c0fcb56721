//! Finding a glyph for each character: in the user's font, the built-in one, or one of the system's.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::{LazyLock, Mutex, Once, PoisonError};

use fontdb::{Database, FaceInfo, ID, Weight};
use ttf_parser::{Face, GlyphId};

use crate::base::error::{Error, Result, suggestion};
use crate::base::files::{excerpt, read_bytes};

pub const BUILT_IN: &str = "DejaVu Sans";
/// Fonts for Japanese have most of the same characters, in other shapes.
const PREFERRED: [&str; 5] = [
    "Noto Sans CJK SC",
    "Source Han Sans SC",
    "Microsoft YaHei",
    "PingFang SC",
    "WenQuanYi Micro Hei",
];
const LARGEST_FILE: u64 = 256 << 20;

pub struct Typeface {
    pub family: String,
    pub data: &'static [u8],
    pub index: u32,
    pub face: Face<'static>,
}

impl Typeface {
    /// A process uses few, so each is kept to its end.
    fn new(family: &str, data: &'static [u8], index: u32) -> Option<&'static Self> {
        let face = Face::parse(data, index).ok().filter(has_outlines)?;
        Some(Box::leak(Box::new(Self { family: family.into(), data, index, face })))
    }

    fn of(fonts: &Database, info: &FaceInfo) -> Option<&'static Self> {
        let data = fonts.with_face_data(info.id, |data, _| data.to_vec())?;
        Self::new(&info.families.first()?.0, data.leak(), info.index)
    }

    /// A length in the font's units, in ems.
    pub fn ems(&self, units: impl Into<f64>) -> f64 {
        units.into() / f64::from(self.face.units_per_em())
    }

    fn glyph(&'static self, sign: char) -> Option<Glyph> {
        let id = self.face.glyph_index(sign)?;
        Some(Glyph {
            typeface: self,
            id,
            sign,
            advance: self.ems(self.face.glyph_hor_advance(id)?),
        })
    }
}

fn has_outlines(face: &Face) -> bool {
    face.tables().glyf.is_some() || face.tables().cff.is_some()
}

#[derive(Clone, Copy)]
pub struct Glyph {
    pub typeface: &'static Typeface,
    pub id: GlyphId,
    pub sign: char,
    /// In ems.
    pub advance: f64,
}

/// Regular, and bold.
static OWN: LazyLock<[&Typeface; 2]> = LazyLock::new(|| {
    [dejavu::sans::regular(), dejavu::sans::bold()]
        .map(|data| Typeface::new(BUILT_IN, data, 0).expect("the built-in font is sound"))
});

static SYSTEM: LazyLock<Database> = LazyLock::new(|| {
    let mut fonts = Database::new();
    fonts.load_system_fonts();
    fonts
});

/// The faces in a fixed order, with the plainest of the preferred families first.
fn ranked(fonts: &Database, weight: Weight) -> Vec<&FaceInfo> {
    let mut faces = Vec::from_iter(fonts.faces());
    faces.sort_by_key(|info| {
        let place =
            PREFERRED.iter().position(|name| info.families.iter().any(|own| own.0 == *name));
        let oddity = (
            info.style != fontdb::Style::Normal,
            info.weight.0.abs_diff(weight.0),
            info.stretch.to_number().abs_diff(5),
        );
        (place.unwrap_or(PREFERRED.len()), oddity, &info.post_script_name)
    });
    faces
}

fn from_the_system(sign: char) -> Option<Glyph> {
    type Found = (BTreeMap<char, Option<ID>>, BTreeMap<ID, Option<&'static Typeface>>);
    static FOUND: Mutex<Found> = Mutex::new((BTreeMap::new(), BTreeMap::new()));
    let (homes, loaded) = &mut *FOUND.lock().unwrap_or_else(PoisonError::into_inner);
    let has_it = |data: &[u8], index| {
        Face::parse(data, index)
            .is_ok_and(|face| has_outlines(&face) && face.glyph_index(sign).is_some())
    };
    let mut ids =
        std::iter::once_with(|| ranked(&SYSTEM, Weight::NORMAL)).flatten().map(|info| info.id);
    let id = (*homes
        .entry(sign)
        .or_insert_with(|| ids.find(|&id| SYSTEM.with_face_data(id, has_it) == Some(true))))?;
    (*loaded.entry(id).or_insert_with(|| Typeface::of(&SYSTEM, SYSTEM.face(id)?)))?.glyph(sign)
}

#[derive(Clone, Copy, Default)]
pub struct Fonts {
    /// The user's: regular, and bold.
    pub chosen: Option<[&'static Typeface; 2]>,
}

impl Fonts {
    /// With a font file, or an installed family.
    pub fn with(choice: &str) -> Result<Self> {
        let (mut own, is_file) = (Database::new(), Path::new(choice).is_file());
        if is_file {
            own.load_font_data(read_bytes(Path::new(choice), LARGEST_FILE)?);
        }
        let fonts = if is_file { &own } else { &*SYSTEM };
        let fits = |info: &&FaceInfo| {
            is_file || info.families.iter().any(|own| own.0.eq_ignore_ascii_case(choice))
        };
        let face = |weight| Typeface::of(fonts, ranked(fonts, weight).into_iter().find(fits)?);
        let Some((regular, bold)) = face(Weight::NORMAL).zip(face(Weight::BOLD)) else {
            let families = std::collections::BTreeSet::from_iter(
                fonts.faces().flat_map(|info| &info.families).map(|own| &*own.0),
            );
            let why = match is_file {
                true => "this is no TrueType or OpenType font with outlines".into(),
                false => format!(
                    "there is no such file or installed family; {}",
                    suggestion(choice, families)
                ),
            };
            return Err(Error::Input(why).at(format!("--font {}", excerpt(choice))));
        };
        Ok(Self { chosen: Some([regular, bold]) })
    }

    pub fn glyph(self, sign: char, is_bold: bool) -> Glyph {
        static WARNING: Once = Once::new();
        let own = OWN[usize::from(is_bold)];
        let mut typefaces =
            self.chosen.map(|pair| pair[usize::from(is_bold)]).into_iter().chain([own]);
        typefaces.find_map(|typeface| typeface.glyph(sign)).or_else(|| from_the_system(sign)).unwrap_or_else(|| {
            WARNING.call_once(|| {
                crate::base::progress::warn(format!(
                    "no font here has `{sign}`, so PNG and PDF pictures show a box; for Chinese, install Noto Sans CJK \
                     (on Debian, `apt install fonts-noto-cjk`), or give `evoply plot` a --font FILE"
                ));
            });
            Glyph { typeface: own, id: own.face.glyph_index('□').unwrap_or_default(), sign, advance: 1.0 }
        })
    }
}
