//! Alpha-beta and UCT, generic over the game.

mod alphabeta;
mod budget;
mod leaves;
mod margins;
mod quiescence;
mod uct;
mod variable;

use std::sync::atomic::AtomicBool;

use arrayvec::ArrayVec;

pub use alphabeta::{AlphaBeta, AlphaBetaOptions, Selectivity};
pub use budget::{Allowance, Budget};
pub use leaves::{final_lead, settle};
pub use margins::Margins;
pub use quiescence::quiet_score;
pub use uct::{FinalChoice, Playout, Uct, UctOptions};
pub use variable::Variable;

use crate::games::{
    COUNTED_WIN, Cursor, Game, MAX_EVALUATION, MAX_PLY, Move, RankedList, Score, Searchable, WIN,
};

/// The greatest nominal depth: enough to finish the largest Dots and Boxes board.
pub const MAX_DEPTH: u32 = 150;

/// Scores from here up are wins at a known distance.
const MATE_BOUND: Score = WIN - 2 * MAX_PLY as Score;

/// Beyond every score.
const INFINITY: Score = WIN + 1;

/// The start of the expected continuation.
pub type Variation = ArrayVec<Move, 32>;

/// A search's limits, the moves that it must avoid, and the receiver of its progress.
pub struct Request<'a> {
    /// The search ends when any part of this runs out.
    pub budget: Budget,
    /// Once set, the search answers as soon as it can.
    pub stop: &'a AtomicBool,
    /// Moves not to play. At least one legal move must remain.
    pub excluded: &'a [Move],
    /// Spend the budget even on a forced move, for the sake of its score.
    pub thorough: bool,
    /// Receives each improved result.
    pub progress: Option<&'a mut dyn FnMut(&SearchResult)>,
}

impl<'a> Request<'a> {
    /// A request for any move, without reports of progress.
    pub fn new(budget: Budget, stop: &'a AtomicBool) -> Self {
        Self { budget, stop, excluded: &[], thorough: false, progress: None }
    }

    fn announce(&mut self, report: &SearchResult) {
        if let Some(progress) = &mut self.progress {
            progress(report);
        }
    }

    /// The moves that a search chooses among, legal and with the noisy ones first.
    /// Also returns how many are noisy.
    pub(crate) fn candidates(&self, cursor: &mut impl Cursor) -> (RankedList, usize) {
        let mut moves = RankedList::new();
        cursor.noisy_moves(&mut moves);
        let offered_noisy = moves.len();
        cursor.quiet_moves(&mut moves);
        let (mut seen, mut noisy) = (0, 0);
        moves.retain(|ranked| {
            seen += 1;
            let allowed = !self.excluded.contains(&ranked.mv) && cursor.allows(ranked.mv);
            noisy += usize::from(allowed && seen <= offered_noisy);
            allowed
        });
        (moves, noisy)
    }

    /// Any allowed move, for when every move worth searching is excluded.
    pub(crate) fn last_resort(&self, game: &impl Searchable) -> SearchResult {
        let moves = game.moves();
        let allowed = moves.iter().find(|mv| !self.excluded.contains(mv));
        SearchResult::of(*allowed.or(moves.first()).expect("a search needs a legal move"))
    }
}

/// A player's move, and what it learned on the way.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SearchResult {
    pub best: Move,
    /// For the mover, if the search got far enough to have an opinion.
    pub score: Option<Score>,
    /// The last depth completed, or for UCT the deepest level reached.
    pub depth: u32,
    /// Positions visited, not counting those inside playouts.
    pub nodes: u64,
    /// UCT's simulations.
    pub playouts: u64,
    /// The continuation that the score rests on, from `best` on. It is empty if none is known.
    pub line: Variation,
    /// Every line that matters was followed to the end of the game.
    pub exact: bool,
}

impl SearchResult {
    /// A move chosen without search.
    pub fn of(best: Move) -> Self {
        let line = Variation::new();
        Self { best, score: None, depth: 0, nodes: 0, playouts: 0, line, exact: false }
    }

    /// The line in the notation of the game that was searched. It has at least the move itself.
    pub fn line_text(&self, position: &dyn Game) -> Vec<String> {
        let line = if self.line.is_empty() { &[self.best] } else { &self.line[..] };
        position.written(line, |position, mv| position.move_text(mv))
    }

    /// The mover's final margin, when a game won by a count was searched to its end.
    pub fn margin(&self) -> Option<Score> {
        match self.score.filter(|_| self.exact)? {
            0 => Some(0),
            score if (COUNTED_WIN..MATE_BOUND).contains(&score.abs()) => {
                Some(score - COUNTED_WIN * score.signum())
            }
            _ => None,
        }
    }
}

/// The plies to the end of a forced win, or negated, of a forced loss.
pub fn plies_to_mate(score: Score) -> Option<Score> {
    (score.abs() >= MATE_BOUND).then(|| (WIN - score.abs()) * score.signum())
}

fn is_decided(score: Score) -> bool {
    score.abs() > MAX_EVALUATION
}
