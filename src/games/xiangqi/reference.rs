//! The plain reference for tests: a 16x16 mailbox with a piece list, sharing no table with the
//! fast board. A move is legal if no enemy move then takes the king.

use super::{Kind, Piece, Square, Xiangqi, move_between};
use crate::games::{Game, Move, Side};

const ORTHOGONAL: [i32; 4] = [1, -1, 16, -16];
const DIAGONAL: [i32; 4] = [15, 17, -15, -17];

#[derive(Clone)]
pub struct Mailbox {
    cells: [Option<Piece>; 256],
    list: Vec<i32>,
    turn: Side,
}

fn square(point: i32) -> Option<Square> {
    Square::new(u8::try_from(point % 16 - 3).ok()?, u8::try_from(point / 16 - 3).ok()?)
}

/// The rank counted from `side`'s own edge.
fn advance(side: Side, point: i32) -> i32 {
    if side == Side::First { point / 16 - 3 } else { 12 - point / 16 }
}

impl Mailbox {
    pub fn new(game: &Xiangqi) -> Self {
        let mut mailbox = Self { cells: [None; 256], list: Vec::new(), turn: game.to_move() };
        for (square, piece) in game.pieces() {
            let point = (square.rank() + 3) * 16 + square.file() + 3;
            mailbox.cells[usize::from(point)] = Some(piece);
            mailbox.list.push(point.into());
        }
        mailbox
    }

    fn at(&self, point: i32) -> Option<Piece> {
        self.cells[point as usize]
    }

    fn targets(&self, from: i32, Piece { side, kind }: Piece) -> Vec<i32> {
        let in_palace = |&to: &i32| (6..=8).contains(&(to % 16)) && advance(side, to) <= 2;
        let unblocked = |step: &i32| self.at(from + step).is_none();
        let mut targets: Vec<i32> = match kind {
            Kind::King => ORTHOGONAL.iter().map(|step| from + step).filter(in_palace).collect(),
            Kind::Advisor => DIAGONAL.iter().map(|step| from + step).filter(in_palace).collect(),
            Kind::Elephant => (DIAGONAL.into_iter().filter(unblocked))
                .map(|step| from + 2 * step)
                .filter(|&to| advance(side, to) <= 4)
                .collect(),
            Kind::Horse => (ORTHOGONAL.into_iter().filter(unblocked))
                .flat_map(|step| [from + 2 * step + 16 / step, from + 2 * step - 16 / step])
                .collect(),
            Kind::Pawn => {
                let ahead = if side == Side::First { from + 16 } else { from - 16 };
                if advance(side, from) >= 5 { vec![ahead, from - 1, from + 1] } else { vec![ahead] }
            }
            Kind::Rook | Kind::Cannon => Vec::new(),
        };
        for step in ORTHOGONAL {
            let mut passed = 0;
            for to in (1..).map(|n| from + n * step).take_while(|&to| square(to).is_some()) {
                let met = self.at(to).map(|piece| piece.kind);
                if matches!(
                    (kind, passed, met),
                    (Kind::Rook, 0, _)
                        | (Kind::Cannon, 0, None)
                        | (Kind::Cannon, 1, Some(_))
                        | (Kind::King, 0, Some(Kind::King))
                ) {
                    targets.push(to);
                }
                passed += u8::from(met.is_some());
            }
        }
        targets.retain(|&to| square(to).is_some() && self.at(to).is_none_or(|it| it.side != side));
        targets
    }

    fn candidates(&self, side: Side) -> impl Iterator<Item = (i32, i32)> {
        let own = move |&from: &i32| Some((from, self.at(from).filter(|it| it.side == side)?));
        self.list.iter().filter_map(own).flat_map(|(from, piece)| {
            self.targets(from, piece).into_iter().map(move |to| (from, to))
        })
    }

    pub fn in_check(&self, side: Side) -> bool {
        let king = Some(Piece::new(side, Kind::King));
        self.candidates(side.other()).any(|(_, to)| self.at(to) == king)
    }

    /// In ascending order.
    pub fn legal_moves(&self) -> Vec<Move> {
        let is_safe = |&(from, to): &(i32, i32)| {
            let mut next = self.clone();
            next.cells[to as usize] = next.cells[from as usize].take();
            next.list.retain(|&point| point != from && point != to);
            next.list.push(to);
            !next.in_check(self.turn)
        };
        let mut moves: Vec<Move> = (self.candidates(self.turn).filter(is_safe))
            .filter_map(|(from, to)| Some(move_between(square(from)?, square(to)?)))
            .collect();
        moves.sort();
        moves
    }
}
