//! What every game provides: rules for the referee, and an evaluation for the built-in players.

use std::any::Any;

use serde::{Deserialize, Serialize};

use crate::base::error::{Error, Result};
use crate::base::seed::Rng;

/// The most legal moves that a position may have.
pub const MAX_MOVES: usize = 256;

/// A move, in an encoding of the game's own choosing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Move(pub u16);

impl Move {
    /// Not a move in any game.
    pub const NONE: Self = Self(u16::MAX);
}

/// Moves on the stack.
pub type MoveList = arrayvec::ArrayVec<Move, MAX_MOVES>;

/// One of the two players.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Side {
    /// Moves first: red in Xiangqi and Dots and Boxes, white in chess.
    First,
    /// Moves second.
    Second,
}

impl Side {
    /// The opponent.
    pub const fn other(self) -> Self {
        match self {
            Self::First => Self::Second,
            Self::Second => Self::First,
        }
    }

    /// 0 or 1, for arrays.
    pub const fn index(self) -> usize {
        self as usize
    }
}

/// How a game ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Outcome {
    /// `None` for a draw.
    pub winner: Option<Side>,
    /// The rule that ended it, such as `checkmate`.
    pub reason: &'static str,
}

impl Outcome {
    /// 2 for a win, 1 for a draw and 0 for a loss.
    pub fn half_points(self, side: Side) -> u8 {
        self.winner.map_or(1, |winner| if winner == side { 2 } else { 0 })
    }
}

/// `1-0`, `0-1`, `1/2-1/2`, or `*` while play goes on.
pub fn result_text(outcome: Option<Outcome>) -> &'static str {
    match outcome.map(|outcome| outcome.winner) {
        None => "*",
        Some(None) => "1/2-1/2",
        Some(Some(Side::First)) => "1-0",
        Some(Some(Side::Second)) => "0-1",
    }
}

/// A game in progress: a position and as much history as the rules need.
pub trait Game: Any + dyn_clone::DynClone + Send + Sync {
    /// The full name that weight files carry, such as `dots:5x5`.
    fn name(&self) -> String;

    /// Who moves next. Turns need not alternate.
    fn to_move(&self) -> Side;

    /// Appends the legal moves, in an order that depends on the position alone.
    fn legal_moves(&self, moves: &mut MoveList);

    /// Plays a legal move.
    fn play(&mut self, mv: Move);

    /// The result, once the game is over. Always present when there is no legal move.
    fn outcome(&self) -> Option<Outcome>;

    /// A well-mixed hash of the position and the side to move, the same on every machine.
    fn key(&self) -> u64;

    /// The position in the game's notation.
    fn position_text(&self) -> String;

    /// Starts afresh from a written position, or says why it is impossible.
    fn set_position(&mut self, text: &str) -> Result<()>;

    /// A legal move in the game's plain notation.
    fn move_text(&self, mv: Move) -> String;

    /// The legal move that `text` names.
    fn parse_move(&self, text: &str) -> Result<Move> {
        let named = |&mv: &Move| self.move_text(mv).eq_ignore_ascii_case(text);
        self.moves().into_iter().find(named).ok_or_else(|| illegal_move(text, self))
    }

    /// Moves from here that give a varied, roughly even and unfinished position to play from.
    fn random_opening(&self, rng: &mut Rng) -> Vec<Move>;

    /// The first player's lead from -1 to 1, in games that are won by a count.
    fn margin(&self) -> Option<f64> {
        None
    }

    /// Whether a legal move is a capture or a pawn's, which shows that a level game is still alive.
    fn makes_progress(&self, _mv: Move) -> bool {
        false
    }

    /// The number of move sequences of the given length.
    fn perft(&self, depth: u32) -> u64 {
        if depth <= 1 {
            return if depth == 0 { 1 } else { self.moves().len() as u64 };
        }
        let after = |mv| {
            let mut next = dyn_clone::clone_box(self);
            next.play(mv);
            next.perft(depth - 1)
        };
        self.moves().into_iter().map(after).sum()
    }

    /// The legal moves as a new list.
    fn moves(&self) -> MoveList {
        let mut moves = MoveList::new();
        self.legal_moves(&mut moves);
        moves
    }
}

dyn_clone::clone_trait_object!(Game);

impl dyn Game {
    /// The concrete game, if it is a `G`.
    pub fn downcast<G: Game>(&self) -> Option<&G> {
        (self as &dyn Any).downcast_ref()
    }

    /// A copy with these legal moves played.
    pub(crate) fn after(&self, moves: &[Move]) -> Box<dyn Game> {
        let mut position = dyn_clone::clone_box(self);
        moves.iter().for_each(|&mv| position.play(mv));
        position
    }

    /// Plays through some legal moves, and shows `write` each one in the position before it.
    pub(crate) fn written<T>(
        &self,
        moves: &[Move],
        write: impl Fn(&dyn Game, Move) -> T,
    ) -> Vec<T> {
        let mut position = dyn_clone::clone_box(self);
        let written = |&mv| {
            let text = write(&*position, mv);
            position.play(mv);
            text
        };
        moves.iter().map(written).collect()
    }
}

pub fn illegal_move(text: &str, position: &(impl Game + ?Sized)) -> Error {
    Error::input(format!("`{text}` is not a legal move in {}", position.position_text()))
}

/// A game so far: where it began, its moves, and where they led.
#[derive(Clone)]
pub struct History {
    pub start: Box<dyn Game>,
    pub moves: Vec<Move>,
    pub position: Box<dyn Game>,
}

impl History {
    /// A game that begins here.
    pub fn new(start: Box<dyn Game>) -> Self {
        Self { position: start.clone(), start, moves: Vec::new() }
    }

    /// Plays a legal move.
    pub fn play(&mut self, mv: Move) {
        self.position.play(mv);
        self.moves.push(mv);
    }
}
