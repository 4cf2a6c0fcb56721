//! The search's view of a game.

use super::Xiangqi;
use super::board::{Board, Cell};
use super::evaluation::{Evaluator, Memo, Sums};
use super::exchange::worth;
use super::history::{QUIET_PLY_LIMIT, Step, repetition};
use super::moves::{CAPTURES, Focus, QUIETS};
use super::network::Accumulator;
use super::piece::{Kind, move_between, origin, target};
use super::tables::squares;
use crate::base::cpu::{Cpu, with_bit_instructions};
use crate::games::{Cursor, MAX_EVALUATION, MAX_PLY, Move, Ranked, RankedList, Score, Side, WIN};

/// The score when the other side has begun a cycle that the rules forbid it to keep up. It is above
/// every evaluation, but is no mate.
const FORBIDDEN_CYCLE: Score = MAX_EVALUATION + 1000;

/// Evaluates the body in the build that suits the processor.
macro_rules! dispatch {
    ($cursor:expr, $argument:expr, |$a:ident, $b:ident| $body:expr) => {
        $cursor.cpu.run(
            $cursor,
            $argument,
            #[inline(always)]
            |$a, $b| $body,
        )
    };
}

const BUCKETS: usize = 512;

/// What a capture may gain beyond the piece's own table value.
const POSITIONAL_GAIN: Score = 50;

/// A position that the search moves down and up from.
pub struct XiangqiCursor<'a> {
    board: Board,
    evaluator: &'a Evaluator,
    pub(super) cpu: Cpu,
    sums: Sums,
    memo: Memo,
    network: Option<Box<Accumulator<'a>>>,
    steps: Vec<Step>,
    /// How many positions so far share each key's low bits. A count of 1 rules out a repetition.
    seen: [u16; BUCKETS],
}

impl<'a> XiangqiCursor<'a> {
    pub(super) fn new(game: &Xiangqi, evaluator: &'a Evaluator) -> Self {
        let mut cursor = Self {
            board: game.board.clone(),
            evaluator,
            cpu: Cpu::detect(),
            memo: Memo::default(),
            network: evaluator.network.as_ref().map(|network| {
                with_bit_instructions(
                    #[inline(always)]
                    || Box::new(Accumulator::new(network, &game.board)),
                )
            }),
            sums: evaluator.sums(&game.board),
            steps: Vec::with_capacity(game.steps.len() + MAX_PLY),
            seen: [0; BUCKETS],
        };
        for &step in &game.steps {
            cursor.push(step);
        }
        cursor
    }

    pub(super) fn board(&self) -> &Board {
        &self.board
    }

    #[inline(always)]
    fn now(&self) -> &Step {
        &self.steps[self.steps.len() - 1]
    }

    #[inline(always)]
    fn push(&mut self, step: Step) {
        let seen = &mut self.seen[step.key as usize % BUCKETS];
        *seen = seen.wrapping_add(1);
        self.steps.push(step);
    }

    #[inline(always)]
    fn pop(&mut self) -> Step {
        let step = self.steps.pop().expect("only moves that were made are taken back");
        let seen = &mut self.seen[step.key as usize % BUCKETS];
        *seen = seen.wrapping_sub(1);
        step
    }

    #[inline(always)]
    fn change(&self, mover: Cell, mv: Move, captured: Cell) -> Sums {
        let placed = |cell, square| self.evaluator.placed(cell, square);
        placed(mover, target(mv)) - placed(mover, origin(mv)) - placed(captured, target(mv))
    }

    /// Appends captures, best victim and then cheapest attacker first, or quiet moves by their
    /// piece-square gain.
    #[inline(always)]
    fn list<const WHICH: u8>(&self, focus: Focus, moves: &mut RankedList) {
        let board = &self.board;
        let sign = if board.turn == Side::First { 1 } else { -1 };
        board.generate::<WHICH>(
            board.turn,
            focus,
            #[inline(always)]
            |from, to| {
                let mover = board.cell(from);
                let rank = if WHICH == CAPTURES {
                    // A king takes only what is unprotected, so it risks nothing.
                    let risk = if mover.is(Kind::King) { 0 } else { worth(mover, to) };
                    32 * worth(board.cell(to), to) - risk
                } else {
                    let worth_on = |square| self.evaluator.placed(mover, square).middle_game();
                    (sign * (worth_on(to) - worth_on(from))) as i16
                };
                moves.push(Ranked { mv: move_between(from, to), rank });
            },
        );
    }

