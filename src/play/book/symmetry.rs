//! One key for all the forms of a position.
//!
//! Keys and move codes are part of the file format, so they are made here from the board itself
//! and do not follow the search's hashing or move encoding.

use arrayvec::ArrayVec;

use crate::base::seed::mix;
use crate::games::dots::{Grid, Snapshot};
use crate::games::xiangqi::{Square, Xiangqi, origin, target};
use crate::games::{Game, Move, Side};

/// The most symmetries that a board has; any board's number divides it.
pub const MOST: usize = 8;

/// A position's form with the lowest key.
pub struct Canonical {
    pub key: u64,
    board: Board,
    /// The symmetries that lead to that form: several if the position is symmetric itself.
    symmetries: ArrayVec<usize, MOST>,
}

#[derive(Clone, Copy)]
enum Board {
    /// Symmetry 0 is the position as its mover sees it, which makes red and black alike, and 1 is
    /// the mirror image of that.
    Xiangqi {
        mover: Side,
    },
    Dots(Grid),
    Other,
}

impl Canonical {
    pub fn of(position: &dyn Game) -> Self {
        let (board, keys): (_, ArrayVec<u64, MOST>) =
            if let Some(xiangqi) = position.downcast::<Xiangqi>() {
                let keys = (0..2).map(|symmetry| xiangqi_key(xiangqi, symmetry));
                (Board::Xiangqi { mover: xiangqi.to_move() }, keys.collect())
            } else if let Some(dots) = Snapshot::of(position) {
                let symmetries = 0..dots.grid.symmetries();
                (Board::Dots(dots.grid), symmetries.map(|s| dots_key(&dots, s)).collect())
            } else {
                (Board::Other, [position.key()].into_iter().collect())
            };
        let key = keys.iter().copied().min().unwrap_or_default();
        Self { key, board, symmetries: (0..keys.len()).filter(|&s| keys[s] == key).collect() }
    }

    /// A move's number in the canonical form, under each symmetry that leads there.
    pub fn codes(&self, mv: Move) -> ArrayVec<u16, MOST> {
        let code = |&symmetry: &usize| match self.board {
            Board::Xiangqi { mover } => {
                point(origin(mv), mover, symmetry) * 90 + point(target(mv), mover, symmetry)
            }
            Board::Dots(grid) => grid.transform(symmetry, mv).0,
            Board::Other => mv.0,
        };
        self.symmetries.iter().map(code).collect()
    }
}

fn point(square: Square, mover: Side, symmetry: usize) -> u16 {
    let square = if mover == Side::Second { square.flipped() } else { square };
    let square = if symmetry == 1 { square.mirrored() } else { square };
    u16::from(square.rank() * 9 + square.file())
}

fn xiangqi_key(position: &Xiangqi, symmetry: usize) -> u64 {
    let mover = position.to_move();
    position.pieces().fold(0, |key, (square, piece)| {
        let letter = u64::from(piece.letter().to_ascii_lowercase()) << 1;
        let place = u64::from(point(square, mover, symmetry)) << 8;
        key ^ mix(place | letter | u64::from(piece.side == mover))
    })
}

/// The best move depends on the edges alone, not on the score or on who is to move.
fn dots_key(position: &Snapshot, symmetry: usize) -> u64 {
    let drawn = position.grid.moves().filter(|mv| position.drawn[usize::from(mv.0)]);
    drawn.fold(0, |key, mv| key ^ mix(position.grid.transform(symmetry, mv).0.into()))
}
