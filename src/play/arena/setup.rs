//! What stays the same for all the jobs of a match or a run.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Adjudication, Job};
use crate::base::error::{Error, Result};
use crate::games::Game;
use crate::games::surface::{Surface, SurfaceSettings};
use crate::play::player::outside::{
    Contestant, EngineConfig, OptionValue, Question, RefereeConfig,
};
use crate::play::player::{GameType, PlayerKind, PlayerSpec};
use crate::weights::network::Network;
use crate::weights::{Parameter, all_values, starts, tuned_indices};

/// How a pair is decided.
#[derive(Clone, Serialize, Deserialize)]
pub enum Arbiter {
    Board {
        game_type: GameType,
        players: Vec<PlayerSpec>,
        adjudication: Adjudication,
    },
    /// The user's own program plays the game.
    Referee {
        config: RefereeConfig,
        /// For the entrants that bring no weights: each player's own, with its values as their starts.
        players: Vec<Vec<Parameter>>,
        /// Whether it has been seen to play the same pair whatever the seed.
        ignores_seed: bool,
    },
    Surface(SurfaceSettings),
}

/// The game, its players and the weights that jobs vary.
#[derive(Clone, Serialize, Deserialize)]
pub struct Setup {
    pub arbiter: Arbiter,
    /// All weights of player 0, frozen ones too. Empty when nothing is being tuned.
    pub parameters: Vec<Parameter>,
}

impl Setup {
    /// A board game in which nothing is tuned.
    pub fn board(
        game_type: GameType,
        players: Vec<PlayerSpec>,
        adjudication: Adjudication,
    ) -> Arc<Self> {
        let arbiter = Arbiter::Board { game_type, players, adjudication };
        Arc::new(Self { arbiter, parameters: Vec::new() })
    }

    /// The same with a copy of player 0 for each network, after the other players. Its game
    /// evaluates with the first.
    pub fn with_networks(&self, networks: &[Arc<Network>]) -> Result<Arc<Self>> {
        let mut this = self.clone();
        if let Arbiter::Board { game_type, players, .. } = &mut this.arbiter {
            *game_type = game_type.with_network(networks.first().cloned())?;
            for network in networks {
                players.push(PlayerSpec { network: Some(network.clone()), ..players[0].clone() });
            }
        }
        Ok(this.into())
    }

    /// Whether a run's tuning games, or an event's games, are finished quickly.
    pub fn finishes_quickly(&self) -> bool {
        matches!(&self.arbiter, Arbiter::Board { adjudication, .. } if adjudication.quick_finish == Some(true))
    }

    pub fn has_referee(&self) -> bool {
        matches!(self.arbiter, Arbiter::Referee { .. })
    }

    /// The weights of each player of a referee's game that has its own.
    pub fn refereed_players(&self) -> &[Vec<Parameter>] {
        match &self.arbiter {
            Arbiter::Referee { players, .. } => players,
            _ => &[],
        }
    }

