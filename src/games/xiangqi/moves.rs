//! Move generation.

use super::board::{Board, Line, slots};
use super::piece::{Kind, Square, code, move_between, origin, target};
use super::tables::{STEPS, Set, View, bit, places, squares};
use crate::game::{Move, MoveList, Side};

/// Which moves to generate: a sum of these.
pub const CAPTURES: u8 = 1;
pub const QUIETS: u8 = 2;

impl Board {
    /// Emits `side`'s moves, whether or not they leave its king safe.
    #[inline(always)]
    pub fn generate<const WHICH: u8>(&self, side: Side, mut emit: impl FnMut(Square, Square)) {
        let wanted = match WHICH {
            CAPTURES => self.army(side.other()),
            QUIETS => !self.occupied(),
            _ => !self.army(side),
        };
        for slot in slots(Kind::Rook).start..slots(Kind::Cannon).end {
            let from = self.listed(side, slot);
            let (along, across) =
                self.slides::<WHICH>(side, from, slot >= slots(Kind::Cannon).start);
            for rank in places(along) {
                emit(from, Square::at(from.file(), rank));
            }
            for file in places(across) {
                emit(from, Square::at(file, from.rank()));
            }
        }
        for from in self.pair(side, Kind::Horse) {
            for to in squares(self.horse_jumps(from) & wanted) {
                emit(from, to);
            }
        }
        for slot in slots(Kind::Pawn) {
            let from = self.listed(side, slot);
            for to in squares(steps(side, Kind::Pawn, from) & wanted) {
                emit(from, to);
            }
        }
        for from in self.pair(side, Kind::Elephant) {
            for to in squares(steps(side, Kind::Elephant, from) & wanted) {
                if self.cell(from.halfway_to(to)).is_empty() {
                    emit(from, to);
                }
            }
        }
        for from in self.pair(side, Kind::Advisor) {
            for to in squares(steps(side, Kind::Advisor, from) & wanted) {
                emit(from, to);
            }
        }
        for to in squares(steps(side, Kind::King, self.king(side)) & wanted) {
            emit(self.king(side), to);
        }
    }

    /// The ranks and the files that a rook or cannon can go to.
    #[inline(always)]
    fn slides<const WHICH: u8>(&self, side: Side, from: Square, is_cannon: bool) -> (u32, u32) {
        let reach = |view: View, enemies: u32| {
            let hit = if is_cannon { view.second() } else { view.first() };
            let captures = if WHICH & CAPTURES != 0 { hit & enemies } else { 0 };
            captures | if WHICH & QUIETS != 0 { view.open() } else { 0 }
        };
        let (file, rank) = (self.file(from), self.rank(from));
        (
            reach(file.view(from.rank()), file.pieces(side.other())),
            reach(rank.view(from.file()), rank.pieces(side.other()) & Line::RANK),
        )
    }

    /// Whether [`Self::generate`] would emit this move for `side`. Any 16 bits may be asked about.
    #[inline]
    pub fn can_make(&self, side: Side, mv: Move) -> bool {
        let (from, to) = (origin(mv), target(mv));
        if mv.0 & 0x8080 != 0 || self.army(side) & bit(from) == 0 {
            return false;
        }
        let mover = self.cell(from);
        let reaches = |set: Set| set & bit(to) & !self.army(side) != 0;
        if mover.is(Kind::Rook) || mover.is(Kind::Cannon) {
            let (along, across) =
                self.slides::<{ CAPTURES | QUIETS }>(side, from, mover.is(Kind::Cannon));
            (from.file() == to.file() && along >> to.rank() & 1 != 0)
                || (from.rank() == to.rank() && across >> to.file() & 1 != 0)
        } else if mover.is(Kind::Horse) {
            reaches(self.horse_jumps(from))
        } else {
            reaches(STEPS[mover.code()][from.index()])
                && (!mover.is(Kind::Elephant) || self.cell(from.halfway_to(to)).is_empty())
        }
    }

    /// Whether `side` could legally play this move if it were its turn.
    pub fn allows(&self, side: Side, mv: Move) -> bool {
        self.can_make(side, mv) && self.is_safe(mv)
    }

    #[inline(always)]
    fn each_legal(&self, mut emit: impl FnMut(Move)) {
        let delicate = if self.in_check(self.turn) { Set::MAX } else { self.delicate_squares() };
        self.generate::<{ CAPTURES | QUIETS }>(
            self.turn,
            #[inline(always)]
            |from, to| {
                let mv = move_between(from, to);
                if (bit(from) | bit(to)) & delicate == 0 || self.is_safe_out_of_line(mv) {
                    emit(mv);
                }
            },
        );
    }

    /// Keeps the rare test out of the generator's many loops.
    #[inline(never)]
    fn is_safe_out_of_line(&self, mv: Move) -> bool {
        self.is_safe(mv)
    }

    pub fn legal_moves(&self, moves: &mut MoveList) {
        self.each_legal(|mv| moves.push(mv));
    }

    pub fn count_legal(&self) -> u64 {
        let mut count = 0;
        self.each_legal(|_| count += 1);
        count
    }

    /// Counts move sequences, ignoring the rules that depend on history or material.
    pub fn perft(&mut self, depth: u32) -> u64 {
        match depth {
            0 => 1,
            1 => self.count_legal(),
            _ => {
                let mut moves = MoveList::new();
                self.legal_moves(&mut moves);
                let below = |&mv: &Move| {
                    let captured = self.make(mv);
                    let leaves = self.perft(depth - 1);
                    self.unmake(mv, captured);
                    leaves
                };
                moves.iter().map(below).sum()
            }
        }
    }
}

#[inline(always)]
pub fn steps(side: Side, kind: Kind, from: Square) -> Set {
    STEPS[code(side, kind)][from.index()]
}
