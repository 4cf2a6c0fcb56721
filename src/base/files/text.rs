//! Text in whatever encoding and line endings it was saved with, as UTF-8 with `\n`.

use std::fs::File;
use std::io::{self, BufRead, ErrorKind, Read};
use std::path::Path;

use encoding_rs::{Decoder, Encoding};

use super::encoding::{self, TextEncoding};
use crate::base::error::{Error, Result, refuse};

/// The largest file that is read whole.
const MAX_TEXT_BYTES: u64 = 64 << 20;
/// How much is decoded at a time, and how much an encoding is guessed from.
const CHUNK_BYTES: u64 = 64 << 10;

/// Opens a user's file for reading.
pub fn open(path: &Path) -> Result<File> {
    if path.is_dir() {
        refuse!("{}: this is a folder; name a file", path.display());
    }
    File::open(path).map_err(|cause| match cause.kind() {
        ErrorKind::NotFound => Error::input("no such file; check the path").in_file(path),
        _ => read_error(cause).in_file(path),
    })
}

pub fn read_error(cause: io::Error) -> Error {
    Error::input(format!("cannot read: {cause}"))
}

/// Reads a whole file of at most `limit` bytes.
pub fn read_bytes(path: &Path, limit: u64) -> Result<Vec<u8>> {
    let file = open(path)?;
    let stated = file.metadata().map_or(0, |metadata| metadata.len());
    let mut bytes = Vec::new();
    if stated <= limit {
        // A pipe or a device states no size.
        let read = file.take(limit.saturating_add(1)).read_to_end(&mut bytes);
        read.map_err(|cause| read_error(cause).in_file(path))?;
    }
    if stated.max(bytes.len() as u64) > limit {
        let megabytes = limit.div_ceil(1 << 20);
        refuse!("{}: larger than the limit of {megabytes} MB for such a file", path.display());
    }
    Ok(bytes)
}

/// Reads a text file whole. Errors name the file.
pub fn read_text(path: &Path) -> Result<String> {
    decode_text(&read_bytes(path, MAX_TEXT_BYTES)?, None).map_err(|error| error.in_file(path))
}

/// Decodes text that is already in memory.
pub fn decode_text(bytes: &[u8], encoding: Option<TextEncoding>) -> Result<String> {
    let mut text = String::new();
    let mut reader = TextReader::new(bytes, encoding)?;
    reader.read_to_string(&mut text).map_err(read_error)?;
    Ok(text)
}

/// Decodes a stream in constant memory. Damaged bytes become U+FFFD.
pub struct TextReader<'a> {
    source: Box<dyn Read + Send + 'a>,
    /// Absent while everything so far has been ASCII, which tells nothing.
    decoder: Option<Decoder>,
    text: String,
    consumed: usize,
    after_return: bool,
    finished: bool,
}

impl<'a> TextReader<'a> {
    /// Refuses binary data. A byte order mark overrules `forced`.
    pub fn new(source: impl Read + Send + 'a, forced: Option<TextEncoding>) -> Result<Self> {
        let mut reader = Self {
            source: Box::new(source),
            decoder: None,
            text: String::new(),
            consumed: 0,
            after_return: false,
            finished: false,
        };
        let mut bytes = Vec::new();
        reader.read_chunk(&mut bytes).map_err(read_error)?;
        let known = Encoding::for_bom(&bytes)
            .map(|(encoding, _)| encoding)
            .or(forced.map(|forced| forced.0))
            .or_else(|| encoding::unmarked_utf16(&bytes));
        if known.is_none_or(Encoding::is_ascii_compatible) {
            encoding::refuse_binary(&bytes)?;
        }
        reader.decoder = known.map(Encoding::new_decoder_without_bom_handling);
        reader.decode(bytes).map_err(read_error)?;
        // UTF-32 starts with the same mark as UTF-16.
        if reader.text.starts_with('\0') {
            encoding::refuse_binary(&[0])?;
        }
        Ok(reader)
    }

    fn read_chunk(&mut self, bytes: &mut Vec<u8>) -> io::Result<()> {
        let count = self.source.by_ref().take(CHUNK_BYTES).read_to_end(bytes)?;
        self.finished = (count as u64) < CHUNK_BYTES;
        Ok(())
    }

