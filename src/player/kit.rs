//! The registry of games, and the bridge from each generic game to `dyn` players.

use super::{Player, PlayerSpec};
use crate::error::Result;
use crate::game::{Game, Score, Searchable};
use crate::weights::Parameter;

/// A game together with its built-in players, if it has any. Cheap to clone.
#[derive(Clone)]
pub struct Kit {
    start: Box<dyn Game>,
}

impl Kit {
    /// `dots`, `dots:RxC`, `xiangqi` or `chess`.
    pub fn named(_name: &str) -> Result<Self> {
        todo!()
    }

    /// Any searchable game, from its starting position.
    pub fn new<G: Searchable>(start: G) -> Self {
        Self { start: Box::new(start) }
    }

    /// The starting position.
    pub fn start(&self) -> Box<dyn Game> {
        self.start.clone()
    }

    /// The game's full name.
    pub fn name(&self) -> String {
        self.start.name()
    }

    /// The built-in evaluation's weights; none for a game that only outside engines play.
    pub fn parameters(&self) -> Vec<Parameter> {
        Vec::new()
    }

    /// The features of a position of this game; see [`Searchable::features`].
    pub fn features(&self, _position: &dyn Game, _emit: &mut dyn FnMut(usize, f64)) {}

    /// The static evaluation, and the one after quiescence search, for the side to move.
    pub fn evaluate(&self, _position: &dyn Game, _weights: &[f64]) -> (Score, Score) {
        (0, 0)
    }

    /// Builds a player, without its book. `parameters` name the weights that an outside engine
    /// will be given in [`Player::new_game`].
    pub fn player(&self, _spec: &PlayerSpec, _parameters: &[Parameter]) -> Result<Box<dyn Player>> {
        todo!()
    }
}
