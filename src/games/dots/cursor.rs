//! The searches' view of the game.
//!
//! There are no noisy moves: the evaluation itself takes the boxes on offer or double-deals, since
//! standing pat would let a player escape the duty to move.

use std::sync::atomic::AtomicBool;

use super::board::{Edges, Layout};
use super::captures::Captures;
use super::chains::Chains;
use super::dispersion::Regions;
use super::evaluator::{Evaluator, UNIT, emit_features, network_inputs};
use super::mask::Mask;
use super::network::{self, Accumulator};
use super::playout::{greedy_edge, greedy_margin, random_edge, random_margin};
use super::{Dots, solver};
use crate::base::cpu::with_bit_instructions;
use crate::base::seed::Rng;
use crate::games::solved::SolvedPositions;
use crate::games::{
    COUNTED_WIN, Cursor, Game, MAX_MOVES, Move, Policy, Proof, Ranked, RankedList, Score,
    Searchable, Side, Solution,
};
use crate::weights::Parameter;
use crate::weights::network::{Inputs, Shape, SharedNetwork};

/// What a move loses in rank for each box that it gives away.
const RANK_PER_BOX: i32 = 4000;

impl<B: Mask> Searchable for Dots<B> {
    type Evaluator = Evaluator;
    type Cursor<'a> = DotsCursor<'a, B>;

    fn parameters(&self) -> Vec<Parameter> {
        Evaluator::parameters()
    }

    fn evaluator(&self, weights: &[f64]) -> Evaluator {
        Evaluator::new(weights)
    }

    fn features(&self, emit: &mut dyn FnMut(usize, f64)) {
        emit_features(&self.layout, self.free, self.lead(), emit);
    }

    fn cursor<'a>(&'a self, evaluator: &'a Evaluator) -> DotsCursor<'a, B> {
        let (free, lead, mover) = (self.free, self.lead(), self.to_move());
        let network = evaluator.network.as_ref().map(|shared| Accumulator::new(shared).into());
        DotsCursor { layout: &self.layout, evaluator, network, free, lead, mover }
    }

    fn solve(&self, nodes: u64, stop: &AtomicBool) -> Option<Solution> {
        solver::solve(&self.layout, self.free, nodes, stop)
    }

    fn moves_left(&self) -> Option<u32> {
        Some(self.free.count() as u32)
    }

    fn prove(&self, moves: &[Move], known: &mut SolvedPositions, stop: &AtomicBool) -> Proof {
        solver::prove(&self.layout, self.free, self.lead(), moves, known, stop)
    }

    fn network_shape(&self) -> Option<Shape> {
        Some(network::shape(self.grid()))
    }

    fn network_inputs(&self) -> Inputs {
        network_inputs(&self.layout, self.free, self.lead())
    }

    fn add_network(evaluator: &mut Evaluator, network: SharedNetwork) {
        evaluator.network = Some(network);
    }
}

impl<B: Mask> Layout<B> {
    /// Emits the moves worth searching, in sets, each with the number of boxes that it gives away.
    /// A best move is always among them.
    #[inline(always)]
    pub fn candidates(&self, free: Edges<B>, mut emit: impl FnMut(Edges<B>, i32)) {
        let degrees = self.degrees(free);
        if degrees.one.any() {
            let (capture, deal) = Captures::of(self, free).moves(self, free);
            emit(capture, 0);
            emit(deal, 2);
            return;
        }
        let chains = Chains::of(self, free, degrees.two);
        emit(self.distinct_safe(free, &degrees), 0);
        emit(chains.single_openings(self, free), 1);
        emit(chains.pairs, 2);
        for run in self.groups(chains.long, chains.links) {
            emit(chains.opening(self, run), run.count());
        }
    }
}

/// A position that moves down and up the game tree.
pub struct DotsCursor<'a, B> {
    layout: &'a Layout<B>,
    evaluator: &'a Evaluator,
    network: Option<Box<Accumulator<'a>>>,
    free: Edges<B>,
    /// The mover's boxes less the opponent's.
    lead: i32,
    mover: Side,
}

#[inline(always)]
fn final_score(margin: i32) -> Score {
    margin.signum() * COUNTED_WIN + margin
}

impl<B: Mask> DotsCursor<'_, B> {
    #[inline(always)]
    fn draw(&mut self, edge: Edges<B>) {
        self.free = self.free ^ edge;
        self.credit(self.layout.closed_by(edge, self.free));
    }

    /// Gives the mover boxes, or else passes the turn.
    #[inline(always)]
    fn credit(&mut self, boxes: i32) {
        if boxes == 0 {
            (self.lead, self.mover) = (-self.lead, self.mover.other());
        }
        self.lead += boxes;
    }

    fn cut_playout(&mut self, policy: Policy, plies: u32, rng: &mut Rng) -> Score {
        let mut end = Self { network: self.network.take(), ..*self };
        with_bit_instructions(
            #[inline(always)]
            || {
                for _ in 0..plies {
                    end.draw(match policy {
                        Policy::Random => random_edge(end.free, rng),
                        Policy::Greedy => greedy_edge(self.layout, end.free, rng),
                    });
                }
            },
        );
        let score = if end.mover == self.mover { end.evaluate() } else { -end.evaluate() };
        self.network = end.network;
        score
    }
}

