//! Players as plain data, and the text that names them.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::outside::EngineConfig;
use super::{Kit, Limit};
use crate::error::Result;

/// Everything needed to build a player, on this machine or another.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PlayerSpec {
    pub kind: PlayerKind,
    pub limit: Limit,
    /// A value for each of the game's parameters; `None` means hand-set.
    pub weights: Option<Vec<f64>>,
    /// An opening book, which the arena and the commands put in front of the player.
    pub book: Option<PathBuf>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum PlayerKind {
    Outside(EngineConfig),
}

impl PlayerSpec {
    /// Reads `alphabeta:depth=4`, `@engine.toml` and the like. Paths are relative to `folder`.
    pub fn parse(_text: &str, _kit: &Kit, _folder: &Path) -> Result<Self> {
        todo!()
    }

    pub fn outside(engine: EngineConfig, limit: Limit) -> Self {
        Self { kind: PlayerKind::Outside(engine), limit, weights: None, book: None }
    }

    /// The limit at one rung of a `[sparring] depth` ladder.
    pub fn limit_at_depth(&self, depth: u32) -> Limit {
        Limit::Depth(depth)
    }
}
