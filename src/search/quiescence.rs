//! The search beyond the horizon, which follows noisy moves until the position is quiet.

use std::sync::atomic::AtomicBool;

use super::budget::{Budget, Meter};
use super::{INFINITY, Variation, is_decided};
use crate::games::{Cursor, MAX_EVALUATION, MAX_PLY, Ranked, RankedList, Score};

/// A cursor, with the counters of the search that moves it.
pub(super) struct Walk<'a, C> {
    pub cursor: C,
    pub meter: Meter<'a>,
    /// Skip noisy moves that lose material or cannot reach alpha.
    pub prunes_captures: bool,
    /// What a noisy move may add beyond its [`Cursor::gain`].
    pub capture_margin: Score,
    /// How often the evaluation stood in for a final result. A subtree that adds nothing to this
    /// count was searched to the end of the game.
    pub guesses: u64,
    /// Whether the score just returned came from a rule that may depend on the path to it.
    pub by_rule: bool,
}

/// Contrived positions have more capture sequences than anyone would wait for.
const MOST_NODES: u64 = 1 << 20;

fn unhurried<C: Cursor>(cursor: C) -> Walk<'static, C> {
    static NEVER: AtomicBool = AtomicBool::new(false);
    let budget = Budget { nodes: Some(MOST_NODES), ..Budget::default() };
    Walk::new(cursor, Meter::new(&budget, &NEVER), true)
}

/// The evaluation once the noisy moves have been played out.
pub fn quiet_score<C: Cursor>(cursor: C) -> Score {
    let mut walk = unhurried(cursor);
    let score = walk.quiesce(0, -INFINITY, INFINITY);
    if walk.meter.spent { walk.cursor.evaluate() } else { score }
}

/// The best noisy moves up to a quiet position, and the evaluation for its mover. `None` if they
/// run into a check or the end of the game.
pub(super) fn quiet_line<C: Cursor>(cursor: C) -> Option<(Variation, Score)> {
    let (mut walk, mut line) = (unhurried(cursor), Variation::new());
    while walk.finished(line.len()).is_none() && !walk.cursor.in_check() && !walk.meter.spent {
        let (mover, standing) = (walk.cursor.to_move(), walk.cursor.evaluate());
        let (mut moves, mut best) = (RankedList::new(), (standing, None));
        walk.cursor.noisy_moves(&mut moves);
        while let Some(Ranked { mv, rank: 0.. }) = take_best(&mut moves) {
            if walk.cursor.loses_exchange(mv) || !walk.cursor.make(mv) {
                continue;
            }
            let score = if walk.cursor.to_move() == mover {
                walk.quiesce(line.len() + 1, best.0, INFINITY)
            } else {
                -walk.quiesce(line.len() + 1, -INFINITY, -best.0)
            };
            walk.cursor.unmake(mv);
            best = if score > best.0 { (score, Some(mv)) } else { best };
        }
        let Some(mv) = best.1 else { return Some((line, standing)) };
        line.try_push(mv).ok()?;
        walk.cursor.make(mv);
    }
    None
}

impl<'a, C: Cursor> Walk<'a, C> {
    pub fn new(cursor: C, meter: Meter<'a>, prunes_captures: bool) -> Self {
        Self { cursor, meter, prunes_captures, capture_margin: C::UNIT, guesses: 0, by_rule: false }
    }

    /// The score if a rule ends the game here.
    #[inline]
    pub fn finished(&mut self, ply: usize) -> Option<Score> {
        let score = self.cursor.finished(ply);
        self.by_rule = score.is_some();
        score
    }

    #[inline]
    pub fn guess(&mut self) -> Score {
        self.guesses += 1;
        self.cursor.evaluate()
    }

    /// The evaluation, which may be rough if it is far outside the window.
    #[inline]
    pub fn rough_guess(&mut self, alpha: Score, beta: Score) -> Score {
        self.guesses += 1;
        self.cursor.estimate(alpha, beta)
    }

    #[inline]
    pub fn quiesce(&mut self, ply: usize, alpha: Score, beta: Score) -> Score {
        if let Some(score) = self.finished(ply) {
            return score;
        }
        if ply >= MAX_PLY - 1 {
            return self.guess();
        }
        if self.cursor.in_check() {
            self.guesses += 1;
            return self.follow_noise::<true>(ply, -INFINITY, alpha, beta);
        }
        let is_rough = C::SELECTIVE && self.prunes_captures;
        match if is_rough { self.rough_guess(alpha, beta) } else { self.guess() } {
            standing if standing >= beta => standing,
            standing => self.follow_noise::<false>(ply, standing, alpha.max(standing), beta),
        }
    }

    fn follow_noise<const IN_CHECK: bool>(
        &mut self,
        ply: usize,
        standing: Score,
        mut alpha: Score,
        beta: Score,
    ) -> Score {
        let prunes = C::SELECTIVE && self.prunes_captures;
        let mover = self.cursor.to_move();
        let (mut best, mut by_rule) = (standing, false);
        let mut moves = RankedList::new();
        self.cursor.noisy_moves(&mut moves);
        let mut evasions_remain = IN_CHECK;
        loop {
            let Some(Ranked { mv, rank }) = take_best(&mut moves) else {
                if !std::mem::take(&mut evasions_remain) {
                    break;
                }
                self.cursor.quiet_moves(&mut moves);
                continue;
            };
            // Once a fair way out of check is known, more quiet ones seldom change the score.
            let has_escaped = !is_decided(best) && best > alpha - C::UNIT;
            if IN_CHECK && prunes && !evasions_remain && has_escaped {
                break;
            }
            if !IN_CHECK && prunes {
                if rank < 0 {
                    break;
                }
                let hope = standing + self.cursor.gain(mv) + self.capture_margin;
                if hope <= alpha {
                    best = best.max(hope);
                    continue;
                }
                if self.cursor.loses_exchange(mv) {
                    continue;
                }
            }
            if self.meter.spent {
                return best.max(-MAX_EVALUATION);
            }
            if !self.cursor.make(mv) {
                continue;
            }
            self.meter.count_node();
            let score = if self.cursor.to_move() == mover {
                self.quiesce(ply + 1, alpha, beta)
            } else {
                -self.quiesce(ply + 1, -beta, -alpha)
            };
            self.cursor.unmake(mv);
            if score > best {
                (best, by_rule) = (score, self.by_rule);
                alpha = alpha.max(score);
            }
            if alpha >= beta {
                break;
            }
        }
        self.by_rule = by_rule;
        if best == -INFINITY { self.cursor.stuck_score(ply) } else { best }
    }
}

/// Removes the highest-ranked move. Most nodes need only one or two, so this beats sorting.
#[inline]
pub(super) fn take_best(moves: &mut RankedList) -> Option<Ranked> {
    // Rank and place share a number, so that the scan needs no branch.
    let keyed =
        |(index, ranked): (usize, &Ranked)| i32::from(ranked.rank) << 8 | (255 - index as i32);
    let best = moves.iter().enumerate().map(keyed).max()?;
    Some(moves.swap_remove(255 - (best & 255) as usize))
}
