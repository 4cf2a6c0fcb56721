//! Moves by coordinates: ICCS (`h2e2`, `H2-E2`) and chess-like algebraic (`Che2`, `gxg4`).

use crate::games::Move;
use crate::games::xiangqi::{Kind, Xiangqi, origin, target};

/// What such a move says, with ranks as written: they may count from 0 or from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Algebraic {
    kind: Option<Kind>,
    from: (Option<u8>, Option<u8>),
    to: (u8, u8),
}

impl Algebraic {
    pub fn parse(text: &str) -> Option<Self> {
        let mut rest = text.trim_end_matches(['+', '#']).as_bytes();
        let to_rank = take_rank(&mut rest)?;
        // Upper-case files are ICCS; elsewhere a capital names a piece.
        let first_file = if rest.last()?.is_ascii_uppercase() { b'A' } else { b'a' };
        let to = (take_file(&mut rest, first_file)?, to_rank);
        if let [before @ .., b'-' | b'x' | b'X' | b':'] = rest {
            rest = before;
        }
        let from_rank = take_rank(&mut rest);
        let from = (take_file(&mut rest, first_file), from_rank);
        let kind = match (rest, from) {
            ([], (Some(_), Some(_))) => None,
            ([], _) => Some(Kind::Pawn),
            (&[letter @ b'A'..=b'Z'], _) => Some(Kind::from_letter(letter.into())?),
            _ => return None,
        };
        Some(Self { kind, from, to })
    }

    pub fn fits(&self, position: &Xiangqi, mv: Move, first_rank: u8) -> bool {
        let (from, to) = (origin(mv), target(mv));
        (to.file(), to.rank() + first_rank) == self.to
            && self.kind.is_none_or(|kind| position.piece_at(from).is_some_and(|p| p.kind == kind))
            && self.from.0.is_none_or(|file| file == from.file())
            && self.from.1.is_none_or(|rank| rank == from.rank() + first_rank)
    }
}

fn take_rank(text: &mut &[u8]) -> Option<u8> {
    let (rank, rest) = match *text {
        [rest @ .., b'1', b'0'] => (10, rest),
        [rest @ .., digit @ b'0'..=b'9'] => (digit - b'0', rest),
        _ => return None,
    };
    *text = rest;
    Some(rank)
}

fn take_file(text: &mut &[u8], first: u8) -> Option<u8> {
    let (letter, rest) = text.split_last()?;
    let file = letter.checked_sub(first).filter(|&file| file < 9)?;
    *text = rest;
    Some(file)
}
