//! The book file.
//!
//! After the signature come the format, the game's name and its length, then each position's
//! 8-byte key, number of moves, and each move's code, wins, draws and losses. All numbers but the
//! keys are LEB128. The first 8 bytes of the SHA-256 of all that end the file.

use std::path::Path;

use sha2::{Digest, Sha256};

use super::{Book, Entry, Results};
use crate::base::error::{Error, Result, refuse};
use crate::base::files::{self, PORTABLE_FORMAT};
use crate::games::registry::GAMES;

const SIGNATURE: &[u8] = b"evoply book\0";
const MAX_BYTES: u64 = 1 << 30;
/// The path that stands for the book in the binary.
pub const BUILTIN: &str = "builtin";

impl Book {
    /// Reads a book file, or the one named `builtin`.
    pub fn read(path: &Path) -> Result<Self> {
        if path == Path::new(BUILTIN)
            && let Some(book) = GAMES.iter().find_map(|game| game.shipped_book)
        {
            return Self::from_bytes(book);
        }
        Self::from_bytes(&files::read_bytes(path, MAX_BYTES)?).map_err(|error| error.in_file(path))
    }

    /// Whether a file starts as a book does.
    pub fn is_shown_by(start: &[u8]) -> bool {
        start.starts_with(SIGNATURE)
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = SIGNATURE.to_vec();
        put_number(&mut bytes, PORTABLE_FORMAT.into());
        put_number(&mut bytes, self.game.len() as u64);
        bytes.extend(self.game.bytes());
        for moves in self.entries.chunk_by(|a, b| a.key == b.key) {
            bytes.extend(moves[0].key.to_le_bytes());
            put_number(&mut bytes, moves.len() as u64);
            for &Entry { code, results, .. } in moves {
                for number in [code.into(), results.wins, results.draws, results.losses] {
                    put_number(&mut bytes, number);
                }
            }
        }
        bytes.extend(checksum(&bytes));
        bytes
    }

    pub(super) fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let damaged = || Error::input("the book is damaged or cut short; build it again");
        let Some(mut rest) = bytes.strip_prefix(SIGNATURE) else {
            refuse!("this is not an evoply book; make one with `evoply book build`");
        };
        files::check_format(take_number(&mut rest).ok_or_else(damaged)?)?;
        let (body, stated) = rest.split_last_chunk().ok_or_else(damaged)?;
        let is_whole = checksum(&bytes[..bytes.len() - stated.len()]) == *stated;
        is_whole.then(|| Self::from_body(body)).flatten().ok_or_else(damaged)
    }

    pub(super) fn from_body(mut body: &[u8]) -> Option<Self> {
        let body = &mut body;
        let length = take_number(body)? as usize;
        let game = String::from_utf8(body.split_off(..length)?.to_vec()).ok()?;
        let mut entries = Vec::new();
        while !body.is_empty() {
            let key = u64::from_le_bytes(body.split_off(..8)?.try_into().ok()?);
            for _ in 0..take_number(body)? {
                let mut next = || take_number(body);
                let code = next()?.try_into().ok()?;
                let results = Results { wins: next()?, draws: next()?, losses: next()? };
                entries.push(Entry { key, code, results });
            }
        }
        entries
            .is_sorted_by(|a, b| (a.key, a.code) < (b.key, b.code))
            .then_some(Self { game, entries })
    }
}

fn checksum(bytes: &[u8]) -> [u8; 8] {
    let digest = Sha256::digest(bytes);
    std::array::from_fn(|index| digest[index])
}

fn put_number(bytes: &mut Vec<u8>, mut number: u64) {
    while number >= 0x80 {
        bytes.push(number as u8 | 0x80);
        number >>= 7;
    }
    bytes.push(number as u8);
}

/// At most five bytes, which keeps sums of such numbers far from overflow.
fn take_number(bytes: &mut &[u8]) -> Option<u64> {
    let mut number = 0;
    for shift in (0..35).step_by(7) {
        let byte = *bytes.split_off_first()?;
        number |= u64::from(byte & 0x7f) << shift;
        if byte < 0x80 {
            return Some(number);
        }
    }
    None
}
