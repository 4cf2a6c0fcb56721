//! Tuning from a Rust program.

use std::path::Path;

use crate::base::error::Result;
use crate::games::Searchable;
use crate::games::definition::FromGame;
use crate::play::arena::Arena;
use crate::play::player::GameType;
use crate::tuning::Verdict;
use crate::tuning::config::Config;
use crate::tuning::run::Run;

/// Does what `evoply tune` and `evoply resume` do, with progress and warnings on stderr.
#[derive(Clone, Default)]
pub struct Tuning {
    game: Option<GameType>,
    threads: Option<usize>,
    rebuilt: bool,
}

/// The outcome of a run.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Tuned {
    /// Whether the weights are better than those that the run started from.
    pub verdict: Verdict,
    /// Every weight's name and value, frozen ones too, in the game's order.
    pub weights: Vec<(String, f64)>,
}

impl Tuning {
    /// For the games that the command knows, on all cores.
    pub fn new() -> Self {
        Self::default()
    }

    /// Tunes a game of your own, given its starting position. The config's `game` must be its
    /// [name](crate::Game::name).
    pub fn game(self, start: impl Searchable) -> Self {
        Self { game: Some(GameType::searchable(start)), ..self }
    }

    /// Plays on this many threads. Results do not depend on it.
    pub fn threads(self, threads: usize) -> Self {
        Self { threads: Some(threads), ..self }
    }

    /// Lets [`Self::resume`] go on although an outside program has changed. The report says so.
    pub fn rebuilt(self, rebuilt: bool) -> Self {
        Self { rebuilt, ..self }
    }

    /// Runs a config, given as TOML text, into a new folder. Its paths start from the current one.
    pub fn tune(&self, config: &str, folder: impl AsRef<Path>) -> Result<Tuned> {
        let config =
            Config { own_game: self.game.clone(), ..Config::parse(config, Path::new("config"))? };
        let (run, ()) = Run::create(config, folder.as_ref(), |_| Ok(()))?;
        self.finish(run)
    }

    /// Continues the run in a folder; `games` is a new budget for the whole of it.
    pub fn resume(&self, folder: impl AsRef<Path>, games: Option<u64>) -> Result<Tuned> {
        self.finish(Run::resume(folder.as_ref(), games, self.rebuilt, self.game.clone())?)
    }

    fn finish(&self, mut run: Run) -> Result<Tuned> {
        let (verdict, file) =
            run.finish(&mut Arena::local(self.threads)?, crate::report::write_all)?;
        Ok(Tuned { verdict, weights: file.weights })
    }
}
