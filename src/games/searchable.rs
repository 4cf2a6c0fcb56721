//! What the built-in searches need from a game beyond its rules.

use std::sync::atomic::AtomicBool;

use rand::RngExt;

use super::solved::SolvedPositions;
use super::{Game, MAX_MOVES, Move, Side};
use crate::base::seed::Rng;
use crate::weights::Parameter;
use crate::weights::network::{Inputs, Shape, SharedNetwork};

/// A position's worth to the side to move.
pub type Score = i32;

/// The score of a won game. A win in `n` plies scores `WIN - n`.
pub const WIN: Score = 1_000_000;

/// In a game won by a count, a finished game scores this plus the winner's margin.
pub const COUNTED_WIN: Score = 950_000;

/// Evaluations stay within this, well clear of wins.
pub const MAX_EVALUATION: Score = 900_000;

/// The deepest that a search goes, extensions and quiescence included.
pub const MAX_PLY: usize = 200;

/// A game that the built-in players can play and whose evaluation can be tuned.
pub trait Searchable: Game + Clone {
    /// Weights in the form that evaluates fastest. Built once a game, so building must be cheap.
    type Evaluator: Send + Sync;

    /// The search's view of the game.
    type Cursor<'a>: Cursor;

    /// Every weight, with its hand-set value as the start. Frozen ones are tuned only on request.
    fn parameters(&self) -> Vec<Parameter>;

    /// Prepares weights given in the order of [`Self::parameters`].
    fn evaluator(&self, weights: &[f64]) -> Self::Evaluator;

    /// Emits `(index, value)` for the side to move. The linear evaluation is the sum of weight
    /// times value. An index may be emitted more than once.
    fn features(&self, emit: &mut dyn FnMut(usize, f64));

    /// A cursor at the current position.
    fn cursor<'a>(&'a self, evaluator: &'a Self::Evaluator) -> Self::Cursor<'a>;

    /// The exact value, where the game has a solver and it finishes within `nodes` and before
    /// `stop` is set.
    fn solve(&self, _nodes: u64, _stop: &AtomicBool) -> Option<Solution> {
        None
    }

    /// How many moves the game can last at most from here, where that is known.
    fn moves_left(&self) -> Option<u32> {
        None
    }

    /// Tries to prove each of some moves a win, in turn, until one is or `stop` is set.
    /// What it adds to `known` holds for the whole game.
    #[doc(hidden)]
    fn prove(&self, _moves: &[Move], _known: &mut SolvedPositions, _stop: &AtomicBool) -> Proof {
        Proof::default()
    }

    /// The shape of the network that the evaluation can take. Only the built-in games have one.
    #[doc(hidden)]
    fn network_shape(&self) -> Option<Shape> {
        None
    }

    #[doc(hidden)]
    fn network_inputs(&self) -> Inputs {
        Inputs::default()
    }

    #[doc(hidden)]
    fn add_network(_evaluator: &mut Self::Evaluator, _network: SharedNetwork) {}
}

/// A solver's answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Solution {
    /// An optimal move.
    pub best: Move,
    /// The mover's future margin under best play.
    pub value: i32,
    /// Positions visited.
    pub nodes: u64,
}

/// How far [`Searchable::prove`] got.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Proof {
    /// The first move that draws at least, where a draw is possible.
    pub draw: Option<Move>,
    /// For each of the first moves, the nodes that showed it to be no win.
    pub refutations: Vec<u64>,
    /// Whether the first move that was not refuted is a proved win.
    pub wins: bool,
    pub nodes: u64,
}

/// A move with a rank from the game. Higher ranks are tried earlier.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Ranked {
    /// The move.
    pub mv: Move,
    /// For noisy moves, negative means probably losing: tried after the quiet ones, and not at
    /// all in a selective quiescence search. For quiet moves, a bonus added to their history.
    pub rank: i16,
}

/// Ranked moves on the stack.
pub type RankedList = arrayvec::ArrayVec<Ranked, MAX_MOVES>;

/// How the moves of a playout are chosen.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Policy {
    /// Any legal move, with equal chance.
    Random,
    /// Takes what is offered and gives nothing away, by a rule that needs no weights.
    Greedy,
}

/// A place in the game tree that moves down and up without allocating.
///
/// Only the methods without a default are needed; the others make the search faster.
pub trait Cursor {
    /// One more than the highest [`Self::slot`].
    const SLOTS: usize = 1 << 12;

    /// The score of about one pawn or box, which scales margins and winning chances.
    const UNIT: Score = 100;

    /// Whether the game is like chess: passing is nearly always worse than moving and late quiet
    /// moves rarely matter, so that null moves, reductions and futility margins are sound.
    const SELECTIVE: bool = false;

    /// Who moves next.
    fn to_move(&self) -> Side;

    /// A hash of all that the score depends on, except repetition history.
    fn key(&self) -> u64;

    /// The key once an offered move is made, where that is cheap to tell.
    fn key_after(&self, _mv: Move) -> Option<u64> {
        None
    }

