//! Hides each game's type, so that the layers above can use any game and its players through `dyn`.

use std::sync::{Arc, OnceLock};

use super::builtin::RandomMover;
use super::model::{self, Model};
use super::outside::Description;
use super::searches::Searches;
use super::{Limit, Player, PlayerKind, PlayerSpec, outside};
use crate::base::error::{Error, Result, Warn, refuse};
use crate::base::seed::Seed;
use crate::games::definition::{Definition, FromGame};
use crate::games::registry;
use crate::games::{Game, Score, Searchable};
use crate::weights::network::{Inputs, Network, Shape};
use crate::weights::{Parameter, WeightFile, starts};

/// A game together with its built-in players, if it has any. Cheap to clone.
#[derive(Clone)]
pub struct GameType {
    pub(super) start: Arc<dyn Game>,
    /// The game's own weights, which are the first `linear`, and then those that go with a network.
    pub(super) parameters: Arc<[Parameter]>,
    pub(super) linear: usize,
    pub(super) searches: Option<Arc<dyn Searches>>,
    pub(super) shape: Arc<OnceLock<Option<Shape>>>,
    /// The network that this type's own evaluations use. A player uses that of its spec instead.
    pub(super) network: Option<Arc<Network>>,
}

/// A quiet position as a network's trainer sees it. Scores are for the side to move in the position
/// that led to it.
pub struct Observation {
    pub inputs: Inputs,
    pub linear: f64,
    /// The network's own score, whatever its share.
    pub network: f64,
}

impl FromGame for GameType {
    /// Any searchable game, from its starting position.
    fn searchable<G: Searchable>(start: G) -> Self {
        let own = start.parameters();
        Self {
            linear: own.len(),
            parameters: own.into_iter().chain(model::genes::<G>()).collect(),
            searches: Some(Arc::new(start.clone())),
            ..Self::rules_only(start)
        }
    }

    /// A game that only outside engines play.
    fn rules_only(start: impl Game) -> Self {
        let (start, parameters, shape) = (Arc::new(start), Arc::default(), Arc::default());
        Self { start, parameters, linear: 0, searches: None, shape, network: None }
    }
}

