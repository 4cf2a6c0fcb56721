//! Players as plain data.

use std::path::PathBuf;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::Limit;
use super::outside::EngineConfig;
use crate::search::{AlphaBetaOptions, Playout, UctOptions};
use crate::weights::Parameter;
use crate::weights::network::Network;

/// Everything needed to build a player, on this machine or another.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PlayerSpec {
    pub kind: PlayerKind,
    pub limit: Limit,
    /// A value for each of the game's parameters; `None` means hand-set.
    pub weights: Option<Vec<f64>>,
    pub network: Option<Arc<Network>>,
    /// An opening book, which the arena and the commands put in front of the player.
    pub book: Option<PathBuf>,
    /// With no more moves left than this, the game's solver is asked first.
    pub endgame: Option<u32>,
    /// With no more moves left than this, UCT under a time limit has the solver prove its moves.
    pub prove: Option<u32>,
    /// The weights that an outside engine is given, all frozen.
    pub fixed: Vec<Parameter>,
    /// What results and records call it, if not by the text that it came from.
    pub name: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum PlayerKind {
    /// Any legal move.
    Random,
    /// Takes what is offered and gives away as little as it can, without looking ahead.
    Greedy,
    /// Perfect play, where the game has a solver and the position is small enough.
    Solver,
    AlphaBeta(AlphaBetaOptions),
    Uct(UctOptions),
    /// Somebody else's program.
    Outside(EngineConfig),
}

impl PlayerSpec {
    /// A player with hand-set weights and neither book nor endgame solver.
    pub fn new(kind: PlayerKind, limit: Limit) -> Self {
        Self {
            kind,
            limit,
            weights: None,
            network: None,
            book: None,
            endgame: None,
            prove: None,
            fixed: Vec::new(),
            name: None,
        }
    }

    /// The limit that this player uses for a rung of the ladder. UCT has no depth, so it gets 100
    /// playouts for depth 1, and twice as many for each further depth.
    pub fn own_limit(&self, limit: Limit) -> Limit {
        match (&self.kind, limit) {
            (PlayerKind::Uct(_), Limit::Depth(depth)) => Limit::Nodes(50 << depth.min(30)),
            _ => limit,
        }
    }

    /// Whether its play depends on weights, so that they can be tuned with it.
    pub fn uses_weights(&self) -> bool {
        match self.kind {
            PlayerKind::Random | PlayerKind::Greedy | PlayerKind::Solver => false,
            PlayerKind::Uct(options) => options.playout == Playout::Evaluation,
            PlayerKind::AlphaBeta(_) | PlayerKind::Outside(_) => true,
        }
    }

    pub(crate) fn counts_playouts(&self) -> bool {
        matches!(self.kind, PlayerKind::Uct(options) if !options.counts_nodes)
    }
}
