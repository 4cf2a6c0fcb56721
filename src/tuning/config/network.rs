//! Settling whether a run has a network, and which it starts from.

use std::sync::Arc;

use super::Config;
use crate::base::error::Result;
use crate::optimise::NetworkSettings;
use crate::play::player::{GameType, PlayerKind, PlayerSpec, SEARCH_GROUP};
use crate::weights::WeightFile;
use crate::weights::network::Network;

impl Config {
    /// The network that the tuned player starts with. Starting weights bring their own, which stays
    /// as it is unless there is a `[network]` table.
    pub(super) fn start_network(
        &mut self,
        game_type: Option<&GameType>,
    ) -> Result<Option<Arc<Network>>> {
        let folder = self.source.folder();
        let has_network =
            |path: &_| WeightFile::read(path).is_ok_and(|file| file.network.is_some());
        let start = self.weights.start.as_ref().map(|start| folder.join(start));
        if let Some(path) = start.filter(|path| has_network(path)) {
            let fixed = NetworkSettings { train: false, ..NetworkSettings::default() };
            self.network.get_or_insert(fixed).start.get_or_insert(path);
        }
        let Some(settings) = &mut self.network else { return Ok(None) };
        let Some(game_type) = game_type.filter(|it| self.engine.is_none() && it.shape().is_some())
        else {
            let why = "only the evaluations of the built-in games take a network; remove it";
            return self.source.refuse("network", why);
        };
        settings.validate().map_err(|error| self.source.place("network", error))?;
        let Some(path) = &mut settings.start else {
            let why = "there is no network to hold still; give `start`, or remove `train`";
            return if settings.train {
                Ok(None)
            } else {
                self.source.refuse("network.train", why)
            };
        };
        *path = folder.join(&*path);
        let read = || {
            let network = match path.extension().is_some_and(|end| end == "bin") {
                true => Some(Network::read(path)?.into()),
                false => WeightFile::read(path)?.network,
            };
            game_type.with_network(network).map_err(|error| error.in_file(path))
        };
        match read().map_err(|error| self.source.place("network.start", error))?.network() {
            Some(network) => Ok(Some(network.clone())),
            None => self.source.refuse(
                "network.start",
                format!("{} has no network; name a run that trained one", path.display()),
            ),
        }
    }

    /// Holds the search's genes still unless the games can judge them. At a fixed depth a wider
    /// margin costs nothing, and only UCT explores.
    pub(super) fn freeze_idle_margins(&mut self, game_type: &GameType, player: &PlayerSpec) {
        let are_judged = match player.kind {
            PlayerKind::Uct(_) => !game_type.is_selective(),
            _ => game_type.is_selective() && !self.sparring.is_by_depth(),
        };
        self.weights.freeze.extend((!are_judged).then(|| SEARCH_GROUP.into()));
    }
}
