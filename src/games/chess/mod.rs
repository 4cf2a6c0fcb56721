//! The rules of chess, for refereeing outside engines. Move generation is cozy-chess's.

mod definition;
mod fen;
mod opening;
mod san;
#[cfg(test)]
mod tests;

use cozy_chess::util::{display_uci_move, parse_uci_move};
use cozy_chess::{BitBoard, Board, Color, Piece, Rank, Square};

pub use definition::{DEFINITION, USUAL};

use crate::base::error::Result;
use crate::base::seed::Rng;
use crate::games::{Game, Move, MoveList, Outcome, Side, illegal_move};

#[derive(Clone, Debug, Default)]
pub struct Chess {
    board: Board,
    /// The keys of the earlier positions since the last capture or pawn move.
    history: Vec<u64>,
    /// Whether king and rooks may castle from any file.
    is_960: bool,
}

impl Chess {
    /// A starting position of Chess960, by its number from 0 to 959.
    pub fn numbered_960(number: u32) -> Self {
        Self { board: Board::chess960_startpos(number), history: Vec::new(), is_960: true }
    }

    /// What a move captures or promotes to, in pawns.
    fn capture_gain(&self, mv: Move) -> i32 {
        let (board, mv) = (&self.board, unpack(mv));
        let worth = |piece: Piece| [1, 3, 3, 5, 9, 0][piece as usize];
        // A pawn that changes its file takes a pawn in passing, if it takes nothing else.
        let in_passing = board.pieces(Piece::Pawn).has(mv.from) && mv.from.file() != mv.to.file();
        let taken = board.piece_on(mv.to).filter(|_| !is_castling(board, mv));
        taken.map_or(in_passing.into(), worth) + mv.promotion.map_or(0, |piece| worth(piece) - 1)
    }

    fn is_third_occurrence(&self) -> bool {
        let key = self.key();
        self.history.iter().filter(|&&earlier| earlier == key).count() >= 2
    }

    /// Whether no series of moves can mate: a lone knight, or only bishops on one colour.
    fn lacks_material(&self) -> bool {
        let men = self.board.occupied() - self.board.pieces(Piece::King);
        let one_colour =
            men.is_subset(BitBoard::DARK_SQUARES) || men.is_subset(BitBoard::LIGHT_SQUARES);
        (men == self.board.pieces(Piece::Bishop) && one_colour)
            || (men == self.board.pieces(Piece::Knight) && men.len() == 1)
    }
}

impl Game for Chess {
    fn name(&self) -> String {
        if self.is_960 { "chess960" } else { "chess" }.into()
    }

    fn to_move(&self) -> Side {
        if self.board.side_to_move() == Color::White { Side::First } else { Side::Second }
    }

    fn legal_moves(&self, moves: &mut MoveList) {
        self.board.generate_moves(|of_piece| {
            moves.extend(of_piece.into_iter().map(pack));
            false
        });
    }

    fn play(&mut self, mv: Move) {
        self.history.push(self.key());
        self.board.play_unchecked(unpack(mv));
        if self.board.halfmove_clock() == 0 {
            self.history.clear();
        }
    }

    fn makes_progress(&self, mv: Move) -> bool {
        let (board, mv) = (&self.board, unpack(mv));
        board.pieces(Piece::Pawn).has(mv.from) || board.colors(!board.side_to_move()).has(mv.to)
    }

    fn outcome(&self) -> Option<Outcome> {
        let reason = if !self.board.generate_moves(|_| true) {
            if !self.board.checkers().is_empty() {
                return Some(Outcome { winner: Some(self.to_move().other()), reason: "checkmate" });
            }
            "stalemate"
        } else if self.lacks_material() {
            "insufficient material"
        } else if self.board.halfmove_clock() >= fen::DRAWN_CLOCK {
            "fifty moves"
        } else if self.is_third_occurrence() {
            "repetition"
        } else {
            return None;
        };
        Some(Outcome { winner: None, reason })
    }

    fn key(&self) -> u64 {
        if can_take_en_passant(&self.board) {
            self.board.hash()
        } else {
            self.board.hash_without_ep()
        }
    }

    fn position_text(&self) -> String {
        fen::write(&self.board)
    }

    fn set_position(&mut self, text: &str) -> Result<()> {
        (self.board, self.history) = (fen::read(text, self.is_960)?, Vec::new());
        Ok(())
    }

    fn move_text(&self, mv: Move) -> String {
        if self.is_960 {
            unpack(mv).to_string()
        } else {
            display_uci_move(&self.board, unpack(mv)).to_string()
        }
    }

    fn parse_move(&self, text: &str) -> Result<Move> {
        let lower = text.to_ascii_lowercase();
        // cozy-chess ignores what follows a move.
        let is_whole =
            |mv: &cozy_chess::Move| text.len() == 4 + usize::from(mv.promotion.is_some());
        let mv = text.is_ascii().then(|| parse_uci_move(&self.board, &lower).ok()).flatten();
        let legal = mv.filter(|mv| is_whole(mv) && self.board.is_legal(*mv));
        legal.map(pack).ok_or_else(|| illegal_move(text, self))
    }

    fn random_opening(&self, rng: &mut Rng) -> Vec<Move> {
        opening::generate(self, rng)
    }
}

/// An en-passant square distinguishes positions only when the capture is legal.
fn can_take_en_passant(board: &Board) -> bool {
    let Some(file) = board.en_passant() else { return false };
    let mover = board.side_to_move();
    let to = Square::new(file, Rank::Sixth.relative_to(mover));
    let pawns = cozy_chess::get_pawn_attacks(to, !mover) & board.colored_pieces(mover, Piece::Pawn);
    pawns.into_iter().any(|from| board.is_legal(cozy_chess::Move { from, to, promotion: None }))
}

/// cozy-chess writes castling as the king taking its own rook.
fn is_castling(board: &Board, mv: cozy_chess::Move) -> bool {
    board.colors(board.side_to_move()).has(mv.to)
}

fn pack(mv: cozy_chess::Move) -> Move {
    let promotion = mv.promotion.map_or(0, |piece| piece as u16);
    Move(mv.from as u16 | (mv.to as u16) << 6 | promotion << 12)
}

fn unpack(Move(bits): Move) -> cozy_chess::Move {
    let bits = usize::from(bits);
    cozy_chess::Move {
        from: Square::index(bits & 63),
        to: Square::index(bits >> 6 & 63),
        promotion: Piece::try_index(bits >> 12).filter(|&piece| piece != Piece::Pawn),
    }
}
