//! The search of one position below the root.

use arrayvec::ArrayVec;

use super::ordering::{Context, Picker, Stage};
use super::selectivity::{self, MARGIN_DEPTH};
use super::table::{Bound, Finding};
use super::{AlphaBeta, Variable};
use crate::base::seed::mix;
use crate::games::{Cursor, MAX_PLY, Move, Score, Side, WIN};
use crate::search::quiescence::Walk;
use crate::search::{INFINITY, is_decided};

/// What the search knows about each position on the path from the root.
#[derive(Clone, Copy, Default)]
pub struct Frame {
    /// Absent in check, and where nothing needs it.
    pub evaluation: Option<Score>,
    /// The history slot of the move that led here; absent after a pass.
    pub previous_slot: Option<usize>,
    /// How many more plies variable-length search may add.
    pub extra_plies: u32,
}

/// The depth left and the scores of interest at a position, for its mover.
#[derive(Clone, Copy)]
pub struct Window {
    pub depth: i32,
    pub alpha: Score,
    pub beta: Score,
}

impl Window {
    /// Asks only whether the score exceeds `alpha`.
    #[inline]
    pub fn null(depth: i32, alpha: Score) -> Self {
        Self { depth, alpha, beta: alpha + 1 }
    }
}

/// The best of a position's moves.
struct Best {
    score: Score,
    /// The move, if it raised alpha.
    mv: Move,
    by_rule: bool,
}

/// One search in progress. `PV` marks the nodes that are searched with an open window.
pub struct Search<'a, C> {
    pub walk: Walk<'a, C>,
    pub memory: &'a mut AlphaBeta,
    /// No position can recur, so no score depends on the path to it.
    pub acyclic: bool,
    pub root_depth: i32,
}

