//! What a [`Searchable`] game can do, without its type.

use super::builtin::{Builtin, concrete};
use super::model::Model;
use super::{Player, PlayerSpec};
use crate::games::{Cursor, Game, Score, Searchable};
use crate::search::{final_lead, quiet_score, settle};
use crate::weights::network::{Inputs, Shape};

/// Receives a position's index, the quiet position that it leads to, and the score for the side to
/// move there.
pub(super) type Visit<'a> = &'a mut dyn FnMut(usize, &dyn Game, Score);

pub(super) trait Searches: Send + Sync {
    fn unit(&self) -> Score;
    fn is_selective(&self) -> bool;
    fn shape(&self) -> Option<Shape>;
    fn moves_left_in(&self, position: &dyn Game) -> Option<u32>;
    fn features_of(&self, position: &dyn Game, emit: &mut dyn FnMut(usize, f64));
    fn inputs_of(&self, position: &dyn Game) -> Inputs;
    fn evaluate(&self, position: &dyn Game, model: Model) -> (Score, Score);
    fn settle(&self, positions: &[Box<dyn Game>], model: Model, visit: Visit);
    fn final_lead(&self, end: &dyn Game, model: Model) -> Option<Score>;
    fn player(&self, spec: &PlayerSpec, model: Model) -> Box<dyn Player>;
}

impl<G: Searchable> Searches for G {
    fn unit(&self) -> Score {
        <G::Cursor<'_>>::UNIT
    }

    fn is_selective(&self) -> bool {
        <G::Cursor<'_>>::SELECTIVE
    }

    fn shape(&self) -> Option<Shape> {
        self.network_shape()
    }

    fn moves_left_in(&self, position: &dyn Game) -> Option<u32> {
        concrete::<G>(position).moves_left()
    }

    fn features_of(&self, position: &dyn Game, emit: &mut dyn FnMut(usize, f64)) {
        concrete::<G>(position).features(emit);
    }

    fn inputs_of(&self, position: &dyn Game) -> Inputs {
        concrete::<G>(position).network_inputs()
    }

    fn evaluate(&self, position: &dyn Game, model: Model) -> (Score, Score) {
        let evaluator = model.evaluator(self);
        let mut cursor = concrete::<G>(position).cursor(&evaluator);
        (cursor.evaluate(), quiet_score(cursor))
    }

    fn settle(&self, positions: &[Box<dyn Game>], model: Model, visit: Visit) {
        let evaluator = model.evaluator(self);
        for (index, position) in positions.iter().enumerate() {
            let mut quiet = concrete::<G>(&**position).clone();
            if let Some(score) = settle(&mut quiet, &evaluator) {
                visit(index, &quiet, score);
            }
        }
    }

    fn final_lead(&self, end: &dyn Game, model: Model) -> Option<Score> {
        final_lead(concrete::<G>(end), &model.evaluator(self))
    }

    fn player(&self, spec: &PlayerSpec, model: Model) -> Box<dyn Player> {
        Box::new(Builtin::new(self.clone(), spec, model))
    }
}
