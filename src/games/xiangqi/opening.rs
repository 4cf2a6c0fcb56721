//! Random openings: developing moves that hang nothing, ending in a quiet and even position.

use std::sync::LazyLock;

use rand::RngExt;

use super::Xiangqi;
use super::cursor::XiangqiCursor;
use super::evaluation::{Evaluator, parameters};
use crate::base::seed::Rng;
use crate::games::{Cursor, Move, RankedList, Score, WIN};
use crate::weights::starts;

const PLIES: std::ops::RangeInclusive<usize> = 10..=13;

/// The most luck added to a move's piece-square gain: more gives more varied, stranger openings.
const LUCK: i16 = 90;

/// The most that a move may lose once the captures after it are played out.
const SLACK: Score = 30;

/// The most that an opening may shift the balance.
const IMBALANCE: Score = 50;

/// From the start position a few are enough; from a user's own there may be no even line at all.
const ATTEMPTS: usize = 40;

const DEEPEST_CAPTURE: usize = 6;

/// Openings are judged by the hand-set weights, so that they do not depend on who plays them.
pub static JUDGE: LazyLock<Evaluator> = LazyLock::new(|| Evaluator::new(&starts(&parameters())));

pub fn random(game: &Xiangqi, rng: &mut Rng) -> Vec<Move> {
    (0..ATTEMPTS).find_map(|_| attempt(XiangqiCursor::new(game, &JUDGE), rng)).unwrap_or_default()
}

fn attempt(mut cursor: XiangqiCursor, rng: &mut Rng) -> Option<Vec<Move>> {
    let mut balance = settle(&mut cursor, -WIN, WIN, 0);
    let length = rng.random_range(PLIES);
    let mut line = Vec::with_capacity(*PLIES.end());
    for _ in 0..length {
        line.push(make_sound_move(&mut cursor, balance, rng)?);
        balance = -balance;
    }
    let score = cursor.evaluate();
    let is_even = (score - balance).abs() <= IMBALANCE;
    let is_quiet = settle(&mut cursor, score + SLACK, score + SLACK + 1, 0) <= score + SLACK;
    (is_even && is_quiet && cursor.board().has_legal_move()).then_some(line)
}

/// Makes the luckiest quiet move that keeps the mover near `balance`.
fn make_sound_move(cursor: &mut XiangqiCursor, balance: Score, rng: &mut Rng) -> Option<Move> {
    let floor = cursor.evaluate().min(balance) - SLACK - IMBALANCE / 2;
    let mut moves = RankedList::new();
    cursor.quiet_moves(&mut moves);
    for ranked in &mut moves {
        ranked.rank += rng.random_range(0..LUCK);
    }
    while let Some(best) = (0..moves.len()).max_by_key(|&index| moves[index].rank) {
        let mv = moves.swap_remove(best).mv;
        if cursor.make(mv) {
            let goes_on = !cursor.in_check() && cursor.finished(usize::from(u8::MAX)).is_none();
            if goes_on && settle(cursor, -floor, 1 - floor, 0) <= -floor {
                return Some(mv);
            }
            cursor.unmake(mv);
        }
    }
    None
}

/// The score once the worthwhile captures are played out.
fn settle(cursor: &mut XiangqiCursor, alpha: Score, beta: Score, ply: usize) -> Score {
    let mut best = cursor.evaluate();
    if best >= beta || ply == DEEPEST_CAPTURE {
        return best;
    }
    let mut captures = RankedList::new();
    cursor.noisy_moves(&mut captures);
    for mv in captures.iter().map(|ranked| ranked.mv) {
        if best < beta && !cursor.loses_exchange(mv) && cursor.make(mv) {
            best = best.max(-settle(cursor, -beta, -alpha.max(best), ply + 1));
            cursor.unmake(mv);
        }
    }
    best
}
