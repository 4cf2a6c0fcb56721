//! Xiangqi: the rules, and an evaluation to tune.

mod board;
mod cursor;
mod definition;
mod evaluation;
mod exchange;
mod fen;
mod history;
mod moves;
mod network;
mod opening;
mod pictures;
mod piece;
pub mod records;
#[cfg(test)]
mod reference;
mod tables;
#[cfg(test)]
mod tests;

use std::sync::LazyLock;

pub use definition::DEFINITION;
pub use fen::START_FEN;
pub use piece::{Kind, Piece, Square, move_between, origin, target};
#[cfg(test)]
pub use piece::{mirror_move, swap_move_colours};

use crate::base::cpu::Cpu;
use crate::base::error::{Error, Result};
use crate::base::seed::Rng;
use crate::games::{Game, Move, MoveList, Outcome, Searchable, Side, illegal_move};
use crate::weights::Parameter;
use crate::weights::network::{Inputs, Shape, SharedNetwork};
use board::Board;
use cursor::XiangqiCursor;
use evaluation::Evaluator;
use history::{QUIET_PLY_LIMIT, Step};

/// A game of Xiangqi. The default is the start position.
#[derive(Clone, Debug)]
pub struct Xiangqi {
    board: Board,
    /// The positions since the last capture, the present one last.
    steps: Vec<Step>,
    move_number: u32,
}

impl Default for Xiangqi {
    fn default() -> Self {
        static START: LazyLock<Xiangqi> =
            LazyLock::new(|| Xiangqi::from_fen(START_FEN).expect("the start position is valid"));
        START.clone()
    }
}

impl Xiangqi {
    /// A game from a written position, or the reason why that is impossible.
    pub fn from_fen(text: &str) -> Result<Self> {
        fen::parse(text)
    }

    fn starting_at(board: Board, clock: u16, move_number: u32) -> Self {
        Self { steps: vec![Step::first(&board, clock)], board, move_number }
    }

    fn now(&self) -> &Step {
        &self.steps[self.steps.len() - 1]
    }

    pub fn piece_at(&self, square: Square) -> Option<Piece> {
        self.board.cell(square).piece()
    }

    /// Every piece with its square, rank by rank from a0.
    pub fn pieces(&self) -> impl Iterator<Item = (Square, Piece)> {
        self.board.pieces()
    }

    pub fn in_check(&self) -> bool {
        self.now().in_check
    }

    /// Whether the side to move may play this, which may be any 16 bits.
    pub fn is_legal(&self, mv: Move) -> bool {
        self.board.allows(self.board.turn, mv)
    }

    /// The position with left and right exchanged, without its history.
    #[cfg(test)]
    pub fn mirrored(&self) -> Self {
        let pieces = self.pieces().map(|(square, piece)| (square.mirrored(), piece));
        Self::starting_at(Board::new(pieces, self.board.turn), self.now().clock, self.move_number)
    }

    /// The position with red and black exchanged, without its history.
    #[cfg(test)]
    pub fn colours_swapped(&self) -> Self {
        let pieces = self
            .pieces()
            .map(|(square, piece)| (square.flipped(), Piece::new(piece.side.other(), piece.kind)));
        let board = Board::new(pieces, self.board.turn.other());
        Self::starting_at(board, self.now().clock, self.move_number)
    }
}

impl Game for Xiangqi {
    fn name(&self) -> String {
        "xiangqi".into()
    }

    fn to_move(&self) -> Side {
        self.board.turn
    }

    fn legal_moves(&self, moves: &mut MoveList) {
        self.board.legal_moves(moves);
    }

    fn play(&mut self, mv: Move) {
        self.move_number += u32::from(self.board.turn == Side::Second);
        let step = self.steps[self.steps.len() - 1].play(&mut self.board, mv);
        for piece in [self.piece_at(target(mv)), step.captured.piece()].into_iter().flatten() {
            self.board.renumber(piece);
        }
        if step.reversible == 0 {
            self.steps.clear();
        }
        self.steps.push(step);
    }

    /// A pawn that steps sideways can step back, so only its advance counts.
    fn makes_progress(&self, mv: Move) -> bool {
        let (from, to) = (origin(mv), target(mv));
        let is_pawn = self.piece_at(from).is_some_and(|piece| piece.kind == Kind::Pawn);
        self.piece_at(to).is_some() || (is_pawn && from.rank() != to.rank())
    }

    fn outcome(&self) -> Option<Outcome> {
        let draw = |reason| Some(Outcome { winner: None, reason });
        if !self.board.has_legal_move() {
            let reason = if self.in_check() { "checkmate" } else { "stalemate" };
            Some(Outcome { winner: Some(self.board.turn.other()), reason })
        } else if let Some(verdict) = history::repetition(&self.board, &self.steps, 0) {
            Some(verdict)
        } else if self.now().clock >= QUIET_PLY_LIMIT {
            draw("120 plies without a capture")
        } else if !self.board.has_attackers() {
            draw("no attacking pieces")
        } else {
            None
        }
    }

    fn key(&self) -> u64 {
        self.now().key
    }

    fn position_text(&self) -> String {
        fen::write(&self.board, self.now().clock, self.move_number)
    }

    fn set_position(&mut self, text: &str) -> Result<()> {
        *self = Self::from_fen(text)?;
        Ok(())
    }

    fn move_text(&self, mv: Move) -> String {
        format!("{}{}", origin(mv), target(mv))
    }

    fn parse_move(&self, text: &str) -> Result<Move> {
        let square = |file: u8, rank: u8| {
            Square::new(file.to_ascii_lowercase().wrapping_sub(b'a'), rank.wrapping_sub(b'0'))
        };
        let ends = match *text.as_bytes() {
            [a, b, c, d] | [a, b, b'-', c, d] => square(a, b).zip(square(c, d)),
            _ => None,
        };
        let cause = match ends.map(|(from, to)| move_between(from, to)) {
            Some(mv) if self.is_legal(mv) => return Ok(mv),
            Some(mv) if self.board.can_make(self.board.turn, mv) => {
                ": it leaves the king attacked or facing the other"
            }
            Some(_) => "",
            None => ": write moves like h2e2, with files a to i and ranks 0 to 9",
        };
        Err(Error::input(format!("{}{cause}", illegal_move(text, self))))
    }

    fn random_opening(&self, rng: &mut Rng) -> Vec<Move> {
        opening::random(self, rng)
    }

    fn perft(&self, depth: u32) -> u64 {
        self.board.clone().perft(depth, Cpu::detect())
    }
}

impl Searchable for Xiangqi {
    type Evaluator = Evaluator;
    type Cursor<'a> = XiangqiCursor<'a>;

    fn parameters(&self) -> Vec<Parameter> {
        evaluation::parameters()
    }

    fn evaluator(&self, weights: &[f64]) -> Evaluator {
        Evaluator::new(weights)
    }

    fn features(&self, emit: &mut dyn FnMut(usize, f64)) {
        evaluation::emit_features(&self.board, emit);
    }

    fn cursor<'a>(&'a self, evaluator: &'a Evaluator) -> XiangqiCursor<'a> {
        XiangqiCursor::new(self, evaluator)
    }

    fn network_shape(&self) -> Option<Shape> {
        Some(network::SHAPE.clone())
    }

    fn network_inputs(&self) -> Inputs {
        network::inputs_of(&self.board)
    }

    fn add_network(evaluator: &mut Evaluator, network: SharedNetwork) {
        evaluator.network = Some(network);
    }
}
