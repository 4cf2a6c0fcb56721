//! Static exchange evaluation: who comes out ahead if both sides keep capturing on one point.

use super::board::{Board, Cell, RankOrFile};
use super::moves::steps;
use super::piece::{Kind, Piece, Square, origin, target};
use super::tables::{GUARD_POSTS, HORSE_JUMPS, PAWN_SOURCES, Set, bit, horse_leg, places, squares};
use crate::base::cpu::Cpu;
use crate::games::{Move, Side};

/// By piece code and half of the board. Fixed, so that move order does not depend on the weights.
const WORTH: [[i16; 2]; 16] = {
    let (mut table, mut code) = ([[0; 2]; 16], 0);
    while code < 16 {
        table[code] = [[0, 1000, 4, 4, 9, 20, 9, 2][code % 8]; 2];
        code += 1;
    }
    table[Piece::new(Side::First, Kind::Pawn).code()][1] = 4;
    table[Piece::new(Side::Second, Kind::Pawn).code()][0] = 4;
    table
};

/// The rough worth of a piece standing on `square`, in halves of a pawn.
#[inline(always)]
pub fn worth(cell: Cell, square: Square) -> i16 {
    WORTH[cell.code()][square.index() / 64]
}

/// The pieces that have not yet joined an exchange.
struct Remaining<'a> {
    board: &'a Board,
    point: Square,
    occupied: Set,
    file: RankOrFile,
    rank: RankOrFile,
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
        let is_guarded = GUARD_POSTS[side.index()] & bit(point) != 0;
        let is_empty = |square| self.occupied & bit(square) == 0;
        let along = self.file.hits(point.rank(), side);
        let across = self.rank.hits(point.file(), side);
        let gunners = |along, across| {
            let on_file = places(along).map(move |rank| Square::at(point.file(), rank));
            on_file.chain(places(across).map(move |file| Square::at(file, point.rank())))
        };
        among(Kind::Pawn, PAWN_SOURCES[side.index()][point.index()])
            .next()
            .or_else(|| {
                let elephant =
                    || stepping(Kind::Elephant).find(|at| is_empty(at.halfway_to(point)));
                is_guarded.then(|| stepping(Kind::Advisor).next().or_else(elephant))?
            })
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
    #[inline(always)]
    pub fn loses_exchange(&self, mv: Move, cpu: Cpu) -> bool {
        let (mover, point) = (self.cell(origin(mv)), target(mv));
        worth(self.cell(point), point) < worth(mover, point)
            && !mover.is(Kind::King)
            && cpu.run(
                self,
                mv,
                #[inline(always)]
                |board, mv| board.loses_to_recaptures(mv),
            )
    }

    #[inline(always)]
    fn loses_to_recaptures(&self, mv: Move) -> bool {
        let (from, point) = (origin(mv), target(mv));
        let mover = self.cell(from);
        let mut lead = worth(self.cell(point), point);
        let mut at_stake = worth(mover, point);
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
