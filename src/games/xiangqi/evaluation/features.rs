//! What the evaluation sees. The fast score and the list of features both come from here.

use super::tally::Tally;
use super::terms::Term;
use crate::games::Side;
use crate::games::xiangqi::board::{Board, RankOrFile};
use crate::games::xiangqi::tables::{LINE, Set, area};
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

/// The terms of the side with tally `ours` that the tallies alone decide.
#[inline(always)]
pub fn attack(ours: Tally, theirs: Tally, mut emit: impl FnMut(Term, i32)) {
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

/// The mobility terms, which the search may skip: they are slow to count and add up to little.
#[inline(always)]
pub fn mobility(board: &Board, side: Side, mut emit: impl FnMut(Term, i32)) {
    let [along, across, targets] = survey(board, side, Kind::Rook);
    emit(Term::RookFile, along);
    emit(Term::RookRank, across);
    emit(Term::RookTarget, targets);
    let [along, across, targets] = survey(board, side, Kind::Cannon);
    emit(Term::CannonMobility, along + across);
    emit(Term::CannonTarget, targets);
    horses_and_pawns(board, side, &mut emit);
}

/// For both rooks or both cannons: open points along, open points across, and enemies attacked.
#[inline(always)]
fn survey(board: &Board, side: Side, kind: Kind) -> [i32; 3] {
    // The two pieces share each word, a half apiece.
    const BOTH: u64 = 1 | 1 << 32;
    let [a, b] = board.pair(side, kind);
    let look = |lines: [RankOrFile; 2], places: [u8; 2], width: u32| {
        let views = u64::from(lines[0].view(places[0]).bits())
            | u64::from(lines[1].view(places[1]).bits()) << 32;
        let enemies = RankOrFile::pieces_of_both(lines, side.other()) & (u64::from(width) * BOTH);
        let hit = if kind == Kind::Rook { views } else { views >> 10 };
        (views & (u64::from(LINE << 20) * BOTH), hit & enemies)
    };
    let (along, hit_along) = look([board.file(a), board.file(b)], [a.rank(), b.rank()], LINE);
    let (across, hit_across) =
        look([board.rank(a), board.rank(b)], [a.file(), b.file()], RankOrFile::RANK);
    let targets = hit_along << 10 | hit_across;
    [along.count_ones() as i32, across.count_ones() as i32, targets.count_ones() as i32]
}

/// For each [`mobility`] term, a difference between the two sides' counts that is seldom reached
/// for all terms at once.
pub const MOBILITY_SPREADS: [(Term, i64); 7] = [
    (Term::RookFile, 6),
    (Term::RookRank, 6),
    (Term::RookTarget, 1),
    (Term::CannonMobility, 8),
    (Term::CannonTarget, 1),
    (Term::HorseMobility, 3),
    (Term::BlockedHorse, 1),
];

#[inline(always)]
fn horses_and_pawns(board: &Board, side: Side, emit: &mut impl FnMut(Term, i32)) {
    const INTERIOR: Set = area([1, 7], [1, 8]);
    const HAS_LEFT_NEIGHBOUR: Set = area([1, 8], [0, 9]);
    let enemy_pawns = board.set_of(side.other(), Kind::Pawn);
    let ahead_of_pawns = if side == Side::First { enemy_pawns >> 9 } else { enemy_pawns << 9 };
    let free = !(board.army(side) | ahead_of_pawns);
    let [a, b] = board.pair(side, Kind::Horse);
    let (jumps_a, jumps_b) = (board.horse_jumps(a) & free, board.horse_jumps(b) & free);
    let is_blocked = |horse, jumps| i32::from((jumps & INTERIOR == 0) & (horse != Square::OFF));
    emit(Term::HorseMobility, count_jumps(jumps_a) + count_jumps(jumps_b));
    emit(Term::BlockedHorse, is_blocked(a, jumps_a) + is_blocked(b, jumps_b));
    let far_half = |set: Set| (set >> (64 * side.other().index())) as u64;
    let crossed = far_half(board.set_of(side, Kind::Pawn));
    let linked = crossed & crossed << 1 & far_half(HAS_LEFT_NEIGHBOUR);
    emit(Term::LinkedPawns, linked.count_ones() as i32);
}

/// Laying one half of the board on the other loses no jump, since no two are five ranks apart.
#[inline(always)]
fn count_jumps(jumps: Set) -> i32 {
    (jumps as u64 >> Square::at(0, 0).index() | (jumps >> 64) as u64).count_ones() as i32
}

/// What `side` aims at the enemy king along its file and rank.
#[inline(always)]
pub fn lines_to_king(board: &Board, side: Side, mut emit: impl FnMut(Term, i32)) {
    let king = board.king(side.other());
    let (file, rank) = (board.file(king), board.rank(king));
    line_to_king(file, king.rank(), side, [Term::HollowCannon, Term::CannonFilePin], &mut emit);
    line_to_king(rank, king.file(), side, [Term::FlankCannon, Term::CannonRankPin], &mut emit);
}

#[inline(always)]
fn line_to_king(
    line: RankOrFile,
    place: u8,
    side: Side,
    [unscreened, pinning]: [Term; 2],
    emit: &mut impl FnMut(Term, i32),
) {
    let gunners = line.gunners(side);
    if gunners == 0 {
        return;
    }
    let (view, cannons) = (line.view(place), gunners >> 10);
    emit(Term::RookPin, (view.second() & gunners != 0).into());
    if cannons != 0 {
        // A cannon next to the king leaves no room for a screen, and threatens nothing.
        let neighbours = 5 << place >> 1;
        let third = line.view_without(view.first(), place).second();
        emit(unscreened, (view.first() & cannons & !neighbours != 0).into());
        emit(pinning, (third & cannons != 0).into());
    }
}