    /// Appends the moves in `focus` that pass a test.
    #[inline(always)]
    fn list_if<const WHICH: u8>(
        &self,
        focus: Focus,
        moves: &mut RankedList,
        test: impl Fn(Move) -> bool,
    ) {
        let mut kept = moves.len();
        let first = kept;
        self.list::<WHICH>(focus, moves);
        for index in first..moves.len() {
            moves[kept] = moves[index];
            kept += usize::from(test(moves[index].mv));
        }
        moves.truncate(kept);
    }

    /// Few moves answer a check, so the others are dropped before the search sorts them.
    #[inline(always)]
    fn offer<const WHICH: u8>(&self, moves: &mut RankedList) {
        if self.in_check() {
            dispatch!(self, moves, |cursor, moves| {
                let board = &cursor.board;
                cursor.list_if::<WHICH>(
                    Focus::evasions(board),
                    moves,
                    #[inline(always)]
                    |mv| board.is_safe(mv),
                );
            });
        } else {
            dispatch!(self, moves, |cursor, moves| cursor.list::<WHICH>(Focus::ALL, moves));
        }
    }

    #[inline(always)]
    fn is_safe(&self, mv: Move) -> bool {
        // In check, only safe moves are offered.
        self.in_check() | !self.board.concerns_king(self.board.turn, mv) || self.board.is_safe(mv)
    }

    #[inline(always)]
    fn make_if_safe(&mut self, mv: Move) -> bool {
        if !self.is_safe(mv) {
            return false;
        }
        let mover = self.board.cell(origin(mv));
        let step = self.steps[self.steps.len() - 1].play(&mut self.board, mv);
        self.sums = self.sums + self.change(mover, mv, step.captured);
        self.push(step);
        true
    }

    #[cold]
    fn verdict(&self, ply: usize) -> Option<Score> {
        if let Some(outcome) = repetition(&self.board, &self.steps, ply) {
            let sign = Score::from(outcome.half_points(self.board.turn)) - 1;
            // The loser may yet deviate, so only a third occurrence ends the game at this ply.
            let is_over = sign != 0 && repetition(&self.board, &self.steps, 0) == Some(outcome);
            return Some(sign * (if is_over { WIN } else { FORBIDDEN_CYCLE } - ply as Score));
        }
        let drawn = self.now().clock >= QUIET_PLY_LIMIT || !self.sums.has_attackers();
        drawn.then(|| if self.board.has_legal_move() { 0 } else { self.stuck_score(ply) })
    }
}

