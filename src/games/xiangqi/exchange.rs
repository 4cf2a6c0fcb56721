//! Static exchange evaluation: who comes out ahead if both sides keep capturing on one point.

use super::board::{Board, Cell, Line};
use super::moves::steps;
use super::piece::{Kind, Square, origin, target};
use super::tables::{HOME, HORSE_JUMPS, PAWN_SOURCES, Set, bit, horse_leg, places, squares};
use crate::game::{Move, Side};

/// By kind code. Fixed, so that move order does not depend on the weights being tuned.
const WORTH: [i16; 8] = [0, 1000, 4, 4, 9, 20, 9, 2];

/// The rough worth of a piece standing on `square`, in halves of a pawn.
#[inline(always)]
pub fn worth(cell: Cell, square: Square) -> i16 {
    let crossed = HOME[cell.side().index()] & bit(square) == 0;
    WORTH[cell.kind_code()] + 2 * i16::from(cell.is(Kind::Pawn) & crossed)
}

/// The pieces that have not yet joined an exchange.
struct Remaining<'a> {
    board: &'a Board,
    point: Square,
    occupied: Set,
    file: Line,
    rank: Line,
}

impl Remaining<'_> {
    #[inline(always)]
    fn remove(&mut self, square: Square) {
        self.occupied &= !bit(square);
        self.file =
            self.file.without(u32::from(square.file() == self.point.file()) << square.rank());
        self.rank =
            self.rank.without(u32::from(square.rank() == self.point.rank()) << square.file());
    }

    #[inline(always)]
    fn cheapest_attacker(&self, side: Side) -> Option<Square> {
        let point = self.point;
        let among = |kind, set: Set| squares(set & self.board.set_of(side, kind) & self.occupied);
        let stepping = |kind| among(kind, steps(side, kind, point));
        let is_empty = |square| self.occupied & bit(square) == 0;
        let along = self.file.hits(point.rank(), side);
        let across = self.rank.hits(point.file(), side);
        let gunners = |along, across| {
            let on_file = places(along).map(move |rank| Square::at(point.file(), rank));
            on_file.chain(places(across).map(move |file| Square::at(file, point.rank())))
        };
        among(Kind::Pawn, PAWN_SOURCES[side.index()][point.index()])
            .next()
            .or_else(|| stepping(Kind::Advisor).next())
            .or_else(|| stepping(Kind::Elephant).find(|from| is_empty(from.halfway_to(point))))
            .or_else(|| {
                among(Kind::Horse, HORSE_JUMPS[point.index()][0])
                    .find(|&from| is_empty(horse_leg(from, point)))
            })
            .or_else(|| gunners(along >> 10, across >> 10).next())
            .or_else(|| gunners(along, across).find(|&from| from != self.board.king(side)))
            .or_else(|| stepping(Kind::King).next())
    }
}

impl Board {
    /// Whether the mover ends up behind. Pins are ignored.
    pub fn loses_exchange(&self, mv: Move) -> bool {
        let (from, point) = (origin(mv), target(mv));
        let mover = self.cell(from);
        let mut lead = worth(self.cell(point), point);
        let mut at_stake = worth(mover, point);
        if lead >= at_stake || mover.is(Kind::King) {
            return false;
        }
        let (file, rank) = (self.file(point), self.rank(point));
        let mut remaining = Remaining { board: self, point, occupied: self.occupied(), file, rank };
        remaining.remove(from);
        loop {
            let Some(from) = remaining.cheapest_attacker(mover.side().other()) else {
                return false;
            };
            remaining.remove(from);
            lead -= at_stake;
            at_stake = worth(self.cell(from), point);
            if lead + at_stake < 0 {
                return true;
            }
            let Some(from) = remaining.cheapest_attacker(mover.side()) else { return true };
            remaining.remove(from);
            lead += at_stake;
            at_stake = worth(self.cell(from), point);
            if lead >= at_stake {
                return false;
            }
        }
    }
}
