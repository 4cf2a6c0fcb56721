//! Telling which encoding some bytes are in.

use std::str::FromStr;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_16BE, UTF_16LE};

use crate::base::error::{Error, Result, refuse};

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
/// docs/formats.md promises it, and chardetng does not look for it.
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
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(sample, false);
    detector.guess(None, Utf8Detection::Allow)
}
