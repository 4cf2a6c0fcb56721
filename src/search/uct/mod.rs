//! Monte-Carlo tree search with upper confidence bounds.

#[cfg(test)]
mod tests;
mod tree;

use arrayvec::ArrayVec;
use rand::RngExt;
use serde::{Deserialize, Serialize};

use super::budget::Meter;
use super::quiescence::Walk;
use super::{INFINITY, MAX_DEPTH, Margins, Request, SearchResult, Variable, is_decided};
use crate::base::seed::{Rng, Seed};
use crate::games::{Cursor, MAX_PLY, Move, Policy, RankedList, Score, Searchable, Side};
use tree::{ROOT, Tree};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Playout {
    /// Random moves to the end of the game.
    Random,
    /// Greedy moves to the end of the game.
    Greedy,
    /// Greedy moves up to the cut-off, then the evaluation.
    Evaluation,
}

impl Playout {
    /// The default exploration, and the default visits before a leaf is expanded. Noisier playouts
    /// need more of each.
    fn usual_caution(self) -> (f32, u32) {
        match self {
            Self::Random => (0.7, 8),
            Self::Greedy => (0.4, 3),
            Self::Evaluation => (0.25, 1),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum FinalChoice {
    Mean,
    Visits,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct UctOptions {
    pub playout: Playout,
    /// The moves played before the evaluation is asked. At 0 it follows a quiescence search.
    /// By default it suits the game.
    pub cutoff: Option<u32>,
    /// The weight of the confidence bound against the mean; by default it suits the playout.
    pub exploration: Option<f32>,
    /// The visits that a leaf needs before it is expanded; by default it suits the playout.
    pub expand_after: Option<u32>,
    pub choice: FinalChoice,
    /// The tree's nominal depth in turns.
    pub depth: Option<u32>,
    /// Which sibling at the nominal depth may still be expanded.
    pub variable: Variable,
    /// When the tree has filled this, it stops growing and the simulations go on.
    pub megabytes: u32,
    /// A node limit counts positions visited in the tree, not playouts.
    pub counts_nodes: bool,
}

impl Default for UctOptions {
    fn default() -> Self {
        Self {
            playout: Playout::Evaluation,
            cutoff: None,
            exploration: None,
            expand_after: None,
            choice: FinalChoice::Visits,
            depth: None,
            variable: Variable::Off,
            megabytes: 64,
            counts_nodes: false,
        }
    }
}

impl UctOptions {
    fn nominal_depth(&self) -> usize {
        let default = if self.variable == Variable::Off { MAX_DEPTH } else { 2 };
        self.depth.unwrap_or(default) as usize
    }
}

/// The lead, in pawns or boxes, that is taken to win three games in four.
const CLEAR_LEAD: Score = 3;

/// A searcher. Its tree is rebuilt for each move, in memory that is kept.
pub struct Uct {
    pub margins: Margins,
    options: UctOptions,
    tree: Tree,
    seed: Seed,
}

impl Uct {
    pub fn new(options: UctOptions) -> Self {
        Self { margins: Margins::USUAL, options, tree: Tree::new(options.megabytes), seed: Seed(0) }
    }

    pub fn new_game(&mut self, seed: Seed) {
        self.seed = seed;
    }

    /// The moves that the last search tried, the most visited first.
    pub fn ranking(&self) -> Vec<Move> {
        let mut children = Vec::from_iter(self.tree.tried(ROOT));
        children.sort_by_key(|&child| std::cmp::Reverse(self.tree.visits(child)));
        children.into_iter().map(|child| self.tree.mv(child)).collect()
    }

    /// Searches a position that has a legal move.
    pub fn search<G: Searchable>(
        &mut self,
        game: &G,
        evaluator: &G::Evaluator,
        request: &mut Request,
    ) -> SearchResult {
        const PLAYOUTS_BETWEEN_LOOKS: u64 = 32;
        let mut budget = request.budget;
        if let Some(time) = &mut budget.time {
            time.most = time.target;
        }
        let mut walk = Walk::new(game.cursor(evaluator), Meter::new(&budget, request.stop), true);
        let (moves, _) = request.candidates(&mut walk.cursor);
        match moves[..] {
            [] => return request.last_resort(game),
            [forced] if !request.thorough => return SearchResult::of(forced.mv),
            _ => {}
        }
        let options = self.options;
        let (exploration, expand_after) = options.playout.usual_caution();
        let mut search = Search {
            walk,
            tree: &mut self.tree,
            options,
            exploration: options.exploration.unwrap_or(exploration)
                * (self.margins.exploration as f32 / 100.0),
            expand_after: options.expand_after.unwrap_or(expand_after),
            rng: self.seed.index(game.key()).rng(),
            salt: self.seed.0,
            deepest: 0,
        };
        search.tree.clear();
        search.expand(ROOT, 0, &moves);

        let (mut playouts, mut next_announcement) = (0, 1 << 12);
        loop {
            search.simulate();
            playouts += 1;
            if playouts % PLAYOUTS_BETWEEN_LOOKS == 0 {
                search.walk.meter.look();
            }
            let is_last = search.walk.meter.spent || budget.playouts.is_some_and(|n| playouts >= n);
            if is_last || playouts == next_announcement {
                next_announcement *= 2;
                let report =
                    search.report(playouts).unwrap_or_else(|| SearchResult::of(moves[0].mv));
                request.announce(&report);
                if is_last {
                    return report;
                }
            }
        }
    }
}

struct Search<'a, C> {
    walk: Walk<'a, C>,
    tree: &'a mut Tree,
    options: UctOptions,
    exploration: f32,
    expand_after: u32,
    rng: Rng,
    salt: u64,
    deepest: usize,
}

impl<C: Cursor> Search<'_, C> {
    /// Descends to a leaf, scores it, and credits each move on the way to whoever made it.
    fn simulate(&mut self) {
        let mut path = ArrayVec::<(usize, Side), MAX_PLY>::new();
        let (mut node, mut turns, mut may_grow) = (ROOT, 0, true);
        let score = loop {
            let ply = path.len();
            if ply > 0
                && let Some(score) = self.walk.cursor.finished(ply)
            {
                break score;
            }
            let has_children =
                self.tree.is_expanded(node) || (may_grow && self.try_to_expand(node, ply, turns));
            if !has_children {
                break self.score_leaf(ply);
            }
            let mover = self.walk.cursor.to_move();
            let Some(child) = self.step_down(node) else {
                break self.walk.cursor.stuck_score(ply);
            };
            self.walk.meter.count_node();
            path.push((child, mover));
            let ends_turn = self.walk.cursor.to_move() != mover;
            turns += usize::from(ends_turn);
            may_grow = turns < self.options.nominal_depth()
                || !ends_turn
                || self.tree.mv(child) == self.tree.favourite(node);
            node = child;
        };
        self.deepest = self.deepest.max(turns);

        let (leaf_mover, reward) = (self.walk.cursor.to_move(), reward::<C>(score));
        for &(node, mover) in path.iter().rev() {
            self.walk.cursor.unmake(self.tree.mv(node));
            self.tree.credit(node, if mover == leaf_mover { reward } else { 1.0 - reward });
        }
        self.tree.credit(ROOT, 0.0);
    }

    /// Makes the move to an unvisited child, at random, or else to the one with the best bound.
    #[inline]
    fn step_down(&mut self, node: usize) -> Option<usize> {
        while let untried @ 1.. = self.tree.untried(node) {
            let child = self.tree.try_child(node, self.rng.random_range(0..untried));
            if self.walk.cursor.make(self.tree.mv(child)) {
                return Some(child);
            }
            self.tree.drop_last_tried(node);
        }
        let child = self.tree.most_promising(node, self.exploration)?;
        self.walk.cursor.make(self.tree.mv(child));
        Some(child)
    }

    #[inline]
    fn try_to_expand(&mut self, node: usize, ply: usize, turns: usize) -> bool {
        if self.tree.visits(node) < self.expand_after
            || ply >= MAX_DEPTH as usize
            || self.tree.is_full()
        {
            return false;
        }
        let mut moves = RankedList::new();
        self.walk.cursor.noisy_moves(&mut moves);
        self.walk.cursor.quiet_moves(&mut moves);
        self.expand(node, turns, &moves);
        true
    }

    fn expand(&mut self, node: usize, turns: usize, moves: &RankedList) {
        let is_at_the_edge = turns + 1 >= self.options.nominal_depth();
        let variable = if is_at_the_edge { self.options.variable } else { Variable::Off };
        self.tree.expand(node, moves, variable.favourite(&mut self.walk.cursor, self.salt));
    }

    #[inline]
    fn score_leaf(&mut self, ply: usize) -> Score {
        // In games like chess, moves made at random only spoil the position.
        let cutoff = self.options.cutoff.unwrap_or(if C::SELECTIVE { 0 } else { 6 });
        let (policy, plies) = match (self.options.playout, cutoff) {
            (Playout::Random, _) => (Policy::Random, u32::MAX),
            (Playout::Greedy, _) => (Policy::Greedy, u32::MAX),
            (Playout::Evaluation, 0) => return self.walk.quiesce(ply, -INFINITY, INFINITY),
            (Playout::Evaluation, cutoff) => (Policy::Greedy, cutoff),
        };
        let score = self.walk.cursor.playout(policy, plies, &mut self.rng);
        // A playout that never ended is a draw, so that only evaluation-guided ones use weights.
        if self.options.playout != Playout::Evaluation && !is_decided(score) { 0 } else { score }
    }

    fn report(&self, playouts: u64) -> Option<SearchResult> {
        let best = self.tree.best_child(ROOT, self.options.choice)?;
        let mut report = SearchResult::of(self.tree.mv(best));
        let line = std::iter::successors(Some(best), |&node| {
            self.tree.best_child(node, FinalChoice::Visits)
        });
        report.line = line.map(|node| self.tree.mv(node)).take(report.line.capacity()).collect();
        report.score = Some(score_for::<C>(self.tree.mean(best)));
        (report.depth, report.nodes) = (self.deepest as u32, self.walk.meter.nodes);
        report.playouts = playouts;
        Some(report)
    }
}

/// 1 for a win, 0 for a loss, and a winning chance for an evaluation.
#[inline]
fn reward<C: Cursor>(score: Score) -> f32 {
    if is_decided(score) {
        return f32::from(score > 0);
    }
    0.5 + 0.5 * score as f32 / (score.abs() + CLEAR_LEAD * C::UNIT) as f32
}

/// The evaluation that would earn this mean reward.
fn score_for<C: Cursor>(mean: f32) -> Score {
    let lead = (2.0 * mean - 1.0).clamp(-0.99, 0.99);
    (lead / (1.0 - lead.abs()) * (CLEAR_LEAD * C::UNIT) as f32).round() as Score
}
