//! What the network sees: each piece on its point or captured, from either side's end of the board.

use std::sync::LazyLock;

use super::board::{Board, slots};
use super::{Kind, Piece, Square};
use crate::games::{Score, Side};
use crate::weights::network::{Inputs, PerUnit, Shape, SharedNetwork};

const SIDES: [Side; 2] = [Side::First, Side::Second];
const PIECES: usize = 32;
const PIECES_A_HEAD: usize = 8;
const SCALE: f64 = 750.0;

/// The inputs in order, as red sees them.
fn inputs() -> Vec<(Piece, Square)> {
    let pieces = SIDES.into_iter().flat_map(|side| Kind::ALL.map(|kind| Piece::new(side, kind)));
    let places = |piece: Piece| {
        let points = Square::all().filter(move |&square| piece.can_stand_on(square));
        [Square::OFF].into_iter().chain(points).map(move |square| (piece, square))
    };
    pieces.flat_map(places).collect()
}

/// What each input becomes under a change of piece and point.
fn images(change: impl Fn(Piece, Square) -> (Piece, Square)) -> Vec<u16> {
    let inputs = inputs();
    let image = |&(piece, square): &(Piece, Square)| {
        let image = match square {
            Square::OFF => (change(piece, Square::at(0, 0)).0, square),
            _ => change(piece, square),
        };
        inputs.iter().position(|&input| input == image).unwrap_or_default() as u16
    };
    inputs.iter().map(image).collect()
}

pub static SHAPE: LazyLock<Shape> = LazyLock::new(|| {
    let same = images(|piece, square| (piece, square));
    let swapped = images(|piece, at| (Piece::new(piece.side.other(), piece.kind), at.flipped()));
    Shape {
        inputs: same.len(),
        slots: PIECES,
        heads: PIECES / PIECES_A_HEAD,
        views: vec![same.clone(), swapped],
        symmetries: vec![same, images(|piece, square| (piece, square.mirrored()))],
        scale: SCALE,
    }
});

/// By a piece's identity and its square, its input in red's view and in black's.
type Lookup = [[[u16; 2]; 128]; PIECES];

static LOOKUP: LazyLock<Box<Lookup>> = LazyLock::new(|| {
    let mut lookup = Box::new([[[0; 2]; 128]; PIECES]);
    for (input, (piece, square)) in inputs().into_iter().enumerate() {
        for slot in slots(piece.kind) {
            lookup[2 * slot + piece.side.index()][square.index()] =
                [0, 1].map(|view| SHAPE.views[view][input]);
        }
    }
    lookup
});

fn seen_by(view: usize, squares: &[Square; PIECES]) -> impl Iterator<Item = u16> {
    LOOKUP.iter().zip(squares).map(move |(own, square)| own[square.index()][view])
}

#[inline(always)]
fn head(board: &Board) -> usize {
    (board.occupied().count_ones() as usize - 1) / PIECES_A_HEAD
}

pub fn inputs_of(board: &Board) -> Inputs {
    Inputs { slots: seen_by(board.turn.index(), &board.list).collect(), head: head(board), sign: 1 }
}

/// The units' sums in the position that was scored last. The next one is a move or two away, so
/// catching up is cheap, and moves that are never scored cost nothing.
pub struct Accumulator<'a> {
    shared: &'a SharedNetwork,
    lookup: &'static Lookup,
    squares: [Square; PIECES],
    sums: [PerUnit; 2],
}

impl<'a> Accumulator<'a> {
    #[inline(always)]
    pub fn new(shared: &'a SharedNetwork, board: &Board) -> Self {
        let sums = [
            shared.network.sum(seen_by(0, &board.list)),
            shared.network.sum(seen_by(1, &board.list)),
        ];
        Self { shared, lookup: &LOOKUP, squares: board.list, sums }
    }

    /// The network's score for the side to move.
    #[inline(always)]
    pub fn score(&mut self, board: &Board) -> Score {
        let (network, mut moved, mut total) = (&*self.shared.network, 0_u32, 0);
        for piece in 0..PIECES {
            moved |= u32::from(self.squares[piece] != board.list[piece]) << piece;
        }
        for view in 0..2 {
            let mut left = moved;
            let changes = std::iter::from_fn(|| {
                let piece = (left != 0).then(|| left.trailing_zeros() as usize % PIECES)?;
                left &= left - 1;
                let input = |square: Square| self.lookup[piece][square.index()][view];
                Some([input(self.squares[piece]), input(board.list[piece])])
            });
            self.sums[view] = network.replace(self.sums[view], changes);
            total +=
                network.output(&self.sums[view], 2 * head(board) + (view ^ board.turn.index()));
        }
        self.squares = board.list;
        self.shared.score(total)
    }
}
