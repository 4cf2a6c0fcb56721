//! What the evaluation sees. The fast score and the list of features both come from here.

use super::tally::Tally;
use super::terms::Term;
use crate::game::Side;
use crate::games::xiangqi::board::{Board, Line};
use crate::games::xiangqi::tables::{HOME, Set, area, count_places};
use crate::games::xiangqi::{Kind, Square};

/// The terms that a red piece earns just by standing on `square`.
#[inline(always)]
pub fn placement(kind: Kind, square: Square, mut emit: impl FnMut(Term, i32)) {
    let (rank, off_centre) = (square.rank(), square.file().abs_diff(4));
    let crossed = i32::from(rank >= 5);
    match kind {
        Kind::King => emit(Term::ExposedKing, (rank + off_centre).into()),
        Kind::Advisor => emit(Term::Advisor, 1),
        Kind::Elephant => emit(Term::Elephant, 1),
        Kind::Horse => {
            emit(Term::Horse, 1);
            emit(Term::CrossedHorse, crossed);
            emit(Term::PalaceHorse, (rank == 1 && off_centre == 0).into());
        }
        Kind::Rook => {
            emit(Term::Rook, 1);
            emit(Term::CrossedRook, crossed);
            emit(Term::IdleRook, (rank == 0 && off_centre == 4).into());
        }
        Kind::Cannon => {
            emit(Term::Cannon, 1);
            emit(Term::CentralCannon, (rank <= 6 && off_centre == 0).into());
        }
        Kind::Pawn => {
            emit(Term::Pawn, 1);
            emit(Term::CrossedPawn, crossed);
        }
    }
}

/// `side`'s terms that depend on more than one piece.
#[inline(always)]
pub fn interplay(board: &Board, tallies: [Tally; 2], side: Side, mut emit: impl FnMut(Term, i32)) {
    attack(tallies[side.index()], tallies[side.other().index()], &mut emit);
    rooks_and_cannons(board, side, &mut emit);
    horses_and_pawns(board, side, &mut emit);
    lines_to_king(board, side, &mut emit);
}

#[inline(always)]
fn attack(ours: Tally, theirs: Tally, emit: &mut impl FnMut(Term, i32)) {
    const TWO_PIECES_PRESSURE: i32 = 5;
    let (rooks, horses) = (ours.count(Kind::Rook), ours.count(Kind::Horse));
    let (cannons, pressure) = (ours.count(Kind::Cannon), ours.pressure());
    let missing_advisors = 2 - theirs.count(Kind::Advisor);
    let missing_elephants = 2 - theirs.count(Kind::Elephant);
    emit(Term::CombinedArms, (rooks * horses * cannons != 0).into());
    emit(Term::CannonScreen, cannons * ours.count(Kind::Advisor));
    emit(Term::Pressure, pressure * pressure / 8);
    emit(Term::WingAttack, (ours.wing_pressure() - TWO_PIECES_PRESSURE).max(0));
    emit(Term::PressureOnAdvisors, pressure * missing_advisors);
    emit(Term::PressureOnElephants, pressure * missing_elephants);
    emit(Term::RookOnAdvisors, rooks * missing_advisors);
    emit(Term::HorseOnAdvisors, horses * missing_advisors);
    emit(Term::CannonOnElephants, cannons * missing_elephants);
}

#[inline(always)]
fn rooks_and_cannons(board: &Board, side: Side, emit: &mut impl FnMut(Term, i32)) {
    let enemy = side.other();
    for rook in board.pair(side, Kind::Rook) {
        let (file, rank) = (board.file(rook), board.rank(rook));
        let (along, across) = (file.view(rook.rank()), rank.view(rook.file()));
        emit(Term::RookFile, count_places(along.open()));
        emit(Term::RookRank, count_places(across.open()));
        emit(
            Term::RookTarget,
            count_places(along.first() & file.pieces(enemy))
                + count_places(across.first() & rank.pieces(enemy) & Line::RANK),
        );
    }
    for cannon in board.pair(side, Kind::Cannon) {
        let (file, rank) = (board.file(cannon), board.rank(cannon));
        let (along, across) = (file.view(cannon.rank()), rank.view(cannon.file()));
        emit(Term::CannonMobility, count_places(along.open()) + count_places(across.open()));
        emit(
            Term::CannonTarget,
            count_places(along.second() & file.pieces(enemy))
                + count_places(across.second() & rank.pieces(enemy) & Line::RANK),
        );
    }
}

#[inline(always)]
fn horses_and_pawns(board: &Board, side: Side, emit: &mut impl FnMut(Term, i32)) {
    const INTERIOR: Set = area([1, 7], [1, 8]);
    const HAS_LEFT_NEIGHBOUR: Set = area([1, 8], [0, 9]);
    let enemy_pawns = board.set_of(side.other(), Kind::Pawn);
    let ahead_of_pawns = if side == Side::First { enemy_pawns >> 9 } else { enemy_pawns << 9 };
    let free = !(board.army(side) | ahead_of_pawns);
    for horse in board.pair(side, Kind::Horse) {
        let jumps = board.horse_jumps(horse) & free;
        // Laying one half of the board on the other loses nothing: no two jumps are 5 ranks apart.
        let folded = jumps as u64 >> Square::at(0, 0).index() | (jumps >> 64) as u64;
        emit(Term::HorseMobility, folded.count_ones() as i32);
        emit(Term::BlockedHorse, ((jumps & INTERIOR == 0) & (horse != Square::OFF)).into());
    }
    let crossed = board.set_of(side, Kind::Pawn) & HOME[side.other().index()];
    let linked = crossed & crossed << 1 & HAS_LEFT_NEIGHBOUR;
    if linked != 0 {
        emit(Term::LinkedPawns, linked.count_ones() as i32);
    }
}

#[inline(always)]
fn lines_to_king(board: &Board, side: Side, emit: &mut impl FnMut(Term, i32)) {
    let king = board.king(side.other());
    let mut look = |line: Line, place: u8, unscreened: Term, pinning: Term| {
        let gunners = line.gunners(side);
        if gunners == 0 {
            return;
        }
        let (view, cannons) = (line.view(place), gunners >> 10);
        let third = line.without(view.first()).view(place).second();
        // A cannon next to the king leaves no room for a screen, and threatens nothing.
        let neighbours = 5 << place >> 1;
        emit(unscreened, (view.first() & cannons & !neighbours != 0).into());
        emit(pinning, (third & cannons != 0).into());
        emit(Term::RookPin, (view.second() & gunners != 0).into());
    };
    look(board.file(king), king.rank(), Term::HollowCannon, Term::CannonFilePin);
    look(board.rank(king), king.file(), Term::FlankCannon, Term::CannonRankPin);
}
