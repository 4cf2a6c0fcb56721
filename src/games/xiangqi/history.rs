//! The rules that look back: repetition, perpetual check and chase, and the 120-ply limit.

use super::board::{Board, Cell};
use super::moves::{CAPTURES, Focus};
use super::piece::{Kind, Square, move_between, origin, target};
use super::tables::{HOME, KEYS, TURN_KEY, bit, squares};
use crate::games::{Move, MoveList, Outcome, Side};

/// So many plies without a capture draw.
pub const QUIET_PLY_LIMIT: u16 = 120;

/// A side's further checks, and the answers to them, do not count towards that limit.
const COUNTED_CHECKS: u8 = 10;

/// A position in a game's history, and the move that led to it.
#[derive(Clone, Copy, Debug)]
pub struct Step {
    pub key: u64,
    pub mv: Move,
    /// Plies counted towards [`QUIET_PLY_LIMIT`].
    pub clock: u16,
    /// How many earlier positions could recur: those since the last capture or pass.
    pub reversible: u16,
    /// Checks given by each side since the last capture.
    checks: [u8; 2],
    pub captured: Cell,
    pub in_check: bool,
}

impl Step {
    pub fn first(board: &Board, clock: u16) -> Self {
        Self {
            key: board.key(),
            mv: Move::NONE,
            clock,
            reversible: 0,
            checks: [0; 2],
            captured: Cell::EMPTY,
            in_check: board.in_check(board.turn),
        }
    }

    #[inline(always)]
    pub fn key_after(&self, board: &Board, mv: Move) -> u64 {
        let (from, to) = (origin(mv), target(mv));
        let key = |cell: Cell, square: Square| KEYS[cell.code()][square.index()];
        let (mover, captured) = (board.cell(from), board.cell(to));
        self.key ^ TURN_KEY ^ key(mover, from) ^ key(mover, to) ^ key(captured, to)
    }

    /// Plays a legal move on the board that this step describes.
    #[inline(always)]
    pub fn play(&self, board: &mut Board, mv: Move) -> Self {
        let (mover, key) = (board.turn, self.key_after(board, mv));
        let captured = board.make(mv);
        let in_check = board.concerns_king(mover.other(), mv) && board.in_check(mover.other());
        if !captured.is_empty() {
            return Self { key, mv, clock: 0, reversible: 0, checks: [0; 2], captured, in_check };
        }
        let (mut checks, mut counts) = (self.checks, true);
        if in_check | self.in_check {
            checks[mover.index()] = checks[mover.index()].saturating_add(in_check.into());
            let is_excess = |side: Side| checks[side.index()] > COUNTED_CHECKS;
            counts = !(in_check && is_excess(mover) || self.in_check && is_excess(mover.other()));
        }
        let clock = self.clock.saturating_add(counts.into());
        let reversible = self.reversible.saturating_add(1);
        Self { key, mv, clock, reversible, checks, captured, in_check }
    }

    /// Passes the turn, out of check.
    pub fn pass(&self, board: &mut Board) -> Self {
        board.turn = board.turn.other();
        let key = self.key ^ TURN_KEY;
        Self { key, mv: Move::NONE, reversible: 0, captured: Cell::EMPTY, ..*self }
    }
}

/// The verdict if the last step is a third occurrence, or repeats one fewer than `recent` plies ago.
pub fn repetition(board: &Board, steps: &[Step], recent: usize) -> Option<Outcome> {
    let now = steps.len() - 1;
    let mut repeats = (4..=usize::from(steps[now].reversible))
        .step_by(2)
        .filter(|back| steps[now - back].key == steps[now].key);
    let nearest = repeats.next()?;
    let length = if nearest < recent { nearest } else { repeats.next()? };
    Some(judge_cycle(board, &steps[now + 1 - length..]))
}

fn judge_cycle(board: &Board, cycle: &[Step]) -> Outcome {
    let always_checks = |skip| cycle.iter().rev().skip(skip).step_by(2).all(|step| step.in_check);
    // Both arrays hold the side to move first.
    let (guilty, reason) = if cycle.iter().any(|step| step.in_check) {
        ([always_checks(1), always_checks(0)], "perpetual check")
    } else {
        (always_chases(board.clone(), cycle), "perpetual chase")
    };
    match guilty {
        [true, false] => Outcome { winner: Some(board.turn.other()), reason },
        [false, true] => Outcome { winner: Some(board.turn), reason },
        _ => Outcome { winner: None, reason: "repetition" },
    }
}

/// Whether every move of the side to move, and of the other side, newly chases one same piece.
fn always_chases(mut board: Board, cycle: &[Step]) -> [bool; 2] {
    let mut victims = [u32::MAX; 2];
    for (back, step) in cycle.iter().rev().enumerate() {
        let (mover, victims) = (board.turn.other(), &mut victims[(back + 1) % 2]);
        if *victims != 0 {
            *victims &= chased_by(&mut board, mover);
        }
        board.unmake(step.mv, step.captured);
        if *victims != 0 {
            *victims &= !chased_by(&mut board, mover);
        }
    }
    victims.map(|victims| victims != 0)
}

/// The pieces that `side` threatens to win, a bit for each identity.
fn chased_by(board: &mut Board, side: Side) -> u32 {
    let enemy = side.other();
    let may_chase = !(board.set_of(side, Kind::King) | board.set_of(side, Kind::Pawn));
    let pawns_at_home = board.set_of(enemy, Kind::Pawn) & HOME[enemy.index()];
    let may_be_chased = !(board.set_of(enemy, Kind::King) | pawns_at_home);
    let mut attacks = MoveList::new();
    board.generate::<CAPTURES>(side, Focus::ALL, |from, to| {
        if bit(from) & may_chase != 0 && bit(to) & may_be_chased != 0 {
            attacks.push(move_between(from, to));
        }
    });
    attacks.retain(|mv| board.is_safe(*mv) && wins_piece(board, origin(*mv), target(*mv)));
    attacks.iter().fold(0, |victims, &mv| victims | 1 << board.cell(target(mv)).identity())
}

/// Whether a legal capture takes a stronger or unprotected piece, and is not an offer to trade.
fn wins_piece(board: &mut Board, from: Square, to: Square) -> bool {
    /// By kind code. A pawn ranks with the guards: no guard gains by taking a protected one.
    const STRENGTH: [u8; 8] = [0, 0, 1, 1, 2, 3, 2, 1];
    let (attacker, victim) = (board.cell(from), board.cell(to));
    if STRENGTH[victim.kind_code()] > STRENGTH[attacker.kind_code()] {
        return true;
    }
    let owner = victim.side();
    if attacker.kind_code() == victim.kind_code() && board.allows(owner, move_between(to, from)) {
        return false;
    }
    board.make(move_between(from, to));
    let protected =
        squares(board.army(owner)).any(|guard| board.allows(owner, move_between(guard, to)));
    board.unmake(move_between(from, to), victim);
    !protected
}
