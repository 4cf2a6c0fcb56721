//! Other people's programs, run and supervised as child processes.

use std::path::Path;

use serde::{Deserialize, Serialize};

use super::{Limit, Player};
use crate::error::Result;
use crate::game::Game;
use crate::weights::Parameter;

/// The `[engine]` table.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct EngineConfig {
    pub command: Vec<String>,
}

impl EngineConfig {
    /// Checks the table, and makes its paths absolute from the folder of the file that held it.
    pub fn resolve(&mut self, _folder: &Path) -> Result<()> {
        Ok(())
    }

    /// Reads an `@FILE.toml` player.
    pub fn read_player_file(_path: &Path) -> Result<(Self, Limit)> {
        todo!()
    }
}

/// A player that runs the engine and sets `parameters` as its options.
pub fn player(
    _engine: &EngineConfig,
    _start: &dyn Game,
    _parameters: &[Parameter],
) -> Result<Box<dyn Player>> {
    todo!()
}

/// What trying an engine showed.
#[derive(Clone, Debug, Default)]
pub struct Preflight {
    pub warnings: Vec<String>,
}

/// Tries the engine before a run, and records in `engine` what it needs, such as restarts.
pub fn preflight(
    _engine: &mut EngineConfig,
    _start: &dyn Game,
    _parameters: &[Parameter],
    _limit: Limit,
) -> Result<Preflight> {
    todo!()
}

/// The `[referee]` table.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct RefereeConfig {
    pub command: Vec<String>,
}

impl RefereeConfig {
    /// Checks the table, and makes its paths absolute from the config's folder.
    pub fn resolve(&mut self, _folder: &Path) -> Result<()> {
        Ok(())
    }
}

/// A running referee program.
pub struct Referee {}

impl Referee {
    pub fn start(_config: &RefereeConfig, _parameters: &[Parameter]) -> Result<Self> {
        todo!()
    }

    /// `a`'s half points in each game of a colour-swapped pair.
    pub fn play_pair(
        &mut self,
        _a: &[f64],
        _b: &[f64],
        _seed: u64,
        _limit: Limit,
    ) -> Result<[u8; 2]> {
        todo!()
    }
}
