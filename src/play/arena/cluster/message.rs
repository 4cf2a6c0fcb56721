//! What driver and worker say to each other: one JSON value a line.

use std::io::{BufRead, Read, Write};
use std::path::PathBuf;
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
        /// Where the worker has those programs, if not at the driver's paths.
        directory: Option<PathBuf>,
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

/// The first message, or `None` if there is none. A login or a site's prologue may print anything
/// before it, also on the same line.
pub fn receive_first<T: DeserializeOwned>(from: &mut impl BufRead) -> Option<T> {
    std::iter::from_fn(|| line(from)).find_map(|line| {
        let mut starts = (0..line.len()).filter(|&at| line[at] == b'{');
        starts.find_map(|at| serde_json::from_slice(&line[at..]).ok())
    })
}

/// The next message, or `None` at the end. Lines that are not JSON are passed over.
pub fn receive<T: DeserializeOwned>(from: &mut impl BufRead) -> Option<serde_json::Result<T>> {
    let line = std::iter::from_fn(|| line(from)).find(|line| matches!(line[0], b'{' | b'"'))?;
    Some(serde_json::from_slice(&line))
}

fn line(from: &mut impl BufRead) -> Option<Vec<u8>> {
    let mut line = Vec::new();
    from.take(LONGEST_LINE).read_until(b'\n', &mut line).ok()?;
    line.ends_with(b"\n").then_some(line)
}