    fn decode(&mut self, mut bytes: Vec<u8>) -> io::Result<()> {
        if self.decoder.is_none() && !bytes.is_ascii() {
            // The telling bytes may have only just begun.
            if !self.finished {
                self.read_chunk(&mut bytes)?;
            }
            self.decoder = Some(encoding::guess(&bytes).new_decoder_without_bom_handling());
        }
        let mut text = String::new();
        if let Some(decoder) = &mut self.decoder {
            text.reserve(decoder.max_utf8_buffer_length(bytes.len()).unwrap_or_default());
            let _ = decoder.decode_to_string(&bytes, &mut text, self.finished);
        } else {
            text.push_str(&String::from_utf8_lossy(&bytes));
        }
        self.text.clear();
        self.consumed = 0;
        for character in text.chars() {
            match character {
                '\n' if self.after_return => {}
                '\r' => self.text.push('\n'),
                // Joined files have byte order marks inside; DOS files end in Ctrl-Z.
                '\u{feff}' | '\u{1a}' => {}
                _ => self.text.push(character),
            }
            self.after_return = character == '\r';
        }
        Ok(())
    }
}

impl BufRead for TextReader<'_> {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        while self.consumed == self.text.len() && !self.finished {
            let mut bytes = Vec::new();
            self.read_chunk(&mut bytes)?;
            self.decode(bytes)?;
        }
        Ok(&self.text.as_bytes()[self.consumed..])
    }

    fn consume(&mut self, amount: usize) {
        self.consumed = self.text.len().min(self.consumed + amount);
    }
}

impl Read for TextReader<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.fill_buf()?.read(buffer)?;
        self.consume(count);
        Ok(count)
    }
}

#[cfg(test)]
mod tests {
    use encoding_rs::{BIG5, GBK, UTF_8, WINDOWS_1252};

    use super::*;
    use crate::base::files::fuzz::mutations;

    fn decoded(bytes: &[u8]) -> String {
        decode_text(bytes, None).unwrap()
    }

    #[test]
    fn byte_order_marks_and_line_endings_vanish() {
        assert_eq!(decoded(b"\xef\xbb\xbfa\r\nb\rc\n\r\n\x1a"), "a\nb\nc\n\n");
        assert_eq!(decoded(b""), "");
    }

    #[test]
    fn utf16_is_read_with_or_without_a_mark() {
        for text in ["\u{feff}game = 1\r\n", "a", "1. 兵一进一 车一平二\n"] {
            for order in [u16::to_le_bytes, u16::to_be_bytes] {
                let bytes: Vec<u8> = text.encode_utf16().flat_map(order).collect();
                assert_eq!(decoded(&bytes), text.replace(['\u{feff}', '\r'], ""));
            }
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
            let start = "x".repeat(2 * CHUNK_BYTES as usize - padding);
            let text = format!("{start}\r\n{}", "炮二平五\r\n".repeat(14_000));
            assert!(decoded(&BIG5.encode(&text).0) == text.replace('\r', ""));
        }
    }

    #[test]
    fn a_named_encoding_overrules_the_guess() {
        let bytes = GBK.encode("炮二平五").0;
        assert_eq!(decode_text(&bytes, "Big5".parse().ok()).unwrap(), BIG5.decode(&bytes).0);
        assert!("klingon".parse::<TextEncoding>().is_err());
    }

    #[test]
    fn what_is_not_a_text_file_is_refused_with_the_cause() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("a");
        let message = |path: &Path| read_text(path).unwrap_err().to_string();
        assert!(message(folder.path()).contains("folder"));
        assert!(message(&path).contains("no such file"));
        std::fs::write(&path, b"\x7fELF\x02\x01\0\0\0\0").unwrap();
        assert!(message(&path).contains("binary"));
        std::fs::write(&path, b"PK\x03\x04").unwrap();
        assert!(message(&path).contains("save it as CSV"));
        File::create(&path).unwrap().set_len(MAX_TEXT_BYTES + 1).unwrap();
        assert!(message(&path).contains("64 MB"));
    }

    #[test]
    fn damaged_text_never_panics() {
        for bytes in mutations(&GBK.encode("[Event \"对局\"]\r\n1. 炮二平五").0, 500) {
            assert!(!decode_text(&bytes, None).unwrap_or_default().contains('\r'));
        }
    }
}
