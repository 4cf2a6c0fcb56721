//! The bridge from each generic game to `dyn` players.

use std::sync::Arc;

use super::builtin::{Builtin, RandomMover, concrete};
use super::outside::Description;
use super::{Limit, Player, PlayerKind, PlayerSpec, outside};
use crate::base::error::{Error, Result, Warn, refuse};
use crate::base::seed::Seed;
use crate::games::definition::{Definition, FromGame};
use crate::games::registry;
use crate::games::{Cursor, Game, Score, Searchable};
use crate::search::{final_lead, quiet_score, settle};
use crate::weights::{Parameter, starts};

/// A game together with its built-in players, if it has any. Cheap to clone.
#[derive(Clone)]
pub struct GameType {
    start: Arc<dyn Game>,
    parameters: Arc<[Parameter]>,
    searches: Option<Arc<dyn Searches>>,
}

impl FromGame for GameType {
    /// Any searchable game, from its starting position.
    fn searchable<G: Searchable>(start: G) -> Self {
        let parameters = start.parameters().into();
        let start = Arc::new(start);
        Self { start: start.clone(), parameters, searches: Some(start) }
    }

    /// A game that only outside engines play.
    fn rules_only(start: impl Game) -> Self {
        Self { start: Arc::new(start), parameters: Arc::new([]), searches: None }
    }
}

impl GameType {
    /// A game of the registry.
    pub fn named(name: &str) -> Result<Self> {
        match name.trim().to_lowercase().as_str() {
            "referee" => refuse!("`referee` is for tuning only: its rules are in your own program"),
            name => registry::start(name),
        }
    }

    pub fn definition(&self) -> &'static Definition {
        registry::definition(&self.name())
    }

    pub fn start(&self) -> Box<dyn Game> {
        dyn_clone::clone_box(&*self.start)
    }

    /// The written position, or else the starting one.
    pub fn position(&self, text: Option<&str>) -> Result<Box<dyn Game>> {
        let mut game = self.start();
        if let Some(text) = text {
            game.set_position(text)?;
        }
        Ok(game)
    }

    /// The game's full name.
    pub fn name(&self) -> String {
        self.start.name()
    }

    pub fn is_searchable(&self) -> bool {
        self.searches.is_some()
    }

    /// Only a game with a known end can be solved.
    pub(super) fn has_solver(&self) -> bool {
        self.moves_left(&*self.start).is_some()
    }

    /// See [`Searchable::moves_left`].
    pub(crate) fn moves_left(&self, position: &dyn Game) -> Option<u32> {
        self.searches.as_ref()?.moves_left_in(position)
    }

    /// The built-in evaluation's weights; none for a game that only outside engines play.
    pub fn parameters(&self) -> &[Parameter] {
        &self.parameters
    }

    /// The features of a position of this game; see [`Searchable::features`].
    pub fn features(&self, position: &dyn Game, emit: &mut dyn FnMut(usize, f64)) {
        if let Some(searches) = &self.searches {
            searches.features_of(position, emit);
        }
    }

    /// The static evaluation, and the one after quiescence search, for the side to move.
    pub fn evaluate(&self, position: &dyn Game, weights: &[f64]) -> (Score, Score) {
        self.searches.as_ref().map_or((0, 0), |searches| searches.evaluate(position, weights))
    }

    /// Each position as the evaluation sees it once it is quiet, for its side to move.
    pub fn describe(
        &self,
        positions: &[Box<dyn Game>],
        weights: &[f64],
    ) -> Vec<Option<Description>> {
        self.searches.as_ref().map_or(Vec::new(), |searches| searches.describe(positions, weights))
    }

    /// See [`final_lead`].
    pub fn final_lead(&self, end: &dyn Game) -> Option<Score> {
        end.margin()?;
        self.searches.as_ref()?.final_lead(end, &starts(&self.parameters))
    }

    /// Builds a player, without its book. `parameters` name the weights that an outside engine
    /// will be given in [`Player::new_game`].
    pub fn player(&self, spec: &PlayerSpec, parameters: &[Parameter]) -> Result<Box<dyn Player>> {
        match (&spec.kind, &self.searches) {
            (PlayerKind::Outside(engine), _) => outside::player(engine, &*self.start, parameters),
            (_, Some(searches)) => {
                let weights = spec.weights.clone().unwrap_or_else(|| starts(&self.parameters));
                let (given, needed) = (weights.len(), self.parameters.len());
                if given != needed {
                    refuse!("{} has {needed} weights, but the player has {given}", self.name());
                }
                Ok(searches.player(spec, weights))
            }
            (PlayerKind::Random, None) => Ok(Box::new(RandomMover(Seed(0)))),
            (_, None) => Err(self.no_searches()),
        }
    }

    /// Tries a player before a run, if it is an outside engine; see [`outside::preflight`].
    pub fn try_engine(
        &self,
        spec: &mut PlayerSpec,
        parameters: &[Parameter],
        limit: Limit,
        warn: Warn,
    ) -> Result<()> {
        let PlayerKind::Outside(engine) = &mut spec.kind else { return Ok(()) };
        outside::preflight(engine, &*self.start, parameters, limit)?.into_iter().for_each(warn);
        Ok(())
    }

    pub(super) fn no_searches(&self) -> Error {
        Error::input(format!(
            "{} has no built-in player but `random`; name an outside engine, as in @engine.toml",
            self.name()
        ))
    }
}

