//! Configs that name weights which their game has since retired.

use super::Config;
use crate::play::player::GameType;
use crate::weights::{WeightFile, import};

impl Config {
    /// The game, with its retired weights if this config or a file that it names has one of them.
    /// A file that cannot be read is reported later, when the weights are resolved.
    pub(super) fn with_named_weights(&self, game_type: &GameType) -> GameType {
        if self.has_retired_weights {
            return game_type.with_retired_weights();
        }
        let (choice, folder) = (&self.weights, self.source.folder());
        let start = choice.start.iter().flat_map(|path| WeightFile::read(&folder.join(path)));
        let imported = (choice.import.iter())
            .flat_map(|path| import::parameters_from_file(&folder.join(path), &mut drop));
        let mut names = Vec::from_iter(start.flat_map(|file| file.weights).map(|weight| weight.0));
        names.extend(imported.flatten().map(|weight| weight.name));
        names.extend(self.parameter.iter().map(|entry| entry.name.clone()));
        game_type.knowing(names.iter().chain(choice.tune.iter().flatten()).chain(&choice.freeze))
    }
}
