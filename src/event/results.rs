//! What players are rated by, whether they played here or elsewhere.

use super::terms::Anchor;
use crate::base::error::Result;
use crate::play::arena::FaultWatch;
use crate::stats::{Encounter, Rating, ratings};

pub struct Results {
    pub names: Vec<String>,
    pub encounters: Vec<Encounter>,
    /// Each player's own.
    pub faults: Vec<FaultWatch>,
    /// Whatever weakens the ratings.
    pub warnings: Vec<String>,
}

impl Results {
    pub fn ratings(&self, anchor: Option<&Anchor>) -> Result<Vec<Rating>> {
        let anchors = anchor.map(|anchor| anchor.among(&self.names)).transpose()?;
        ratings(&self.names, &self.encounters, &anchors.unwrap_or_default())
    }
}