impl Cursor for XiangqiCursor<'_> {
    const SLOTS: usize = 16 * 128;
    const SELECTIVE: bool = true;

    #[inline]
    fn to_move(&self) -> Side {
        self.board.turn
    }

    #[inline]
    fn key(&self) -> u64 {
        self.now().key
    }

    #[inline]
    fn key_after(&self, mv: Move) -> Option<u64> {
        Some(self.now().key_after(&self.board, mv))
    }

    #[inline]
    fn finished(&mut self, ply: usize) -> Option<Score> {
        let now = self.now();
        let may_repeat = (self.seen[now.key as usize % BUCKETS] > 1) & (now.reversible >= 4);
        if may_repeat | (now.clock >= QUIET_PLY_LIMIT) | !self.sums.has_attackers() {
            return self.verdict(ply);
        }
        None
    }

    #[inline]
    fn evaluate(&mut self) -> Score {
        self.estimate(Score::MIN, Score::MAX)
    }

    #[inline]
    fn estimate(&mut self, alpha: Score, beta: Score) -> Score {
        dispatch!(self, (alpha, beta), |cursor, window| {
            let Self { board, evaluator, sums, memo, network, .. } = cursor;
            let Some(network) = network else { return evaluator.score(board, *sums, memo, window) };
            let more = network.score(board);
            let window = (window.0.saturating_sub(more), window.1.saturating_sub(more));
            (more + evaluator.score(board, *sums, memo, window))
                .clamp(-MAX_EVALUATION, MAX_EVALUATION)
        })
    }

    #[inline]
    fn noisy_moves(&self, moves: &mut RankedList) {
        self.offer::<CAPTURES>(moves);
    }

    #[inline]
    fn quiet_moves(&self, moves: &mut RankedList) {
        self.offer::<QUIETS>(moves);
    }

    #[inline]
    fn quiet_checks(&mut self, moves: &mut RankedList) {
        dispatch!(self, moves, |cursor, moves| {
            let board = &cursor.board;
            cursor.list_if::<QUIETS>(
                Focus::checks(board),
                moves,
                #[inline(always)]
                |mv| board.attacks_king(mv) && board.is_safe(mv),
            );
        });
    }

    #[inline]
    fn offers(&self, mv: Move) -> bool {
        self.board.can_make(self.board.turn, mv) && (!self.in_check() || self.board.is_safe(mv))
    }

    #[inline]
    fn is_noisy(&self, mv: Move) -> bool {
        !self.board.cell(target(mv)).is_empty()
    }

    #[inline]
    fn loses_exchange(&self, mv: Move) -> bool {
        self.board.loses_exchange(mv, self.cpu)
    }

    #[inline]
    fn gain(&self, mv: Move) -> Score {
        self.evaluator.placed(self.board.cell(target(mv)), target(mv)).magnitude() + POSITIONAL_GAIN
    }

    #[inline]
    fn gives_check(&mut self, mv: Move) -> bool {
        let board = &self.board;
        board.concerns_king(board.turn.other(), mv) && board.attacks_king(mv) && board.is_safe(mv)
    }

    #[inline]
    fn make(&mut self, mv: Move) -> bool {
        dispatch!(self, mv, |cursor, mv| cursor.make_if_safe(mv))
    }

    #[inline]
    fn allows(&mut self, mv: Move) -> bool {
        self.is_safe(mv)
    }

    #[inline]
    fn unmake(&mut self, mv: Move) {
        dispatch!(self, mv, |cursor, mv| {
            let captured = cursor.pop().captured;
            cursor.sums = cursor.sums - cursor.change(cursor.board.cell(target(mv)), mv, captured);
            cursor.board.unmake(mv, captured);
        });
    }

    #[inline]
    fn in_check(&self) -> bool {
        self.now().in_check
    }

    fn make_pass(&mut self) -> bool {
        if self.in_check() || !self.sums.has_spare_moves(self.board.turn) {
            return false;
        }
        let step = self.steps[self.steps.len() - 1].pass(&mut self.board);
        self.push(step);
        true
    }

    fn unmake_pass(&mut self) {
        self.pop();
        self.board.turn = self.board.turn.other();
    }

    #[inline]
    fn slot(&self, mv: Move) -> usize {
        self.board.cell(origin(mv)).code() * 128 + target(mv).index()
    }

    /// Groups of pieces that touch along a file or rank, divided by the number of pieces.
    fn dispersion(&self) -> f32 {
        let mut parents: [usize; 32] = std::array::from_fn(|identity| identity);
        let (mut pieces, mut joins) = (0_u8, 0);
        for square in squares(self.board.occupied()) {
            pieces += 1;
            let neighbours = [square.offset(-1, 0), square.offset(0, -1)].into_iter().flatten();
            for cell in neighbours.map(|at| self.board.cell(at)).filter(|cell| !cell.is_empty()) {
                let roots = [self.board.cell(square), cell].map(|cell| {
                    let mut root = cell.identity();
                    while parents[root] != root {
                        root = parents[root];
                    }
                    root
                });
                parents[roots[0]] = roots[1];
                joins += u8::from(roots[0] != roots[1]);
            }
        }
        f32::from(pieces - joins) / f32::from(pieces)
    }
}
