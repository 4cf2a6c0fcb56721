//! What stays the same for all the jobs of a match or a run.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::Adjudication;
use crate::error::Result;
use crate::optimise::surface::{Surface, SurfaceSettings};
use crate::player::outside::RefereeConfig;
use crate::player::{Kit, PlayerKind, PlayerSpec};
use crate::weights::Parameter;

/// How a pair is decided.
#[derive(Clone, Serialize, Deserialize)]
pub(super) enum Ground {
    Board {
        #[serde(with = "kit_by_name")]
        kit: Kit,
        players: Vec<PlayerSpec>,
        adjudication: Adjudication,
    },
    Referee(RefereeConfig),
    Surface(SurfaceSettings),
}

/// The game, its players and the weights that jobs vary.
#[derive(Clone, Serialize, Deserialize)]
pub struct Venue {
    pub(super) ground: Ground,
    /// All weights of player 0, frozen ones too. Empty when nothing is being tuned.
    pub parameters: Vec<Parameter>,
}

impl Venue {
    /// A board game that evoply referees.
    pub fn board(
        kit: Kit,
        players: Vec<PlayerSpec>,
        adjudication: Adjudication,
        parameters: Vec<Parameter>,
    ) -> Arc<Self> {
        Arc::new(Self { ground: Ground::Board { kit, players, adjudication }, parameters })
    }

    /// A game that the user's own program plays.
    pub fn referee(referee: RefereeConfig, parameters: Vec<Parameter>) -> Arc<Self> {
        Arc::new(Self { ground: Ground::Referee(referee), parameters })
    }

    /// A simulated game.
    pub fn surface(surface: SurfaceSettings, parameters: Vec<Parameter>) -> Arc<Self> {
        Arc::new(Self { ground: Ground::Surface(surface), parameters })
    }

    pub fn kit(&self) -> Option<&Kit> {
        match &self.ground {
            Ground::Board { kit, .. } => Some(kit),
            _ => None,
        }
    }

    pub fn players(&self) -> &[PlayerSpec] {
        match &self.ground {
            Ground::Board { players, .. } => players,
            _ => &[],
        }
    }

    /// The surface, if the game is a simulated one.
    pub fn simulation(&self) -> Result<Option<Surface>> {
        match &self.ground {
            Ground::Surface(settings) => Surface::new(settings).map(Some),
            _ => Ok(None),
        }
    }

    pub(super) fn runs_outside_programs(&self) -> bool {
        matches!(self.ground, Ground::Referee(_))
            || self.players().iter().any(|player| matches!(player.kind, PlayerKind::Outside(_)))
    }

    /// A digest of each outside program and book, which must be the same on every machine.
    pub(super) fn programs(&self) -> Result<Vec<String>> {
        let mut digests = Vec::new();
        if let Ground::Referee(referee) = &self.ground {
            digests.push(referee.identity()?);
        }
        for player in self.players() {
            if let PlayerKind::Outside(engine) = &player.kind {
                digests.push(engine.identity()?);
            }
            let book = player.book.as_ref().and_then(|path| std::fs::read(path).ok());
            digests.extend(book.map(crate::digest::sha256));
        }
        Ok(digests)
    }

    /// The weights that are not frozen.
    pub fn tuned(&self) -> Vec<Parameter> {
        self.parameters.iter().filter(|parameter| !parameter.frozen).cloned().collect()
    }

    /// Values for all weights, given those of the tuned ones.
    pub fn all_weights(&self, tuned: &[f64]) -> Vec<f64> {
        let mut tuned = tuned.iter().copied();
        let value =
            |p: &Parameter| if p.frozen { p.start } else { tuned.next().unwrap_or(p.start) };
        self.parameters.iter().map(value).collect()
    }
}

mod kit_by_name {
    use serde::{Deserialize, Deserializer, Serializer};

    use crate::player::Kit;

    pub fn serialize<S: Serializer>(kit: &Kit, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&kit.name())
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Kit, D::Error> {
        Kit::named(&String::deserialize(deserializer)?).map_err(serde::de::Error::custom)
    }
}
