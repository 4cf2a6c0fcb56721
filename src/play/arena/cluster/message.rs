//! What driver and worker say to each other: one JSON value a line.

use std::io::{BufRead, Read, Write};
use std::sync::Arc;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::base::error::Result;
use crate::play::arena::{Job, PairResult, Setup};

/// Far above the largest batch.
const LONGEST_LINE: u64 = 1 << 30;

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Order {
    /// For the batches that follow. `programs` is the driver's [`Setup::programs`].
    Setup {
        setup: Arc<Setup>,
        programs: Vec<String>,
    },
    Batch {
        id: u64,
        jobs: Vec<Job>,
    },
    /// Drops the jobs not yet begun.
    Cancel,
    /// Asks for [`Reply::Pace`].
    Measure,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Reply {
    Hello(Build),
    /// The nanoseconds of a fixed search, with all of its cores at work.
    Pace(u64),
    /// Sent every second, so that a long game is not taken for a frozen worker.
    Alive,
    /// The worker cannot play the setup as the driver would.
    Unfit(String),
    Done {
        id: u64,
        results: Vec<Result<PairResult>>,
    },
}

/// What must be equal for two binaries to play the same games.
#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct Build {
    pub version: String,
    pub signature: u64,
}

impl Build {
    pub fn own() -> Self {
        Self {
            version: env!("CARGO_PKG_VERSION").into(),
            signature: crate::play::player::signature(),
        }
    }
}

pub fn send(to: &mut impl Write, message: &impl Serialize) -> std::io::Result<()> {
    let mut line = serde_json::to_vec(message)?;
    line.push(b'\n');
    to.write_all(&line).and_then(|()| to.flush())
}

/// Sends an empty line.
///
/// `srun` and `ssh` hold data back until TCP has acknowledged all before it, which a receiver puts off
/// for 40 ms unless it has something to send. That goes for an empty line too, so whoever spoke last
/// is held up. The driver therefore answers all that it reads, which keeps the worker free, and a
/// worker without waiting jobs keeps calling, which frees the driver.
pub fn acknowledge(to: &mut impl Write) -> std::io::Result<()> {
    to.write_all(b"\n").and_then(|()| to.flush())
}

/// The next message, or `None` at the end. Lines that are not JSON, such as a site's banner, are
/// passed over.
pub fn receive<T: DeserializeOwned>(from: &mut impl BufRead) -> Option<serde_json::Result<T>> {
    loop {
        let mut line = Vec::new();
        from.take(LONGEST_LINE)
            .read_until(b'\n', &mut line)
            .ok()
            .filter(|_| line.ends_with(b"\n"))?;
        if matches!(line[0], b'{' | b'"') {
            return Some(serde_json::from_slice(&line));
        }
    }
}
