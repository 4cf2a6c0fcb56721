//! Turning bytes into text, in whatever encoding and with whatever line endings they were saved.

use std::io::{self, BufRead, BufReader, Cursor, Read};
use std::str::FromStr;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};
use encoding_rs_io::DecodeReaderBytesBuilder;

use crate::base::error::{Error, Result, refuse};

/// A stream's encoding is guessed from this much of its start.
const LOOK_AHEAD_BYTES: u64 = 4 << 20;
/// The guess needs no more than this much after the first byte that is not ASCII.
const SAMPLE_BYTES: usize = 64 << 10;

const NOT_TEXT: &str =
    "this is binary data, or UTF-16 without a byte order mark; save it as plain text in UTF-8";

/// An encoding, such as the one that the user names in `--encoding gbk`.
#[derive(Clone, Copy)]
pub struct TextEncoding(&'static Encoding);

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

impl TextEncoding {
    /// The inverse of [`decode_verbatim`].
    pub fn encode(self, text: &str) -> Result<Vec<u8>> {
        // encoding_rs reads UTF-16, but does not write it.
        if self.0 == UTF_16LE || self.0 == UTF_16BE {
            let order = if self.0 == UTF_16LE { u16::to_le_bytes } else { u16::to_be_bytes };
            return Ok(text.encode_utf16().flat_map(order).collect());
        }
        match self.0.encode(text) {
            (bytes, _, false) => Ok(bytes.into()),
            _ => refuse!("this file's encoding cannot hold the new text; save it as UTF-8"),
        }
    }
}

/// The encoding that a byte order mark states, or else the `named` one, or else the likeliest.
fn encoding_of(bytes: &[u8], named: Option<TextEncoding>) -> Result<&'static Encoding> {
    let start = &bytes[..bytes.len().min(SAMPLE_BYTES)];
    let known = Encoding::for_bom(start).map(|marked| marked.0).or(named.map(|named| named.0));
    match start {
        [b'P', b'K', 3, 4, ..] | [0xd0, 0xcf, 0x11, 0xe0, ..] => {
            refuse!("this is a workbook or an archive, not text; save it as CSV, or unpack it")
        }
        [0x1f, 0x8b, ..] => refuse!("this file is compressed; unpack it first"),
        _ if known.unwrap_or(UTF_8).decode(start).0.contains('\0') => refuse!("{NOT_TEXT}"),
        _ => {}
    }
    Ok(known.unwrap_or_else(|| {
        let end = bytes.len().min(Encoding::ascii_valid_up_to(bytes) + SAMPLE_BYTES);
        let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
        detector.feed(&bytes[..end], false);
        detector.guess(None, Utf8Detection::Allow)
    }))
}

/// Decodes text that is in memory, and ends its lines with `\n`. Damaged bytes become U+FFFD.
pub fn decode_text(bytes: &[u8], named: Option<TextEncoding>) -> Result<String> {
    let text = text_reader(bytes, Some(TextEncoding(encoding_of(bytes, named)?)))?;
    // Files that were joined have byte order marks inside.
    Ok(io::read_to_string(text).map_err(Error::input)?.replace('\u{feff}', ""))
}

/// Decodes a stream in constant memory, and ends its lines with `\n`.
pub fn text_reader<R: Read>(
    mut source: R,
    named: Option<TextEncoding>,
) -> Result<impl BufRead + use<R>> {
    let mut start = Vec::new();
    source.by_ref().take(LOOK_AHEAD_BYTES).read_to_end(&mut start).map_err(Error::input)?;
    let text = DecodeReaderBytesBuilder::new()
        .encoding(Some(encoding_of(&start, named)?))
        .build(Cursor::new(start).chain(source));
    Ok(BufReader::new(UnixLines { text, after_return: false }))
}

/// Decodes a file that is to be changed and written back, so that all its other bytes stay.
/// Letters outside ASCII are only read rightly in UTF-8 and UTF-16.
pub fn decode_verbatim(bytes: &[u8]) -> Result<(String, TextEncoding)> {
    let encoding = match Encoding::for_bom(bytes) {
        Some((marked, _)) if marked != UTF_8 => marked,
        _ if str::from_utf8(bytes).is_ok() => UTF_8,
        // It has a character for every byte, and so carries any other encoding through unchanged.
        _ => WINDOWS_1252,
    };
    match encoding.decode_without_bom_handling_and_without_replacement(bytes) {
        Some(text) if !text.contains('\0') => Ok((text.into(), TextEncoding(encoding))),
        _ => refuse!("{NOT_TEXT}"),
    }
}