impl<C: Cursor> Search<'_, C> {
    /// The score, for `mover`, of the move just made: by a null window first, if `tried` others
    /// came before it, and again more fully whenever it looks better than they were.
    #[inline]
    pub fn score_move<const PV: bool>(
        &mut self,
        mover: Side,
        ply: usize,
        window: Window,
        tried: i32,
        reduction: i32,
    ) -> Score {
        self.walk.meter.count_node();
        let Window { depth, alpha, beta } = window;
        if PV {
            self.memory.lines[ply + 1].clear();
            // A leaf costs the same in any window, so a probe would only search it twice.
            if tried == 0 || (!C::SELECTIVE && depth <= 0) {
                return self.child::<true>(mover, ply, window);
            }
        }
        let mut score = self.child::<false>(mover, ply, Window::null(depth - reduction, alpha));
        if score > alpha && reduction > 0 {
            score = self.child::<false>(mover, ply, Window::null(depth, alpha));
        }
        if PV && score > alpha && score < beta {
            score = self.child::<true>(mover, ply, window);
        }
        score
    }

    /// A move that keeps the turn is neither negated nor charged a ply.
    #[inline(always)]
    fn child<const PV: bool>(&mut self, mover: Side, ply: usize, window: Window) -> Score {
        let Window { depth, alpha, beta } = window;
        if self.walk.cursor.to_move() == mover {
            self.node::<PV>(ply + 1, Window { depth: depth + 1, alpha, beta })
        } else if depth > 0 {
            -self.node::<PV>(ply + 1, Window { depth, alpha: -beta, beta: -alpha })
        } else if self.memory.options.quiescence {
            -self.walk.quiesce(ply + 1, -beta, -alpha)
        } else {
            -self.walk.finished(ply + 1).unwrap_or_else(|| self.walk.guess())
        }
    }

    /// The move that variable-length search follows further from here, if any.
    #[inline]
    pub fn favourite(&mut self, ply: usize, depth: i32) -> Move {
        if depth != 1 || self.memory.frames[ply].extra_plies == 0 {
            return Move::NONE;
        }
        self.memory.options.variable.favourite(&mut self.walk.cursor, self.memory.salt)
    }

    /// Notes the move just made in the child's frame, and returns the plies that it earns.
    #[inline]
    pub fn enter(&mut self, ply: usize, slot: usize, is_favourite: bool) -> i32 {
        let extra_plies = self.memory.frames[ply].extra_plies - u32::from(is_favourite);
        self.memory.frames[ply + 1] =
            Frame { evaluation: None, previous_slot: Some(slot), extra_plies };
        let extends_check = C::SELECTIVE
            && self.memory.options.selectivity.check_extensions
            && (ply as i32) < 2 * self.root_depth
            && self.walk.cursor.in_check();
        i32::from(is_favourite || extends_check)
    }

    fn node<const PV: bool>(&mut self, ply: usize, mut window: Window) -> Score {
        if let Some(score) = self.walk.finished(ply) {
            return score;
        }
        if ply >= MAX_PLY - 1 || self.walk.meter.spent {
            return self.walk.guess();
        }
        // No line from here can beat a mate that is already nearer the root.
        let quickest_win = WIN - ply as Score;
        if window.alpha >= quickest_win || window.beta <= -quickest_win {
            return if window.alpha >= quickest_win { quickest_win } else { -quickest_win };
        }

        let (key, guesses) = (self.key(ply), self.walk.guesses);
        if C::SELECTIVE && !self.walk.cursor.in_check() {
            self.memory.frames[ply].evaluation = Some(self.evaluation::<PV>(window));
        }
        let found = self.memory.table.probe(key, ply);
        if let Some(found) = found
            && !PV
            && self.is_deep_enough(&found, window.depth)
            && found.answers(window.alpha, window.beta)
        {
            self.walk.guesses += u64::from(!found.settled);
            return found.score;
        }
        let remembered = found.map_or(Move::NONE, |found| found.mv);

        if C::SELECTIVE {
            if !PV && let Some(score) = self.cut_without_moving(ply, window, found) {
                self.walk.by_rule = false;
                return score;
            }
            let reduces = self.memory.options.selectivity.reductions;
            window.depth -= i32::from(reduces && window.depth >= 4 && remembered == Move::NONE);
        }

        let best = self.try_moves::<PV>(ply, window, remembered);
        if !self.walk.meter.spent {
            let bound = match best.score {
                _ if best.by_rule && !self.acyclic => Bound::None,
                score if score >= window.beta => Bound::Lower,
                score if score > window.alpha => Bound::Exact,
                _ => Bound::Upper,
            };
            let settled = self.acyclic && self.walk.guesses == guesses;
            let depth = window.depth as u8;
            let finding = Finding { score: best.score, mv: best.mv, depth, bound, settled };
            self.memory.table.store(key, ply, finding);
        }
        self.walk.by_rule = best.by_rule;
        best.score
    }

    #[inline]
    fn key(&self, ply: usize) -> u64 {
        match self.memory.options.variable {
            Variable::Off => self.walk.cursor.key(),
            _ => self.walk.cursor.key() ^ mix(self.memory.frames[ply].extra_plies.into()),
        }
    }

    #[inline]
    fn is_deep_enough(&self, found: &Finding, depth: i32) -> bool {
        match i32::from(found.depth).cmp(&depth) {
            std::cmp::Ordering::Less => found.settled,
            std::cmp::Ordering::Equal => true,
            std::cmp::Ordering::Greater => self.memory.options.selectivity.deeper_entries,
        }
    }

    /// The evaluation, which need not be precise where a margin will decide either way.
    #[inline]
    fn evaluation<const PV: bool>(&mut self, Window { depth, alpha, beta }: Window) -> Score {
        if PV || !self.memory.options.selectivity.futility {
            return self.walk.guess();
        }
        let (hope, lead) = (
            selectivity::quiet_hope::<C>(self.memory.margins, depth),
            selectivity::safe_lead::<C>(self.memory.margins, depth, false),
        );
        self.walk.rough_guess(alpha - hope, beta + lead)
    }

    /// Whether the mover stands better than on their previous turn.
    #[inline]
    fn is_improving(&self, ply: usize) -> bool {
        let frames = &self.memory.frames;
        ply < 2 || frames[ply].evaluation > frames[ply - 2].evaluation
    }

    /// A score of at least beta, if the mover is so far ahead that no move need be tried.
    #[inline]
    fn cut_without_moving(
        &mut self,
        ply: usize,
        Window { depth, beta, .. }: Window,
        found: Option<Finding>,
    ) -> Option<Score> {
        let switches = self.memory.options.selectivity;
        let evaluation = self.memory.frames[ply].evaluation?;
        let estimate = found
            .filter(|found| !is_decided(found.score) && found.answers(evaluation, evaluation))
            .map_or(evaluation, |found| found.score);
        if estimate < beta || is_decided(beta) {
            return None;
        }
        let lead = estimate - beta;
        if switches.futility
            && depth <= MARGIN_DEPTH
            && lead
                >= selectivity::safe_lead::<C>(self.memory.margins, depth, self.is_improving(ply))
        {
            return Some(beta + lead / 2);
        }
        let frame = self.memory.frames[ply];
        let mover = self.walk.cursor.to_move();
        if !switches.null_move
            || depth < 3
            || frame.previous_slot.is_none()
            || !self.walk.cursor.make_pass()
        {
            return None;
        }
        self.walk.meter.count_node();
        self.memory.frames[ply + 1] = Frame { evaluation: None, previous_slot: None, ..frame };
        let depth = depth - 1 - selectivity::null_reduction::<C>(depth, lead);
        let score = self.child::<false>(mover, ply, Window::null(depth, beta - 1));
        self.walk.cursor.unmake_pass();
        (score >= beta || self.walk.meter.spent).then_some(if is_decided(score) {
            beta
        } else {
            score
        })
    }

    #[inline]
    fn try_moves<const PV: bool>(&mut self, ply: usize, window: Window, remembered: Move) -> Best {
        let Window { depth, mut alpha, beta } = window;
        let switches = self.memory.options.selectivity;
        let frame = self.memory.frames[ply];
        let mover = self.walk.cursor.to_move();
        let context = Context::new::<C>(mover, frame.previous_slot.unwrap_or(C::SLOTS));
        let improving = C::SELECTIVE && self.is_improving(ply);
        let favourite = self.favourite(ply, depth);
        self.memory.history.forget_killers(ply + 2);

        let mut picker = Picker::new(remembered, &self.memory.history, context, ply);
        let mut failed_quiet = ArrayVec::<u32, 32>::new();
        let mut best = Best { score: -INFINITY, mv: Move::NONE, by_rule: false };
        let mut tried = 0;
        while let Some(mv) = picker.next(&mut self.walk.cursor, &self.memory.history) {
            if depth > 1
                && let Some(key) = self.walk.cursor.key_after(mv)
            {
                self.memory.table.prefetch(key);
            }
            let is_quiet = !self.walk.cursor.is_noisy(mv);
            let slot = self.walk.cursor.slot(mv);
            if !self.walk.cursor.make(mv) {
                continue;
            }
            let is_calm =
                C::SELECTIVE && frame.evaluation.is_some() && !self.walk.cursor.in_check();
            let is_bad_capture = picker.stage == Stage::BadNoisy;
            if is_calm
                && is_bad_capture
                && switches.capture_pruning
                && !PV
                && depth <= 2
                && !is_decided(best.score)
            {
                self.walk.cursor.unmake(mv);
                continue;
            }
            let next_depth = depth - 1 + self.enter(ply, slot, mv == favourite);
            let mut reduction = 0;
            if C::SELECTIVE && switches.reductions && depth >= 3 && tried > i32::from(PV) {
                if is_quiet {
                    let merit = self.memory.history.merit(context, slot);
                    reduction = selectivity::late_reduction(depth, tried, merit)
                        + i32::from(!improving)
                        - i32::from(PV)
                        - i32::from(!is_calm || picker.stage == Stage::Killers);
                } else if is_bad_capture {
                    reduction = 1 + depth / 8;
                }
                reduction = reduction.clamp(0, next_depth - 1);
            }
            let next = Window { depth: next_depth, alpha, beta };
            let score = self.score_move::<PV>(mover, ply, next, tried, reduction);
            self.walk.cursor.unmake(mv);
            tried += 1;
            if self.walk.meter.spent {
                best.score = alpha;
                return best;
            }

            if score > best.score {
                (best.score, best.by_rule) = (score, self.walk.by_rule);
            }
            if score > alpha {
                (alpha, best.mv) = (score, mv);
                if PV {
                    self.memory.extend_line(ply, mv);
                }
            }
            if score >= beta {
                if is_quiet {
                    self.memory.history.add_killer(ply, mv);
                    self.memory.history.reward(context, depth, slot, &failed_quiet);
                }
                break;
            }
            if is_quiet {
                let _ = failed_quiet.try_push(slot as u32);
            }
            if C::SELECTIVE
                && depth <= MARGIN_DEPTH
                && !is_decided(best.score)
                && let Some(evaluation) = frame.evaluation
            {
                let is_futile =
                    evaluation + selectivity::quiet_hope::<C>(self.memory.margins, depth) <= alpha;
                let is_late = !PV && tried >= selectivity::moves_worth_trying(depth, improving);
                if (switches.futility && is_futile) || (switches.late_moves && is_late) {
                    picker.keep_only_checks(&mut self.walk.cursor);
                }
            }
        }
        if tried == 0 {
            best.score = self.walk.cursor.stuck_score(ply);
        }
        best
    }
}
