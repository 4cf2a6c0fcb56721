//! Standard algebraic notation, as PGN uses it.

use cozy_chess::{File, Piece, Rank, Square};

use super::{Chess, is_castling, unpack};
use crate::base::error::{Result, refuse};
use crate::games::{Game, Move, illegal_move};

impl Chess {
    /// A legal move in standard algebraic notation, with `+` or `#`.
    pub fn san(&self, mv: Move) -> String {
        cozy_chess::util::display_san_move(&self.board, unpack(mv)).to_string()
    }

    /// The legal move that `text` names. Annotations, `0-0`, needless disambiguation, long
    /// algebraic notation and plain coordinates are all accepted.
    pub fn parse_san(&self, text: &str) -> Result<Move> {
        if let Ok(mv) = self.parse_move(text) {
            return Ok(mv);
        }
        let pattern = Pattern::read(text).ok_or_else(|| illegal_move(text, self))?;
        let mut fitting = self.moves();
        fitting.retain(|mv| pattern.fits(self, unpack(*mv)));
        match fitting[..] {
            [] => Err(illegal_move(text, self)),
            [mv] => Ok(mv),
            [a, b, ..] => refuse!(
                "`{text}` could be {} or {} in {}",
                self.san(a),
                self.san(b),
                self.position_text()
            ),
        }
    }
}

pub fn is_move(text: &str) -> bool {
    Pattern::read(text).is_some()
}

/// What a written move says, before it is compared with the position.
enum Pattern {
    Castling {
        is_short: bool,
    },
    Ordinary {
        piece: Piece,
        from: (Option<File>, Option<Rank>),
        to: Square,
        becomes: Option<Piece>,
    },
}

impl Pattern {
    fn read(text: &str) -> Option<Self> {
        let text = text.trim_end_matches(['+', '#', '!', '?']).trim_end_matches("e.p.");
        let mut signs: Vec<char> = text.chars().filter(|sign| !"x:-=()".contains(*sign)).collect();
        if signs.iter().all(|sign| "O0o".contains(*sign)) {
            return (2..=3)
                .contains(&signs.len())
                .then_some(Self::Castling { is_short: signs.len() == 2 });
        }
        let becomes = signs.last().and_then(|sign| Piece::try_from(sign.to_ascii_lowercase()).ok());
        signs.truncate(signs.len() - usize::from(becomes.is_some()));
        let rank = Rank::try_from(signs.pop()?).ok()?;
        let to = Square::new(File::try_from(signs.pop()?).ok()?, rank);
        let from_rank = take_last(&mut signs);
        let from_file = take_last(&mut signs);
        let piece = match signs[..] {
            [] => Piece::Pawn,
            [letter] => Piece::try_from(letter.to_ascii_lowercase()).ok()?,
            _ => return None,
        };
        // A pawn that names no file stays on its own.
        let from_file = from_file.or((piece == Piece::Pawn).then_some(to.file()));
        Some(Self::Ordinary { piece, from: (from_file, from_rank), to, becomes })
    }

    fn fits(&self, game: &Chess, mv: cozy_chess::Move) -> bool {
        let castles = is_castling(&game.board, mv);
        match *self {
            Self::Castling { is_short } => castles && is_short == (mv.to.file() > mv.from.file()),
            Self::Ordinary { piece, from: (file, rank), to, becomes } => {
                !castles
                    && (mv.to, mv.promotion) == (to, becomes)
                    && game.board.piece_on(mv.from) == Some(piece)
                    && file.is_none_or(|file| file == mv.from.file())
                    && rank.is_none_or(|rank| rank == mv.from.rank())
            }
        }
    }
}

fn take_last<T: TryFrom<char>>(signs: &mut Vec<char>) -> Option<T> {
    let value = T::try_from(*signs.last()?).ok()?;
    signs.pop();
    Some(value)
}
