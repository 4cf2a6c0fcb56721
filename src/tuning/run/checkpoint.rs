//! The checkpoint: all that is needed to go on from the last finished generation.

use std::borrow::Cow;
use std::path::Path;

use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use super::fingerprint::Fingerprint;
use super::folder::CHECKPOINT;
use super::logs::Extent;
use crate::base::digest::sha256;
use crate::base::error::{Error, Result};
use crate::base::files;
use crate::tuning::config::Config;
use crate::tuning::{State, Verdict};

/// Far above the state of the largest run allowed.
const LARGEST: u64 = 2 << 30;

/// A budget, and the games already played when it was set.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Budget {
    /// 0 if it is in hours.
    pub games: u64,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub hours: Option<f64>,
    pub set_after: u64,
}

impl Budget {
    pub fn of(config: &Config, set_after: u64) -> Self {
        Self { games: config.games.unwrap_or_default(), hours: config.hours, set_after }
    }
}

/// A change to an outside program, which the user allowed.
#[derive(Clone, Serialize, Deserialize)]
pub struct Rebuild {
    pub what: String,
    pub after_games: u64,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Checkpoint<'a> {
    #[serde(flatten)]
    pub fingerprint: Fingerprint,
    #[serde(default)]
    pub rebuilds: Vec<Rebuild>,
    /// The first budget, then each change to it.
    pub budgets: Vec<Budget>,
    /// Whatever lies beyond these in the logs belongs to a generation that did not finish.
    pub logs: Extent,
    /// `None` until the first generation has finished.
    pub state: Option<Cow<'a, State>>,
    pub verdict: Option<Verdict>,
}

#[derive(Serialize, Deserialize)]
struct Envelope<'a> {
    format: u64,
    sha256: String,
    #[serde(borrow)]
    run: &'a RawValue,
}

impl Checkpoint<'_> {
    pub fn generations(&self) -> u64 {
        self.state.as_ref().map_or(0, |state| state.ledger.generations)
    }

    pub fn games(&self) -> u64 {
        self.state.as_ref().map_or(0, |state| 2 * state.ledger.pairs)
    }

    pub fn write(&self, folder: &Path) -> Result<()> {
        let run = serde_json::value::to_raw_value(self).map_err(Error::failed)?;
        let envelope =
            Envelope { format: files::FORMAT.into(), sha256: sha256(run.get()), run: &run };
        let bytes = serde_json::to_vec(&envelope).map_err(Error::failed)?;
        files::write_atomically(&folder.join(CHECKPOINT), &bytes)
    }

    pub fn read(folder: &Path) -> Result<Self> {
        let path = folder.join(CHECKPOINT);
        Self::parse(&files::read_bytes(&path, LARGEST)?).map_err(|error| error.in_file(&path))
    }

    fn parse(bytes: &[u8]) -> Result<Self> {
        #[derive(Deserialize)]
        struct Version {
            format: u64,
        }
        fn damaged(cause: impl std::fmt::Display) -> Error {
            Error::input(format!(
                "damaged ({cause}); restore a copy, or start a new run from this one's weights.json with `start` under [weights]"
            ))
        }
        files::check_format(serde_json::from_slice::<Version>(bytes).map_err(damaged)?.format)?;
        let envelope: Envelope = serde_json::from_slice(bytes).map_err(damaged)?;
        if envelope.sha256 != sha256(envelope.run.get()) {
            return Err(damaged("its checksum does not match"));
        }
        serde_json::from_str(envelope.run.get()).map_err(damaged)
    }
}
