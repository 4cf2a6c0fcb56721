//! Principal-variation search with iterative deepening.

mod node;
mod ordering;
mod selectivity;
mod table;
#[cfg(test)]
mod tests;

use std::cmp::Reverse;
use std::time::Duration;

use rand::seq::SliceRandom;
use serde::{Deserialize, Serialize};

pub use selectivity::Selectivity;

use super::budget::Meter;
use super::quiescence::Walk;
use super::{
    Budget, INFINITY, MAX_DEPTH, Margins, Request, SearchResult, Variable, Variation, is_decided,
    plies_to_mate,
};
use crate::base::seed::Seed;
use crate::games::{Cursor, MAX_PLY, Move, Ranked, Score, Searchable};
use node::{Frame, Search, Window};
use ordering::History;
use table::TranspositionTable;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct AlphaBetaOptions {
    /// The parts that trade exactness for depth.
    pub selectivity: Selectivity,
    /// Follow noisy moves beyond the horizon.
    pub quiescence: bool,
    /// Which sibling at the horizon is searched further.
    pub variable: Variable,
    /// The most plies that variable-length search adds to a line.
    pub extra_plies: u32,
    /// The most memory for the transposition table; short searches use less.
    pub megabytes: u32,
}

impl Default for AlphaBetaOptions {
    fn default() -> Self {
        Self {
            selectivity: Selectivity::all(true),
            quiescence: true,
            variable: Variable::Off,
            extra_plies: 1,
            megabytes: 64,
        }
    }
}

/// A searcher, with what it remembers from move to move of one game.
pub struct AlphaBeta {
    pub margins: Margins,
    options: AlphaBetaOptions,
    table: TranspositionTable,
    history: History,
    frames: [Frame; MAX_PLY + 1],
    /// The best line from each ply.
    lines: [Variation; MAX_PLY + 1],
    /// The game's seed, which breaks ties.
    salt: u64,
}

impl AlphaBeta {
    pub fn new(options: AlphaBetaOptions) -> Self {
        Self {
            margins: Margins::USUAL,
            options,
            table: TranspositionTable::new(),
            history: History::new(),
            frames: [Frame::default(); MAX_PLY + 1],
            lines: [const { Variation::new_const() }; MAX_PLY + 1],
            salt: 0,
        }
    }

    /// Forgets everything, at next to no cost.
    pub fn new_game(&mut self, seed: Seed) {
        self.table.new_game();
        self.history.new_game();
        self.salt = seed.0;
    }

    /// Searches a position that has a legal move.
    pub fn search<G: Searchable>(
        &mut self,
        game: &G,
        evaluator: &G::Evaluator,
        request: &mut Request,
    ) -> SearchResult {
        let meter = Meter::new(&request.budget, request.stop);
        let mut cursor = game.cursor(evaluator);
        let (mut moves, noisy) = request.candidates(&mut cursor);
        match moves[..] {
            [] => return request.last_resort(game),
            [forced] if !request.thorough => return SearchResult::of(forced.mv),
            _ => {}
        }
        // The first of several equal moves is played, so their order is the seed's choice.
        let mut rng = Seed(self.salt).index(game.key()).rng();
        let (noisy, quiet) = moves.split_at_mut(noisy);
        for moves in [noisy, quiet] {
            moves.shuffle(&mut rng);
            moves.sort_by_key(|ranked| Reverse(ranked.rank));
        }

        let nodes = expected_nodes(&request.budget);
        self.table.new_search(nodes, self.options.megabytes);
        self.history.new_search::<G::Cursor<'_>>(nodes >= 10_000);
        let is_variable = self.options.variable != Variable::Off;
        let extra_plies = if is_variable { self.options.extra_plies } else { 0 };
        self.frames[0] = Frame { extra_plies, ..Frame::default() };

        let mut walk = Walk::new(cursor, meter, self.options.selectivity.capture_pruning);
        walk.capture_margin = walk.capture_margin * self.margins.capture / 100;
        let acyclic = game.moves_left().is_some();
        Search { walk, memory: self, acyclic, root_depth: 0 }.deepen(&mut moves, request)
    }

    /// Makes the line at `ply` this move followed by its child's line.
    fn extend_line(&mut self, ply: usize, mv: Move) {
        let [line, rest] = self.lines.get_disjoint_mut([ply, ply + 1]).expect("within MAX_PLY");
        line.clear();
        line.push(mv);
        line.extend(rest.iter().copied().take(line.remaining_capacity()));
    }
}

