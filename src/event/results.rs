//! What players are rated by, whether they played here or elsewhere.

use std::path::Path;

use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::base::error::{Result, refuse, suggestion};
use crate::base::files::{FORMAT, excerpt, read_stored, write_json};
use crate::base::folder::Work;
use crate::play::arena::FaultWatch;
use crate::stats::{Encounter, Rating, ratings};

#[derive(Clone, Serialize, Deserialize)]
pub struct Results {
    pub names: Vec<String>,
    pub encounters: Vec<Encounter>,
    /// Each player's own.
    pub faults: Vec<FaultWatch>,
    /// Whatever weakens the ratings.
    pub warnings: Vec<String>,
    /// For each player, those that concern it. Without these, all warnings concern every player.
    #[serde(skip)]
    pub own_warnings: Vec<Vec<String>>,
    /// The players whose ratings are fixed, each as `NAME` or `NAME=ELO`.
    pub anchors: Vec<String>,
}

impl Results {
    /// Reads a folder of ratings, which keeps these in place of the games.
    pub fn read(folder: &Path) -> Result<Self> {
        let path = Work::Ratings.terms_in(folder);
        let this: Self = read_stored(&path, |_| {})?;
        let mut players = this.encounters.iter().flat_map(|encounter| encounter.between);
        if this.faults.len() != this.names.len() || players.any(|it| it >= this.names.len()) {
            refuse!("{}: its players were edited; rate the games again", path.display());
        }
        Ok(this)
    }

    pub fn write(&self, folder: &Path) -> Result<()> {
        let mut stored = json!(self);
        stored["format"] = FORMAT.into();
        write_json(&Work::Ratings.terms_in(folder), &stored)
    }

    pub fn warnings_of(&self, player: usize) -> &[String] {
        self.own_warnings.get(player).unwrap_or(&self.warnings)
    }

    pub fn ratings(&self) -> Result<Vec<Rating>> {
        ratings(&self.names, &self.encounters, &self.anchored_players()?)
    }

    /// The number and the rating of each anchor.
    pub(super) fn anchored_players(&self) -> Result<Vec<(usize, f64)>> {
        let find = |name: &str| self.names.iter().position(|own| own == name.trim());
        let mut anchors: Vec<(usize, f64)> = Vec::new();
        for text in &self.anchors {
            let with_elo = || {
                let (name, elo) = text.rsplit_once('=')?;
                find(name).zip(elo.trim().parse().ok().filter(|elo: &f64| elo.abs() < 1e6))
            };
            let Some(found) = find(text).map(|index| (index, 0.0)).or_else(with_elo) else {
                let remedy = suggestion(text, self.names.iter().map(String::as_str));
                refuse!(
                    "the anchor `{}` is not NAME or NAME=ELO of a player; {remedy}",
                    excerpt(text)
                );
            };
            if anchors.iter().any(|earlier| earlier.0 == found.0) {
                refuse!("`{}` is anchored twice; remove one", excerpt(&self.names[found.0]));
            }
            anchors.push(found);
        }
        Ok(anchors)
    }
}
