//! XQStudio's binary record. Versions after 10 scramble the position and the moves.

use std::io::{BufReader, ErrorKind, Read};

use super::placement::{self, PIECES};
use crate::base::error::{Error, Result, refuse};
use crate::base::files::{TextEncoding, decode_text, read_error};
use crate::games::records::replay::placed;

use crate::games::records::{MAX_PLIES, Reading, Tags};
use crate::games::xiangqi::Square;
use crate::games::{Game, Side};

const HEADER_BYTES: usize = 1024;
const LAST_PLAIN_VERSION: u8 = 10;
const FIRST_ROTATED_VERSION: u8 = 12;
const LAST_VERSION: u8 = 18;
const PIECES_AT: usize = 0x10;
const MOVER_AT: usize = 0x32;
const RESULT_AT: usize = 0x33;
/// Each text's tag, offset and room; its first byte is its length.
const TEXTS: [(&str, usize, usize); 7] = [
    ("Event", 0xd0, 64),
    ("Title", 0x50, 64),
    ("Date", 0x110, 16),
    ("Site", 0x120, 16),
    ("Red", 0x130, 16),
    ("Black", 0x140, 16),
    ("Annotator", 0x1d0, 16),
];
/// The format masks its key stream with these bytes.
const STREAM_MASK: &[u8; 32] = b"[(C) Copyright Mr. Dong Shiwei.]";

pub fn has_signature(start: &[u8]) -> bool {
    matches!(start, [b'X', b'Q', version, rest @ ..] if *version < b' ' && rest.contains(&0))
}

/// What is added to each part of a scrambled file; all zero for a plain one.
#[derive(Default)]
struct Keys {
    piece: u8,
    from: u8,
    to: u8,
    comment_length: u32,
    stream: [u8; 32],
}

impl Keys {
    fn of(header: &[u8; HEADER_BYTES]) -> Self {
        if header[2] <= LAST_PLAIN_VERSION {
            return Self::default();
        }
        let chain = |byte: u8, previous: u8| {
            byte.wrapping_mul(byte).wrapping_mul(54).wrapping_add(221).wrapping_mul(previous)
        };
        let piece = chain(header[13], header[13]);
        let from = chain(header[14], piece);
        let stream_key = |index: usize| header[8 + index] | (header[12 + index] & header[3]);
        Self {
            piece,
            from,
            to: chain(header[15], from),
            comment_length: u32::from(u16::from_be_bytes([header[12], header[13]])) % 32_000 + 767,
            stream: std::array::from_fn(|index| stream_key(index % 4) & STREAM_MASK[index]),
        }
    }
}

/// The tree of moves. It is stored depth first, so the main line comes before any variation.
struct Nodes<R> {
    source: BufReader<R>,
    offset: u64,
    is_plain: bool,
    keys: Keys,
}

impl<R: Read> Nodes<R> {
    fn word(&mut self) -> Result<[u8; 4]> {
        let mut word = [0; 4];
        fill(&mut self.source, &mut word)?;
        for byte in &mut word {
            *byte = byte.wrapping_sub(self.keys.stream[(self.offset % 32) as usize]);
            self.offset += 1;
        }
        Ok(word)
    }

    /// A node's two points as stored, and whether the line goes on.
    fn node(&mut self) -> Result<([u8; 2], bool)> {
        let [from, to, flags, _] = self.word()?;
        let goes_on = flags & if self.is_plain { 0xf0 } else { 0x80 } != 0;
        if goes_on && (self.is_plain || flags & 0x20 != 0) {
            let length = u32::from_le_bytes(self.word()?).wrapping_sub(self.keys.comment_length);
            let mut comment = self.source.by_ref().take(length.into());
            self.offset += std::io::copy(&mut comment, &mut std::io::sink()).map_err(read_error)?;
        }
        let from = from.wrapping_sub(24).wrapping_sub(self.keys.from);
        Ok(([from, to.wrapping_sub(32).wrapping_sub(self.keys.to)], goes_on))
    }

    fn main_line(&mut self) -> Result<Vec<[Option<Square>; 2]>> {
        let mut line = Vec::new();
        // The root holds no move.
        let (_, mut goes_on) = self.node()?;
        while goes_on {
            if line.len() == MAX_PLIES {
                refuse!("more than {MAX_PLIES} moves");
            }
            let points;
            (points, goes_on) = self.node()?;
            line.push(points.map(point));
        }
        Ok(line)
    }
}

fn fill(source: &mut impl Read, buffer: &mut [u8]) -> Result<()> {
    source.read_exact(buffer).map_err(|cause| match cause.kind() {
        ErrorKind::UnexpectedEof => Error::input("the XQF file is cut short; fetch it again"),
        _ => read_error(cause),
    })
}

fn point(byte: u8) -> Option<Square> {
    Square::new(byte / 10, byte % 10)
}

pub fn read(source: impl Read, game: &dyn Game, encoding: Option<TextEncoding>) -> Result<Reading> {
    let mut source = BufReader::new(source);
    let mut header = [0; HEADER_BYTES];
    fill(&mut source, &mut header)?;
    let version = header[2];
    if version > LAST_VERSION {
        refuse!("XQF version {version} is newer than {LAST_VERSION}; export the game as PGN");
    }
    let keys = Keys::of(&header);
    let mut points: [_; PIECES] =
        std::array::from_fn(|index| point(header[PIECES_AT + index].wrapping_sub(keys.piece)));
    if version >= FIRST_ROTATED_VERSION {
        points.rotate_right((usize::from(keys.piece) + 1) % PIECES);
    }
    let line =
        Nodes { source, offset: 0, is_plain: version <= LAST_PLAIN_VERSION, keys }.main_line()?;
    let mover = if header[MOVER_AT] == 1 { Side::Second } else { Side::First };
    let result =
        ["1-0", "0-1", "1/2-1/2"].get(usize::from(header[RESULT_AT]).wrapping_sub(1)).copied();
    let replay = placement::replay(game, &points, mover, &line);
    placed(replay.map(|replay| replay.finish(result, tags(&header, encoding))), || "game 1".into())
}

/// The texts are decoded together, since one name is too short to show its encoding.
fn tags(header: &[u8; HEADER_BYTES], encoding: Option<TextEncoding>) -> Tags {
    let mut joined = Vec::new();
    for (_, offset, room) in TEXTS {
        let text = &header[offset + 1..][..usize::from(header[offset]).min(room - 1)];
        joined.extend(text.iter().take_while(|&&byte| byte >= b' ').chain(b"\n"));
    }
    let texts = decode_text(&joined, encoding).unwrap_or_default();
    let named = TEXTS.iter().zip(texts.lines());
    named.map(|(text, value)| (text.0.into(), value.trim().into())).collect()
}
