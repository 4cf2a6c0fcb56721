//! The `[verdict]` table.

use serde::{Deserialize, Serialize};

use super::source::Source;
use super::sparring::Sparring;
use crate::base::error::{Error, Result};
use crate::play::player::PlayerSpec;
use crate::stats::{Model, Sprt};
use crate::tuning::{Hearing, Ladder};

/// An SPRT that has not decided by then hardly will.
pub const MOST_SPRT_GAMES: u64 = 200_000;

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct VerdictTable {
    /// With an SPRT, the most that it may take.
    pub games: Option<u64>,
    pub deeper_games: Option<u64>,
    depth: Option<u64>,
    nodes: Option<u64>,
    ms: Option<u64>,
    clock: Option<String>,
    pub sprt: Option<[f64; 2]>,
    model: Option<Model>,
    alpha: Option<f64>,
    beta: Option<f64>,
}

impl VerdictTable {
    /// The verdict's two matches, of so many pairs: at its limit, and one step deeper.
    pub fn hearings(
        &self,
        ladder: &Ladder,
        players: &[PlayerSpec],
        pairs: [u64; 2],
        source: &Source,
    ) -> Result<[Hearing; 2]> {
        let limits = [self.depth, self.nodes, self.ms];
        let rungs = Sparring::single("verdict.", limits, self.clock.as_ref(), players, source)?
            .unwrap_or(ladder.judged);
        let sprt = self.test().map_err(|error| source.place("verdict.sprt", error))?;
        Ok([0, 1].map(|index| Hearing {
            rung: rungs[index],
            pairs: pairs[index],
            sprt: sprt.filter(|_| index == 0),
        }))
    }

    fn test(&self) -> Result<Option<Sprt>> {
        match self.sprt {
            Some([low, high]) => Sprt::new(low, high, self.model.unwrap_or_default())?
                .with_errors(self.alpha, self.beta)
                .map(Some),
            None if self.model.is_none() && self.alpha.or(self.beta).is_none() => Ok(None),
            None => Err(Error::input(
                "`model`, `alpha` and `beta` belong to an SPRT; add sprt = [0, 5] to [verdict]",
            )),
        }
    }
}
