//! Move generation.

use super::board::{Board, RankOrFile, slots};
use super::piece::{Kind, Square, code, move_between, origin, target};
use super::tables::{
    FILE_OF, GUARD_POSTS, HORSE_JUMPS, LINE, PAWN_SOURCES, RANK_OF, STEPS, Set, View, bit,
    pawn_attacks, places, squares,
};
use crate::base::cpu::Cpu;
use crate::games::{Move, MoveList, Side};

/// Which moves to generate: a sum of these.
pub const CAPTURES: u8 = 1;
pub const QUIETS: u8 = 2;

/// Narrows generation to the few moves that may matter.
#[derive(Clone, Copy)]
pub struct Focus {
    /// The pieces on these squares may go anywhere.
    movers: Set,
    /// Other rooks and cannons may go along a file to these ranks, and across to these files.
    ranks: u32,
    files: u32,
    /// The remaining pieces may go to these squares.
    targets: Set,
}

impl Focus {
    pub const ALL: Self = Self { movers: Set::MAX, ranks: LINE, files: LINE, targets: Set::MAX };

    /// A focus that includes every answer to a check.
    #[inline(always)]
    pub fn evasions(board: &Board) -> Self {
        let (king, enemy) = (board.king(board.turn), board.turn.other());
        let on_file = board.file(king).hits(king.rank(), enemy) != 0;
        if !on_file && board.rank(king).hits(king.file(), enemy) == 0 {
            return Self::ALL;
        }
        let line = if on_file { FILE_OF[king.index()] } else { RANK_OF[king.index()] };
        let (ranks, files) =
            (u32::from(!on_file) << king.rank(), u32::from(on_file) << king.file());
        Self { movers: line, ranks, files, targets: line }
    }

    /// A focus that includes every quiet move that gives check.
    #[inline(always)]
    pub fn checks(board: &Board) -> Self {
        let king = board.king(board.turn.other());
        let movers = board.delicate_squares(board.turn.other());
        let direct = HORSE_JUMPS[king.index()][0] | PAWN_SOURCES[board.turn.index()][king.index()];
        Self { movers, ranks: 1 << king.rank(), files: 1 << king.file(), targets: movers | direct }
    }

    #[inline(always)]
    fn frees(self, from: Square) -> bool {
        self.movers == Set::MAX || self.movers & bit(from) != 0
    }
}

impl Board {
    /// Emits `side`'s moves, whether or not they leave its king safe.
    #[inline(always)]
    pub fn generate<const WHICH: u8>(
        &self,
        side: Side,
        focus: Focus,
        mut emit: impl FnMut(Square, Square),
    ) {
        self.generate_slides::<WHICH>(side, Kind::Rook, focus, &mut emit);
        self.generate_slides::<WHICH>(side, Kind::Cannon, focus, &mut emit);
        let wanted = match WHICH {
            CAPTURES => self.army(side.other()),
            QUIETS => !self.occupied(),
            _ => !self.army(side),
        };
        let wanted_from = |from| if focus.frees(from) { wanted } else { wanted & focus.targets };
        for slot in slots(Kind::Horse) {
            let from = self.listed(side, slot);
            for to in squares(self.horse_jumps(from) & wanted_from(from)) {
                emit(from, to);
            }
        }
        let pawns = self.set_of(side, Kind::Pawn);
        let has_freed_pawn = focus.movers != Set::MAX && pawns & focus.movers != 0;
        if has_freed_pawn || pawn_attacks(side, pawns) & wanted & focus.targets != 0 {
            for slot in slots(Kind::Pawn) {
                let from = self.listed(side, slot);
                for to in squares(steps(side, Kind::Pawn, from) & wanted_from(from)) {
                    emit(from, to);
                }
            }
        }
        if GUARD_POSTS[side.index()] & wanted == 0 {
            return;
        }
        for slot in slots(Kind::Elephant) {
            let from = self.listed(side, slot);
            for to in squares(steps(side, Kind::Elephant, from) & wanted_from(from)) {
                if self.cell(from.halfway_to(to)).is_empty() {
                    emit(from, to);
                }
            }
        }
        for slot in slots(Kind::King).start..slots(Kind::Advisor).end {
            let from = self.listed(side, slot);
            for to in squares(STEPS[self.cell(from).code()][from.index()] & wanted_from(from)) {
                emit(from, to);
            }
        }
    }

    #[inline(always)]
    fn generate_slides<const WHICH: u8>(
        &self,
        side: Side,
        kind: Kind,
        focus: Focus,
        emit: &mut impl FnMut(Square, Square),
    ) {
        for slot in slots(kind) {
            let from = self.listed(side, slot);
            let (mut along, mut across) = self.slides::<WHICH>(side, from, kind);
            if !focus.frees(from) {
                (along, across) = (along & focus.ranks, across & focus.files);
            }
            // One loop for both lines, since each loop ends in a mispredicted branch.
            for place in places(along | across << 16) {
                emit(from, from.in_line(place));
            }
        }
    }

    /// The ranks and the files that a rook or cannon can go to.
    #[inline(always)]
    fn slides<const WHICH: u8>(&self, side: Side, from: Square, kind: Kind) -> (u32, u32) {
        let reach = |view: View, enemies: u32| {
            let hit = if kind == Kind::Cannon { view.second() } else { view.first() };
            let captures = if WHICH & CAPTURES != 0 { hit & enemies } else { 0 };
            captures | if WHICH & QUIETS != 0 { view.open() } else { 0 }
        };
        let (file, rank) = (self.file(from), self.rank(from));
        (
            reach(file.view(from.rank()), file.pieces(side.other())),
            reach(rank.view(from.file()), rank.pieces(side.other()) & RankOrFile::RANK),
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
            let kind = if mover.is(Kind::Rook) { Kind::Rook } else { Kind::Cannon };
            let (along, across) = self.slides::<{ CAPTURES | QUIETS }>(side, from, kind);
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
    #[inline(never)]
    pub fn allows(&self, side: Side, mv: Move) -> bool {
        self.can_make(side, mv) && self.is_safe(mv)
    }

    #[inline(always)]
    fn each_legal(&self, mut emit: impl FnMut(Move)) {
        let side = self.turn;
        let delicate = if self.in_check(side) { Set::MAX } else { self.delicate_squares(side) };
        self.generate::<{ CAPTURES | QUIETS }>(
            side,
            Focus::ALL,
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

    pub fn has_legal_move(&self) -> bool {
        self.count_legal(Cpu::detect()) > 0
    }

    fn count_legal(&self, cpu: Cpu) -> u64 {
        cpu.run(
            self,
            0,
            #[inline(always)]
            |board, mut count| {
                board.each_legal(|_| count += 1);
                count
            },
        )
    }

    /// Counts move sequences, ignoring the rules that depend on history or material.
    pub fn perft(&mut self, depth: u32, cpu: Cpu) -> u64 {
        match depth {
            0 => 1,
            1 => self.count_legal(cpu),
            _ => {
                let mut moves = MoveList::new();
                self.legal_moves(&mut moves);
                let below = |&mv: &Move| {
                    let captured = self.make(mv);
                    let leaves = self.perft(depth - 1, cpu);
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