/// Turns CRLF and CR into LF, and drops the Ctrl-Z that ends a DOS file.
struct UnixLines<R> {
    text: R,
    after_return: bool,
}

impl<R: Read> Read for UnixLines<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let (mut count, mut kept) = (1, 0);
        // A read that keeps nothing would be taken for the end of the text.
        while kept == 0 && count > 0 {
            count = self.text.read(buffer)?;
            for index in 0..count {
                let byte = buffer[index];
                buffer[kept] = if byte == b'\r' { b'\n' } else { byte };
                kept += usize::from(byte != 0x1a && !(byte == b'\n' && self.after_return));
                self.after_return = byte == b'\r';
            }
        }
        Ok(kept)
    }
}

#[cfg(test)]
mod tests {
    use encoding_rs::{BIG5, GBK};

    use super::*;
    use crate::base::files::fuzz::mutations;

    fn decoded(bytes: &[u8]) -> String {
        decode_text(bytes, None).unwrap()
    }

    #[test]
    fn byte_order_marks_and_line_endings_vanish() {
        assert_eq!(decoded(b"\xef\xbb\xbfa\r\nb\rc\n\r\n\xef\xbb\xbf\x1a"), "a\nb\nc\n\n");
        assert_eq!(decoded(b""), "");
    }

    #[test]
    fn utf16_is_read_with_a_mark_or_by_name_and_otherwise_refused_with_the_cause() {
        for encoding in [UTF_16LE, UTF_16BE].map(TextEncoding) {
            let marked = encoding.encode("\u{feff}1. 兵一进一\r\n").unwrap();
            assert_eq!(decoded(&marked), "1. 兵一进一\n");
            assert_eq!(decode_text(&marked[2..], Some(encoding)).unwrap(), "1. 兵一进一\n");
            assert_eq!(decode_text(&marked[2..], None), Err(Error::input(NOT_TEXT)));
        }
    }

    #[test]
    fn legacy_encodings_are_told_apart_in_short_texts() {
        let cases = [
            (GBK, "1. 炮二平五"),
            (BIG5, "1. 炮二平五"),
            (GBK, "1. 馬八進七 車９進１"),
            (BIG5, "1. 馬八進七 車９進１"),
            (GBK, "name,value\n机动性,3\n"),
            (BIG5, "name,value\n機動性,3\n國王安全,4\n"),
            (WINDOWS_1252, "# Größe der Ketten, für später\n"),
            (WINDOWS_1252, "game = “dots”\n"),
            (WINDOWS_1252, "[White \"Álvarez\"]"),
            (UTF_8, "é"),
        ];
        for (encoding, text) in cases {
            assert_eq!(decoded(&encoding.encode(text).0), text, "{}", encoding.name());
        }
    }

    #[test]
    fn the_encoding_may_show_late_and_chunks_may_end_anywhere() {
        for padding in 0..4 {
            let start = "x".repeat(2 * SAMPLE_BYTES - padding);
            let text = format!("{start}\r\n{}", "炮二平五\r\n".repeat(14_000));
            let stream = text_reader(Cursor::new(BIG5.encode(&text).0), None).unwrap();
            assert!(io::read_to_string(stream).unwrap() == text.replace('\r', ""));
        }
    }

    #[test]
    fn a_named_encoding_overrules_the_guess() {
        let bytes = GBK.encode("炮二平五").0;
        assert_eq!(decode_text(&bytes, "Big5".parse().ok()).unwrap(), BIG5.decode(&bytes).0);
        assert!("klingon".parse::<TextEncoding>().is_err());
    }

    #[test]
    fn damaged_text_never_panics() {
        for bytes in mutations(&GBK.encode("[Event \"对局\"]\r\n1. 炮二平五").0, 500) {
            assert!(!decode_text(&bytes, None).unwrap_or_default().contains('\r'));
        }
    }
}
