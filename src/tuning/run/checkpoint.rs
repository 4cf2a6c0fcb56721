//! The checkpoint: all that is needed to go on from the last finished generation.

use std::borrow::Cow;
use std::path::Path;

use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use super::folder::CHECKPOINT;
use super::logs::Lengths;
use crate::base::error::{Error, Result};
use crate::base::files;
use crate::tuning::{Plan, State, Verdict};

/// Far above the state of the largest run allowed.
const LARGEST: u64 = 2 << 30;

/// A budget, and the games already played when it was set.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Budget {
    pub games: u64,
    pub set_after: u64,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Checkpoint<'a> {
    /// See [`fingerprint`].
    pub fingerprint: String,
    /// The first budget, then each change to it.
    pub budgets: Vec<Budget>,
    /// Whatever lies beyond these in the logs belongs to a generation that did not finish.
    pub logs: Lengths,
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
    pub fn write(&self, folder: &Path) -> Result<()> {
        let run = serde_json::value::to_raw_value(self).map_err(Error::failed)?;
        let envelope = Envelope {
            format: files::FORMAT.into(),
            sha256: crate::base::digest::sha256(run.get()),
            run: &run,
        };
        files::write_atomically(
            &folder.join(CHECKPOINT),
            &serde_json::to_vec(&envelope).map_err(Error::failed)?,
        )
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
        if envelope.sha256 != crate::base::digest::sha256(envelope.run.get()) {
            return Err(damaged("its checksum does not match"));
        }
        serde_json::from_str(envelope.run.get()).map_err(damaged)
    }
}

/// A digest of the terms that the saved state only makes sense under. Timeouts, the cluster and
/// the size of the verdict may change between sittings.
pub fn fingerprint(plan: &Plan) -> String {
    // A later version may add weights; at zero and frozen they change nothing.
    let in_play = plan.setup.parameters.iter().filter(|p| !p.frozen || p.start != 0.0);
    let weights = in_play.map(|p| (&p.name, [p.start, p.min, p.max, p.step], p.frozen));
    let rungs = plan.ladder.rungs.iter().map(|rung| rung.limit);
    let openings = plan.openings.listed(crate::play::arena::Pool::All);
    let terms = (
        &plan.game,
        plan.seed,
        plan.optimiser.method,
        weights.collect::<Vec<_>>(),
        rungs.collect::<Vec<_>>(),
        openings,
    );
    crate::base::digest::sha256(serde_json::to_string(&terms).unwrap_or_default())
}