impl GameType {
    /// A game of the registry.
    pub fn named(name: &str) -> Result<Self> {
        match name.trim().to_lowercase().as_str() {
            "referee" => refuse!(
                "the rules of `referee` are in your own program, so evoply can only tune it and play its runs"
            ),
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

    /// The score of a pawn or a box.
    pub fn unit(&self) -> Score {
        self.searches.as_ref().map_or(1, |searches| searches.unit())
    }

    /// Whether alpha-beta prunes by margins.
    pub fn is_selective(&self) -> bool {
        self.searches.as_ref().is_some_and(|searches| searches.is_selective())
    }

    /// The built-in evaluation's weights; none for a game that only outside engines play.
    pub fn parameters(&self) -> &[Parameter] {
        if self.network.is_some() { &self.parameters } else { &self.parameters[..self.linear] }
    }

    /// The game's own weights, followed by those that go with a network.
    pub fn network_parameters(&self) -> &[Parameter] {
        &self.parameters
    }

    /// The shape of the game's network, or `None` if it takes none.
    pub fn shape(&self) -> Option<&Shape> {
        self.shape.get_or_init(|| self.searches.as_ref()?.shape()).as_ref()
    }

    pub fn network(&self) -> Option<&Arc<Network>> {
        self.network.as_ref()
    }

    pub fn with_network(&self, network: Option<Arc<Network>>) -> Result<Self> {
        network.iter().try_for_each(|network| network.check(&self.name(), self.shape()))?;
        Ok(Self { network, ..self.clone() })
    }

    /// The game with a file's network, and the file's values for its weights.
    pub fn with_weights(&self, file: &WeightFile) -> Result<(Self, Vec<f64>)> {
        file.check_game(&self.name())?;
        let names = file.weights.iter().map(|(name, _)| name);
        let this = self.knowing(names).with_network(file.network.clone())?;
        let values = file.values_for(&this.name(), this.parameters());
        if values.is_err()
            && file.weights.iter().any(|(name, _)| name == model::SHARE)
            && file.network.is_none()
        {
            refuse!(
                "these weights go with a network, which the file lacks; export it as JSON or TOML"
            );
        }
        Ok((this, values?))
    }

    /// The game with a player's network, and the values of that player's weights.
    pub fn as_seen_by(&self, spec: &PlayerSpec) -> Result<(Self, Vec<f64>)> {
        let this = self.with_room_for(spec.weights.as_ref().map_or(0, Vec::len));
        let this = this.with_network(spec.network.clone())?;
        let weights = spec.weights.clone().unwrap_or_else(|| starts(this.parameters()));
        let (given, needed) = (weights.len(), this.parameters().len());
        if given != needed {
            refuse!("{} has {needed} weights, but the player has {given}", self.name());
        }
        Ok((this, weights))
    }

    fn model<'a>(&'a self, weights: &'a [f64]) -> Model<'a> {
        Model { weights, linear: self.linear, network: self.network.as_ref() }
    }

    /// A position as the network sees it, and its score.
    fn network_score(&self, position: &dyn Game) -> Option<(Inputs, f64)> {
        let (network, inputs) =
            (self.network.as_ref()?, self.searches.as_ref()?.inputs_of(position));
        let score = network.evaluate(self.shape()?, &inputs);
        Some((inputs, score.into()))
    }

    /// The features of a position of this game; see [`Searchable::features`]. A network's score is
    /// the feature of its share.
    pub fn features(&self, position: &dyn Game, emit: &mut dyn FnMut(usize, f64)) {
        if let Some(searches) = &self.searches {
            searches.features_of(position, emit);
        }
        if let Some((_, score)) = self.network_score(position) {
            emit(self.linear, score / 100.0);
        }
    }

    /// The static evaluation, and the one after quiescence search, for the side to move.
    pub fn evaluate(&self, position: &dyn Game, weights: &[f64]) -> (Score, Score) {
        let model = self.model(weights);
        self.searches.as_ref().map_or((0, 0), |searches| searches.evaluate(position, model))
    }

    /// Plays out each position's captures, and calls `read` on the quiet position, if one is
    /// reached. `read` also gets the score for the first position's mover, and a sign that is -1 if
    /// the other side now moves.
    fn at_rest<T>(
        &self,
        positions: &[Box<dyn Game>],
        weights: &[f64],
        read: impl Fn(&dyn Game, f64, i32) -> Option<T>,
    ) -> Vec<Option<T>> {
        let mut found = Vec::from_iter(positions.iter().map(|_| None));
        if let Some(searches) = &self.searches {
            searches.settle(positions, self.model(weights), &mut |index, quiet, score| {
                let sign = if quiet.to_move() == positions[index].to_move() { 1 } else { -1 };
                found[index] = read(quiet, (sign * score).into(), sign);
            });
        }
        found
    }

    /// Each position as the evaluation sees it once it is quiet, for its side to move.
    pub fn describe(
        &self,
        positions: &[Box<dyn Game>],
        weights: &[f64],
    ) -> Vec<Option<Description>> {
        self.at_rest(positions, weights, |quiet, score, sign| {
            let mut features = Vec::with_capacity(256);
            self.features(quiet, &mut |index, value| {
                features.push((index, f64::from(sign) * value))
            });
            Some(Description { score, features })
        })
    }

    /// Each position as the network sees it once it is quiet, for its side to move.
    pub fn observe(
        &self,
        positions: &[Box<dyn Game>],
        weights: &[f64],
    ) -> Vec<Option<Observation>> {
        self.at_rest(positions, weights, |quiet, score, sign| {
            let (inputs, network) = self.network_score(quiet)?;
            let network = f64::from(sign) * network;
            let linear = score - self.model(weights).share() * network;
            Some(Observation {
                inputs: Inputs { sign: sign * inputs.sign, ..inputs },
                linear,
                network,
            })
        })
    }

    /// See [`crate::search::final_lead`].
    pub fn final_lead(&self, end: &dyn Game) -> Option<Score> {
        end.margin()?;
        self.searches.as_ref()?.final_lead(end, self.model(&starts(&self.parameters)))
    }

    /// Builds a player, without its book. `parameters` name the weights that an outside engine
    /// will be given in [`Player::new_game`].
    pub fn player(&self, spec: &PlayerSpec, parameters: &[Parameter]) -> Result<Box<dyn Player>> {
        match (&spec.kind, &self.searches) {
            (PlayerKind::Outside(engine), _) => {
                outside::player(engine, &*self.start, &[parameters, &spec.fixed].concat())
            }
            (_, Some(searches)) => {
                let (this, weights) = self.as_seen_by(spec)?;
                Ok(searches.player(spec, this.model(&weights)))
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
    ) -> Result<outside::Doubts> {
        let PlayerKind::Outside(engine) = &mut spec.kind else { return Ok(Default::default()) };
        outside::preflight(engine, &*self.start, &[parameters, &spec.fixed].concat(), limit, warn)
    }

    pub(super) fn no_searches(&self) -> Error {
        Error::input(format!(
            "{} has no built-in player but `random`; name an outside engine, as in engine:PATH,depth=4",
            self.name()
        ))
    }
}
