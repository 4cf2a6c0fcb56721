//! Telling which encoding some bytes are in.

use std::str::FromStr;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{BIG5, Encoding, GB18030, UTF_8, UTF_16BE, UTF_16LE};

use crate::base::error::{Error, Result, refuse};

/// What Chinese move notation is made of. It settles records too short for statistics.
const XIANGQI_NOTATION: &str = "车車俥马馬傌炮砲包兵卒相象士仕帅帥将將进進退平前中后後\
                                一二三四五六七八九１２３４５６７８９";

/// An encoding that the user names, as in `--encoding gbk`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TextEncoding(pub(super) &'static Encoding);

impl FromStr for TextEncoding {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        let label = match name.to_lowercase().as_str() {
            "cp936" => "gbk",
            "cp950" | "big-5" => "big5",
            "utf16" => "utf-16",
            _ => name,
        };
        match Encoding::for_label_no_replacement(label.as_bytes()) {
            Some(encoding) => Ok(Self(encoding)),
            None => refuse!("unknown encoding `{name}`; try utf-8, gbk, big5 or utf-16le"),
        }
    }
}

/// UTF-16 without a byte order mark, which shows in the zero halves of its ASCII characters.
pub(super) fn unmarked_utf16(sample: &[u8]) -> Option<&'static Encoding> {
    let pairs = sample.as_chunks::<2>().0;
    let ascii_units = |unit: fn([u8; 2]) -> u16| {
        pairs.iter().try_fold(0, |count, &pair| match unit(pair) {
            0x09 | 0x0a | 0x0d | 0x20..=0x7e => Some(count + 1),
            0..=0x08 => None,
            _ => Some(count),
        })
    };
    let (little, big) = (ascii_units(u16::from_le_bytes), ascii_units(u16::from_be_bytes));
    let count: usize = little.max(big)?;
    (count * 10 > pairs.len()).then_some(if little >= big { UTF_16LE } else { UTF_16BE })
}

/// Refuses what is not text in any byte-wide encoding.
pub(super) fn refuse_binary(sample: &[u8]) -> Result<()> {
    if sample.starts_with(b"PK\x03\x04") || sample.starts_with(b"\xd0\xcf\x11\xe0") {
        refuse!("this is a workbook or an archive, not text; save it as CSV, or unpack it");
    }
    if sample.starts_with(b"\x1f\x8b") {
        refuse!("this file is compressed; unpack it first");
    }
    if sample.contains(&0) {
        refuse!("this is binary data, not text; save it as plain text in UTF-8");
    }
    Ok(())
}

/// The likeliest byte-wide encoding of a sample that may end in the middle of a character.
pub(super) fn guess(sample: &[u8]) -> &'static Encoding {
    if is_mostly_utf8(sample) {
        return UTF_8;
    }
    // The byte pairs of each standard's punctuation and everyday characters.
    let gbk = chinese_score(sample, GB18030, |pair| {
        matches!(pair, [0xa1..=0xa3 | 0xb0..=0xd7, 0xa1..=0xfe])
    });
    let big5 = chinese_score(
        sample,
        BIG5,
        |pair| matches!(pair, [0xa1..=0xc5, 0x40..=0x7e | 0xa1..=0xfe] | [0xc6, 0x40..=0x7e]),
    );
    if gbk != big5 {
        return if gbk > big5 { GB18030 } else { BIG5 };
    }
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(sample, false);
    detector.guess(gbk.map(|_| &b"cn"[..]), Utf8Detection::Deny)
}

/// A few damaged bytes do not turn UTF-8 into something else.
fn is_mostly_utf8(sample: &[u8]) -> bool {
    let (mut good, mut bad) = (0, 0);
    for chunk in sample.utf8_chunks() {
        good += chunk.valid().chars().filter(|c| !c.is_ascii()).count();
        bad += usize::from(!chunk.invalid().is_empty());
    }
    bad * 8 <= good
}

/// How much the sample reads like Chinese in a double-byte encoding; `None` if it does not.
fn chinese_score(
    sample: &[u8],
    encoding: &'static Encoding,
    is_everyday: fn(&[u8]) -> bool,
) -> Option<usize> {
    let (mut characters, mut everyday, mut rest) = (0, 0, sample);
    while let Some(start) = rest.iter().position(|byte| !byte.is_ascii()) {
        let (pair, after) = rest[start..].split_at_checked(2).unwrap_or_default();
        characters += 1;
        everyday += usize::from(is_everyday(pair));
        rest = after;
    }
    let text = encoding.decode_without_bom_handling(sample).0;
    let notation = text.chars().filter(|&c| !c.is_ascii() && XIANGQI_NOTATION.contains(c)).count();
    let score = everyday + 2 * notation;
    (score * 2 > characters).then_some(score)
}