/// What a [`Searchable`] game can do, without its type.
trait Searches: Send + Sync {
    fn moves_left_in(&self, position: &dyn Game) -> Option<u32>;
    fn features_of(&self, position: &dyn Game, emit: &mut dyn FnMut(usize, f64));
    fn evaluate(&self, position: &dyn Game, weights: &[f64]) -> (Score, Score);
    fn describe(&self, positions: &[Box<dyn Game>], weights: &[f64]) -> Vec<Option<Description>>;
    fn final_lead(&self, end: &dyn Game, weights: &[f64]) -> Option<Score>;
    fn player(&self, spec: &PlayerSpec, weights: Vec<f64>) -> Box<dyn Player>;
}

impl<G: Searchable> Searches for G {
    fn moves_left_in(&self, position: &dyn Game) -> Option<u32> {
        concrete::<G>(position).moves_left()
    }

    fn features_of(&self, position: &dyn Game, emit: &mut dyn FnMut(usize, f64)) {
        concrete::<G>(position).features(emit);
    }

    fn evaluate(&self, position: &dyn Game, weights: &[f64]) -> (Score, Score) {
        let evaluator = self.evaluator(weights);
        let mut cursor = concrete::<G>(position).cursor(&evaluator);
        (cursor.evaluate(), quiet_score(cursor))
    }

    fn describe(&self, positions: &[Box<dyn Game>], weights: &[f64]) -> Vec<Option<Description>> {
        let evaluator = self.evaluator(weights);
        let describe = |position: &dyn Game| {
            let (mut quiet, mut features) =
                (concrete::<G>(position).clone(), Vec::with_capacity(256));
            let score = settle(&mut quiet, &evaluator)?;
            let sign = if quiet.to_move() == position.to_move() { 1.0 } else { -1.0 };
            quiet.features(&mut |index, value| features.push((index, sign * value)));
            Some(Description { score: sign * f64::from(score), features })
        };
        positions.iter().map(|position| describe(&**position)).collect()
    }

    fn final_lead(&self, end: &dyn Game, weights: &[f64]) -> Option<Score> {
        final_lead(concrete::<G>(end), &self.evaluator(weights))
    }

    fn player(&self, spec: &PlayerSpec, weights: Vec<f64>) -> Box<dyn Player> {
        Box::new(Builtin::new(self.clone(), spec, weights))
    }
}