    /// The score if a rule ends the game here, `ply` moves below the root. Having no legal move
    /// need not be reported: the search then asks [`Self::stuck_score`].
    /// These scores may depend on history, so they are not stored.
    fn finished(&mut self, ply: usize) -> Option<Score>;

    /// The score when no move is legal.
    fn stuck_score(&self, ply: usize) -> Score {
        ply as Score - WIN
    }

    /// The score at the horizon, within [`MAX_EVALUATION`].
    fn evaluate(&mut self) -> Score;

    /// The evaluation, or a rougher one if that lies far outside `alpha..beta`.
    /// Only selective searches ask for it.
    fn estimate(&mut self, _alpha: Score, _beta: Score) -> Score {
        self.evaluate()
    }

    /// Appends the moves that quiescence search follows, such as captures.
    fn noisy_moves(&self, _moves: &mut RankedList) {}

    /// Appends all other moves. Either list may hold moves that [`Self::make`] rejects, and may
    /// leave out moves that are provably no better than one that it keeps.
    fn quiet_moves(&self, moves: &mut RankedList);

    /// Whether one of the two lists would hold this remembered move, which may be any 16 bits.
    fn offers(&self, mv: Move) -> bool {
        let mut moves = RankedList::new();
        self.noisy_moves(&mut moves);
        self.quiet_moves(&mut moves);
        moves.iter().any(|ranked| ranked.mv == mv)
    }

    /// Whether an offered move belongs to the noisy list.
    fn is_noisy(&self, _mv: Move) -> bool {
        false
    }

    /// Whether a noisy move loses material after all, when that is too costly to put in its rank.
    fn loses_exchange(&self, _mv: Move) -> bool {
        false
    }

    /// About the most that a noisy move can add to the evaluation.
    fn gain(&self, _mv: Move) -> Score {
        MAX_EVALUATION
    }

    /// Plays an offered move. Returns false, with nothing changed, if it is illegal after all.
    fn make(&mut self, mv: Move) -> bool;

    /// Whether [`Self::make`] would accept an offered move.
    fn allows(&mut self, mv: Move) -> bool {
        self.make(mv).then(|| self.unmake(mv)).is_some()
    }

    /// Takes back the last move made.
    fn unmake(&mut self, mv: Move);

    /// Whether the mover is in check, so that standing pat is not allowed.
    fn in_check(&self) -> bool {
        false
    }

    /// Whether an offered quiet move checks. Worth overriding: pruning asks it of most moves.
    fn gives_check(&mut self, mv: Move) -> bool {
        if !self.make(mv) {
            return false;
        }
        let checks = self.in_check();
        self.unmake(mv);
        checks
    }

    /// Appends the quiet moves that give check to an empty list.
    fn quiet_checks(&mut self, moves: &mut RankedList) {
        self.quiet_moves(moves);
        moves.retain(|ranked| self.gives_check(ranked.mv));
    }

    /// Passes the turn, unless zugzwang is likely.
    fn make_pass(&mut self) -> bool {
        false
    }

    /// Takes back a pass.
    fn unmake_pass(&mut self) {}

    /// Where an offered move's history is kept.
    fn slot(&self, mv: Move) -> usize {
        usize::from(mv.0) % Self::SLOTS
    }

    /// How scattered the position is, from 0 to 1; variable-length search follows the highest.
    fn dispersion(&self) -> f32 {
        0.0
    }

    /// Plays on by `policy` for at most `plies` moves and returns the score there for the side to
    /// move now: a win, a loss, 0, or the evaluation if cut short. The cursor ends where it began.
    fn playout(&mut self, policy: Policy, plies: u32, rng: &mut Rng) -> Score {
        let mover = self.to_move();
        let mut line = arrayvec::ArrayVec::<Move, MAX_PLY>::new();
        let score = loop {
            if let Some(score) = self.finished(line.len()) {
                break score;
            }
            if line.len() >= plies as usize || line.is_full() {
                break self.evaluate();
            }
            match make_any(self, policy, rng) {
                Some(mv) => line.push(mv),
                None => break self.stuck_score(line.len()),
            }
        };
        let score = if self.to_move() == mover { score } else { -score };
        while let Some(mv) = line.pop() {
            self.unmake(mv);
        }
        score
    }
}

fn make_any<C: Cursor + ?Sized>(cursor: &mut C, policy: Policy, rng: &mut Rng) -> Option<Move> {
    let mut moves = RankedList::new();
    cursor.noisy_moves(&mut moves);
    if policy == Policy::Greedy
        && let Some(best) = moves.iter().max_by_key(|ranked| ranked.rank)
        && best.rank >= 0
        && !cursor.loses_exchange(best.mv)
        && cursor.make(best.mv)
    {
        return Some(best.mv);
    }
    cursor.quiet_moves(&mut moves);
    while !moves.is_empty() {
        let mv = moves.swap_remove(rng.random_range(0..moves.len())).mv;
        if cursor.make(mv) {
            return Some(mv);
        }
    }
    None
}
