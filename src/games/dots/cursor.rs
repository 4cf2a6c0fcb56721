//! The searches' view of the game.

use super::Dots;
use super::board::{Edges, Layout};
use super::mask::Mask;
use crate::game::{
    COUNTED_WIN, Cursor, Game, MAX_MOVES, Move, Ranked, RankedList, Score, Searchable, Side,
};
use crate::weights::Parameter;

impl<B: Mask> Searchable for Dots<B> {
    type Evaluator = Score;
    type Cursor<'a> = DotsCursor<B>;

    fn parameters(&self) -> Vec<Parameter> {
        vec![Parameter::new("box_lead", 100.0, 0.0, 200.0)]
    }

    fn evaluator(&self, weights: &[f64]) -> Score {
        weights[0] as Score
    }

    fn features(&self, emit: &mut dyn FnMut(usize, f64)) {
        emit(0, self.lead().into());
    }

    fn cursor<'a>(&'a self, evaluator: &'a Score) -> DotsCursor<B> {
        DotsCursor {
            layout: self.layout,
            weight: *evaluator,
            free: self.free,
            lead: self.lead(),
            mover: self.to_move(),
        }
    }

    fn moves_left(&self) -> Option<u32> {
        Some(self.free.count() as u32)
    }
}

/// A position that moves down and up the game tree.
pub struct DotsCursor<B> {
    layout: Layout<B>,
    weight: Score,
    free: Edges<B>,
    lead: i32,
    mover: Side,
}

impl<B: Mask> Cursor for DotsCursor<B> {
    const SLOTS: usize = MAX_MOVES;

    fn to_move(&self) -> Side {
        self.mover
    }

    fn key(&self) -> u64 {
        self.free.hash(u64::from((self.lead << 1 | self.mover as i32) as u16))
    }

    fn finished(&mut self, _ply: usize) -> Option<Score> {
        (!self.free.any()).then(|| self.lead.signum() * COUNTED_WIN + self.lead)
    }

    fn evaluate(&mut self) -> Score {
        self.lead * self.weight
    }

    fn quiet_moves(&self, moves: &mut RankedList) {
        moves.extend(
            self.free.members().map(|edge| Ranked { mv: self.layout.move_of(edge), rank: 0 }),
        );
    }

    fn make(&mut self, mv: Move) -> bool {
        let edge = self.layout.edge(mv);
        self.free = self.free ^ edge;
        match self.layout.closed_by(edge, self.free) {
            0 => (self.lead, self.mover) = (-self.lead, self.mover.other()),
            closed => self.lead += closed,
        }
        true
    }

    fn unmake(&mut self, mv: Move) {
        let edge = self.layout.edge(mv);
        match self.layout.closed_by(edge, self.free) {
            0 => (self.lead, self.mover) = (-self.lead, self.mover.other()),
            closed => self.lead -= closed,
        }
        self.free = self.free ^ edge;
    }
}