    /// What a referee is asked for a job.
    pub fn question(&self, job: &Job) -> Question<'_> {
        let sides = job.entrants.each_ref().map(|entrant| match &entrant.weights {
            Some(tuned) => Contestant {
                parameters: &self.parameters,
                weights: self.all_weights(tuned),
                limit: entrant.limit,
            },
            None => Contestant::new(&self.refereed_players()[entrant.player], entrant.limit),
        });
        Question { sides, seed: job.seeds[0], wants_trace: job.keep_moves }
    }

    pub fn game_type(&self) -> Option<&GameType> {
        match &self.arbiter {
            Arbiter::Board { game_type, .. } => Some(game_type),
            _ => None,
        }
    }

    pub fn players(&self) -> &[PlayerSpec] {
        match &self.arbiter {
            Arbiter::Board { players, .. } => players,
            _ => &[],
        }
    }

    /// The outside engine whose weights are tuned, and its game's starting position.
    pub fn tuned_engine(&self) -> Result<(&EngineConfig, Box<dyn Game>)> {
        match (self.game_type(), self.players().first().map(|player| &player.kind)) {
            (Some(game_type), Some(PlayerKind::Outside(engine))) => Ok((engine, game_type.start())),
            _ => Err(Error::failed("only an outside engine can be asked")),
        }
    }

    /// In a simulated game, the true Elo of these values of the tuned weights, and their true gain.
    pub fn simulated(&self, tuned: &[f64]) -> Result<Option<(f64, f64)>> {
        let Arbiter::Surface(settings) = &self.arbiter else { return Ok(None) };
        let surface = Surface::new(settings)?;
        let elo = surface.elo(&self.all_weights(tuned));
        Ok(Some((elo, elo - surface.elo(&starts(&self.parameters)))))
    }

    pub(super) fn runs_outside_programs(&self) -> bool {
        matches!(&self.arbiter, Arbiter::Referee { config: referee, .. } if referee.function.is_none())
            || self.players().iter().any(|player| matches!(player.kind, PlayerKind::Outside(_)))
    }

    /// A digest of each outside program and book, which must be the same on every machine.
    pub fn programs(&self) -> Result<Vec<String>> {
        let mut digests = Vec::new();
        if let Arbiter::Referee { config: referee, .. } = &self.arbiter {
            digests.push(referee.identity()?);
        }
        for player in self.players() {
            digests.extend(Self::programs_of(player)?);
        }
        Ok(digests)
    }

    /// The same for one player.
    pub fn programs_of(player: &PlayerSpec) -> Result<Vec<String>> {
        let mut digests = Vec::new();
        if let PlayerKind::Outside(engine) = &player.kind {
            digests.push(engine.identity()?);
        }
        let book = player.book.as_ref().and_then(|path| std::fs::read(path).ok());
        digests.extend(book.map(crate::base::digest::sha256));
        Ok(digests)
    }

    /// The files behind those digests.
    pub(super) fn files(&self) -> BTreeSet<PathBuf> {
        let mut files = BTreeSet::new();
        if let Arbiter::Referee { config: referee, .. } = &self.arbiter {
            files.extend(referee.files().unwrap_or_default());
        }
        for player in self.players() {
            if let PlayerKind::Outside(engine) = &player.kind {
                files.extend(engine.files().unwrap_or_default());
            }
            files.extend(player.book.clone().filter(|book| book.is_file()));
        }
        files
    }

    /// The same on a machine that has all of those files in one folder.
    pub(super) fn moved_to(&self, directory: &Path) -> Self {
        let mut this = self.clone();
        let relocate = |words: &mut dyn Iterator<Item = &mut String>, old: &mut Option<PathBuf>| {
            let old = old.replace(directory.into()).unwrap_or_default();
            for word in words.filter(|word| old.join(&**word).is_file()) {
                *word = Path::new(word).file_name().unwrap_or_default().to_string_lossy().into();
            }
        };
        match &mut this.arbiter {
            Arbiter::Referee { config: referee, .. } => {
                relocate(&mut referee.command.iter_mut(), &mut referee.directory)
            }
            Arbiter::Board { players, .. } => {
                for player in players {
                    if let PlayerKind::Outside(engine) = &mut player.kind {
                        let texts = engine.options.values_mut().filter_map(|value| {
                            if let OptionValue::Text(text) = value { Some(text) } else { None }
                        });
                        relocate(
                            &mut engine.command.iter_mut().chain(texts),
                            &mut engine.directory,
                        );
                    }
                    for book in player.book.iter_mut().filter(|book| book.is_file()) {
                        *book = directory.join(book.file_name().unwrap_or_default());
                    }
                }
            }
            Arbiter::Surface(_) => {}
        }
        this
    }

    /// The weights that are not frozen.
    pub fn tuned(&self) -> Vec<Parameter> {
        self.parameters.iter().filter(|parameter| !parameter.frozen).cloned().collect()
    }

    /// Values for all weights, given those of the tuned ones.
    pub fn all_weights(&self, tuned: &[f64]) -> Vec<f64> {
        all_values(&self.parameters, tuned)
    }

    /// Each weight's index among the tuned ones. A mirror image has that of its original.
    pub fn tuned_indices(&self) -> Vec<Option<usize>> {
        tuned_indices(&self.parameters)
    }
}