impl<B: Mask> Cursor for DotsCursor<'_, B> {
    const SLOTS: usize = MAX_MOVES;
    const UNIT: Score = UNIT;

    #[inline]
    fn to_move(&self) -> Side {
        self.mover
    }

    #[inline]
    fn key(&self) -> u64 {
        self.free.hash((self.lead << 1 | self.mover as i32) as u64)
    }

    #[inline]
    fn finished(&mut self, _ply: usize) -> Option<Score> {
        (!self.free.any()).then(|| final_score(self.lead))
    }

    #[inline]
    fn evaluate(&mut self) -> Score {
        with_bit_instructions(
            #[inline(always)]
            || {
                self.evaluator.evaluate(
                    self.layout,
                    self.free,
                    self.lead,
                    self.network.as_deref_mut(),
                )
            },
        )
    }

    fn quiet_moves(&self, moves: &mut RankedList) {
        self.layout.candidates(self.free, |edges, given| {
            let rank = (RANK_PER_BOX * (1 - given)).max(i16::MIN.into()) as i16;
            for horizontal in edges.horizontal.members() {
                let mv = self.layout.move_of(Edges { horizontal, ..Edges::NONE });
                moves.push(Ranked { mv, rank });
            }
            for vertical in edges.vertical.members() {
                let mv = self.layout.move_of(Edges { vertical, ..Edges::NONE });
                moves.push(Ranked { mv, rank });
            }
        });
    }

    fn offers(&self, mv: Move) -> bool {
        if usize::from(mv.0) >= self.layout.grid.edges() {
            return false;
        }
        let (edge, degrees) = (self.layout.edge(mv), self.layout.degrees(self.free));
        // Most remembered moves are safe ones, for which the chains need not be traced.
        if !degrees.one.any() && (self.layout.distinct_safe(self.free, &degrees) & edge).any() {
            return true;
        }
        let mut offered = Edges::NONE;
        self.layout.candidates(self.free, |edges, _| offered = offered | edges);
        (offered & edge).any()
    }

    #[inline]
    fn make(&mut self, mv: Move) -> bool {
        self.draw(self.layout.edge(mv));
        true
    }

    fn allows(&mut self, _mv: Move) -> bool {
        true
    }

    #[inline]
    fn unmake(&mut self, mv: Move) {
        let edge = self.layout.edge(mv);
        self.credit(-self.layout.closed_by(edge, self.free));
        self.free = self.free ^ edge;
    }

    fn dispersion(&self) -> f32 {
        Regions::of(self.layout, self.free, &self.layout.degrees(self.free)).dispersion()
    }

    fn playout(&mut self, policy: Policy, plies: u32, rng: &mut Rng) -> Score {
        if plies < self.free.count() as u32 {
            return self.cut_playout(policy, plies, rng);
        }
        let margin = with_bit_instructions(
            #[inline(always)]
            || match policy {
                Policy::Random => random_margin(self.layout, self.free, rng),
                Policy::Greedy => greedy_margin(self.layout, self.free, rng),
            },
        );
        final_score(self.lead + margin)
    }
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;
    use crate::base::seed::Seed;
    use crate::games::dots::reference::{Plain, random_positions};
    use crate::games::dots::{LargeDots, SmallDots};
    use crate::weights::starts;

    #[test]
    fn pruning_keeps_a_best_move() {
        for game in random_positions(1500, 1..=13) {
            let mut moves = RankedList::new();
            let evaluator = game.evaluator(&starts(&game.parameters()));
            game.cursor(&evaluator).quiet_moves(&mut moves);
            let values = Plain::of(&game).move_values();
            let kept = moves.iter().map(|ranked| values[&ranked.mv]).max();
            assert_eq!(kept, values.into_values().max(), "{}", game.position_text());
        }
    }

    #[test]
    fn the_evaluation_is_the_dot_product_of_the_features_on_both_mask_widths() {
        let mut rng = Seed(5).rng();
        for game in random_positions(400, 1..=60) {
            let draw = |p: &Parameter| rng.random_range(p.min..p.max).round();
            let weights: Vec<f64> = game.parameters().iter().map(draw).collect();
            let mut sum = 0.0;
            game.features(&mut |index, value| sum += weights[index] * value);
            let evaluator = game.evaluator(&weights);
            assert_eq!(f64::from(game.cursor(&evaluator).evaluate()), sum);

            let mut wide = LargeDots::new(game.grid().rows, game.grid().cols).unwrap();
            wide.set_position(&game.position_text()).unwrap();
            assert_eq!(f64::from(wide.cursor(&evaluator).evaluate()), sum);
        }
    }

    #[test]
    fn the_evaluation_double_deals_to_keep_control() {
        // An opened chain of three above an unopened one of nine.
        let mut game = SmallDots::new(4, 3).unwrap();
        let (horizontal, vertical) = ("111111110011111", "1000000110011000");
        game.set_position(&format!("{horizontal}{vertical}")).unwrap();
        let mut lead = 0.0;
        game.features(&mut |index, value| lead += if index == 0 { value } else { 0.0 });
        assert_eq!(lead, 1.0 - 2.0);
    }
}
