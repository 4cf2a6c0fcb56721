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

/// Reads from the other side, and answers each piece at once with an empty line.
///
/// `srun` and `ssh` send a long line in pieces over TCP, and hold each piece back until the one before
/// is acknowledged. An idle receiver puts that off for 40 ms, unless it has something to send.
pub struct Acknowledged<R, F> {
    from: R,
    answer: F,
    has_begun: bool,
}

impl<R, F> Acknowledged<R, F> {
    pub fn new(from: R, answer: F) -> Self {
        Self { from, answer, has_begun: false }
    }
}

impl<R: Read, F: Fn()> Read for Acknowledged<R, F> {
    fn read(&mut self, room: &mut [u8]) -> std::io::Result<usize> {
        let length = self.from.read(room)?;
        // Empty lines get no answer, or they would go to and fro for ever; nor does the greeting need one.
        if room[..length].iter().any(|&byte| byte != b'\n')
            && std::mem::replace(&mut self.has_begun, true)
        {
            (self.answer)();
        }
        Ok(length)
    }
}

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