/// Roughly how many positions are worth storing. A table that fits in the cache is faster.
fn expected_nodes(budget: &Budget) -> u64 {
    const NODES_A_MILLISECOND: u128 = 2000;
    let by_depth = budget.depth.map(|depth| 64 << (3 * depth.min(20) / 2));
    let by_time = budget.time.map(|time| time.target.as_millis() * NODES_A_MILLISECOND);
    let by_time = by_time.map(|nodes| u64::try_from(nodes).unwrap_or(u64::MAX).max(1 << 12));
    [by_depth, budget.nodes, by_time].into_iter().flatten().min().unwrap_or(u64::MAX)
}

impl<C: Cursor> Search<'_, C> {
    fn deepen(&mut self, moves: &mut [Ranked], request: &mut Request) -> SearchResult {
        let mut report = SearchResult::of(moves[0].mv);
        let deepest = request.budget.depth.unwrap_or(MAX_DEPTH);
        if C::SELECTIVE && deepest > 2 && !self.walk.cursor.in_check() {
            self.memory.frames[0].evaluation = Some(self.walk.cursor.evaluate());
        }
        let mut steady_for = 0;
        for depth in 1..=deepest.clamp(1, MAX_DEPTH) {
            let (guesses, earlier_best, earlier_score) =
                (self.walk.guesses, report.best, report.score);
            self.root_depth = depth as i32;
            self.aspire(moves, &mut report);
            report.nodes = self.walk.meter.nodes;
            if self.walk.meter.spent {
                break;
            }
            report.depth = depth;
            report.exact = self.acyclic && self.walk.guesses == guesses;
            request.announce(&report);

            // Reductions can hide a shorter mate, so the search goes well past the one it knows.
            let mate = report.score.and_then(plies_to_mate);
            if report.exact || mate.is_some_and(|plies| 2 * plies.unsigned_abs() + 2 <= depth) {
                break;
            }
            steady_for = if report.best == earlier_best { steady_for + 1 } else { 0 };
            let fall = earlier_score.zip(report.score).map_or(0, |(then, now)| then - now);
            if let Some(time) = request.budget.time.filter(|time| time.is_flexible())
                && self.walk.meter.elapsed()
                    >= patience(time.target, steady_for, fall > C::UNIT / 4)
            {
                break;
            }
        }
        report
    }

    /// Searches one depth, in a narrow window around the last score while that suffices.
    fn aspire(&mut self, moves: &mut [Ranked], report: &mut SearchResult) {
        let mut window = Window { depth: self.root_depth, alpha: -INFINITY, beta: INFINITY };
        let mut width = C::UNIT / 4 + 1;
        if let Some(score) = report.score.filter(|&score| !is_decided(score))
            && C::SELECTIVE
            && window.depth >= 5
        {
            (window.alpha, window.beta) = (score - width, score + width);
        }
        loop {
            let score = self.root(moves, window, report);
            width = if is_decided(score) { 2 * INFINITY } else { (2 * width).min(2 * INFINITY) };
            match score {
                _ if self.walk.meter.spent => return,
                score if score <= window.alpha => window.alpha = (score - width).max(-INFINITY),
                score if score >= window.beta => window.beta = (score + width).min(INFINITY),
                _ => return,
            }
        }
    }

    /// Moves each new best move to the front, and into the report at once, so that an unfinished
    /// depth is not wasted.
    fn root(&mut self, moves: &mut [Ranked], window: Window, report: &mut SearchResult) -> Score {
        let Window { depth, mut alpha, beta } = window;
        let mover = self.walk.cursor.to_move();
        let favourite = self.favourite(0, depth);
        let reduces = C::SELECTIVE && self.memory.options.selectivity.reductions && depth >= 5;
        let mut best = -INFINITY;
        for index in 0..moves.len() {
            let (mv, tried) = (moves[index].mv, index as i32);
            let slot = self.walk.cursor.slot(mv);
            let is_late = reduces && tried >= 3 && !self.walk.cursor.is_noisy(mv);
            self.walk.cursor.make(mv);
            let next =
                Window { depth: depth - 1 + self.enter(0, slot, mv == favourite), alpha, beta };
            let reduction =
                if is_late { selectivity::late_reduction(depth, tried, 0) - 1 } else { 0 };
            let score = self.score_move::<true>(mover, 0, next, tried, reduction.max(0));
            self.walk.cursor.unmake(mv);
            if self.walk.meter.spent {
                break;
            }
            best = best.max(score);
            if score > alpha {
                alpha = score;
                moves[..=index].rotate_right(1);
                self.memory.extend_line(0, mv);
                (report.best, report.score) = (mv, Some(score));
                report.line.clone_from(&self.memory.lines[0]);
            }
            if score >= beta {
                break;
            }
        }
        best
    }
}

/// The time after which no further depth is begun: longer while the search is in doubt.
fn patience(target: Duration, steady_for: u32, score_fell: bool) -> Duration {
    let tenths = 10 - steady_for.min(5) + if score_fell { 4 } else { 0 };
    target * tenths / 10
}
