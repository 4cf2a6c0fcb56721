//! The games and weights on offer. Files are read at start-up, never because a request names them.

use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde_json::{Value, json};

use super::game::playable;
use crate::base::error::{Error, Result};
use crate::games::registry::GAMES;
use crate::play::player::GameType;
use crate::weights::{WeightFile, starts};

pub struct Catalog {
    /// The game that the command line asked for, if any.
    first_game: Option<String>,
    runs: Vec<Run>,
}

/// Weights that the command line named.
struct Run {
    label: String,
    game: String,
    weights: (GameType, Vec<f64>),
}

/// The weights that a request asks for.
#[derive(Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Weights {
    HandSet,
    Shipped,
    /// Weights from the command line, named by a label that survives a restart.
    Run(String),
    /// The text of a weight file.
    Text(String),
}

impl Catalog {
    /// `weights` are run folders or weight files.
    pub fn new(game: Option<&str>, weights: &[PathBuf]) -> Result<Self> {
        let asked = game.map(playable).transpose()?.map(|game_type| game_type.name());
        let run = |path: &PathBuf| {
            let file = WeightFile::read(path)?;
            Run::new(path, &file, asked.as_deref()).map_err(|error| error.in_file(path))
        };
        let runs: Vec<Run> = weights.iter().map(run).collect::<Result<_>>()?;
        Ok(Self { first_game: asked.or_else(|| Some(runs.first()?.game.clone())), runs })
    }

    pub(super) fn setup(&self) -> Value {
        let pages = GAMES.iter().flat_map(|game| &game.page);
        let mut games: Vec<&str> = pages.flat_map(|page| page.offered).copied().collect();
        for game in self.first_game.iter().chain(self.runs.iter().map(|run| &run.game)) {
            if !games.contains(&game.as_str()) {
                games.push(game);
            }
        }
        let runs = self.runs.iter().map(|run| json!({"label": run.label, "game": run.game}));
        json!({"game": self.first_game, "games": games, "runs": runs.collect::<Value>()})
    }

    /// The game with any network of these weights, and their values.
    pub(super) fn values(
        &self,
        weights: &Weights,
        game_type: &GameType,
    ) -> Result<(GameType, Vec<f64>)> {
        match weights {
            Weights::HandSet => Ok((game_type.clone(), starts(game_type.parameters()))),
            Weights::Shipped => game_type.as_seen_by(&game_type.spec("best")?),
            Weights::Run(label) => {
                let is_meant = |run: &&Run| run.label == *label && run.game == game_type.name();
                let missing = || Error::input("the server has no such weights; reload the page");
                self.runs.iter().find(is_meant).map(|run| run.weights.clone()).ok_or_else(missing)
            }
            Weights::Text(text) => game_type.with_weights(&WeightFile::from_text(text)?),
        }
    }
}

impl Run {
    fn new(path: &Path, file: &WeightFile, asked: Option<&str>) -> Result<Self> {
        let unnamed = || Error::input("the file does not name its game; add --game");
        let game_type = playable(file.game.as_deref().or(asked).ok_or_else(unnamed)?)?;
        let weights = game_type.with_weights(file)?;
        Ok(Self { label: path.display().to_string(), game: game_type.name(), weights })
    }
}
