//! `pairs.jsonl`: a line for each pair, which is all that an event needs to go on.

use std::fs::File;
use std::io::{BufRead, BufReader, Write};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::base::error::{Error, Result};
use crate::base::files::{self, write_error};
use crate::base::os;
use crate::play::arena::{FaultReport, PairResult, SearchCost};

const FILE: &str = "pairs.jsonl";

#[derive(Serialize, Deserialize)]
pub struct Row {
    pub between: [usize; 2],
    /// Counts from 0 for each two players.
    pub pair: u64,
    pub half_points: [u8; 2],
    signatures: Option<[u64; 2]>,
    cost: [SearchCost; 2],
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    faults: Vec<FaultReport>,
    /// Where its games begin and end in their file. They are written after this line.
    pub bytes: Option<[u64; 2]>,
}

impl Row {
    pub fn new(between: [usize; 2], pair: u64, result: &PairResult) -> Self {
        let PairResult { half_points, signatures, cost, .. } = *result;
        Self {
            between,
            pair,
            half_points,
            signatures,
            cost,
            faults: result.faults.clone(),
            bytes: None,
        }
    }

    pub fn result(self) -> PairResult {
        let Self { half_points, signatures, cost, faults, .. } = self;
        PairResult { half_points, signatures, cost, faults, ..PairResult::default() }
    }
}

pub struct Journal {
    path: PathBuf,
    file: File,
}

impl Journal {
    /// Opens it to add to, cut to the `length` that [`Self::replay`] found sound.
    pub fn open(folder: &Path, length: u64) -> Result<Self> {
        let path = folder.join(FILE);
        let open = || {
            File::options()
                .create(true)
                .write(true)
                .truncate(false)
                .open(&path)?
                .set_len(length)?;
            File::options().append(true).open(&path)
        };
        let file = open().map_err(|cause| write_error(&path, &cause))?;
        Ok(Self { path, file })
    }

    /// Hands on each whole line, and is told whether it counts. Returns the length of those that do.
    pub fn replay(folder: &Path, mut take: impl FnMut(Row, bool) -> Result<bool>) -> Result<u64> {
        let path = folder.join(FILE);
        let (mut reader, mut length) = (BufReader::new(files::open(&path)?), 0);
        let mut next = || {
            let mut line = Vec::new();
            reader
                .read_until(b'\n', &mut line)
                .map_err(|cause| files::read_error(cause).in_file(&path))?;
            Ok::<_, Error>(Some(line).filter(|line| line.ends_with(b"\n")))
        };
        let (mut pending, mut numbers) = (next()?, 1..);
        while let Some((line, number)) = pending.zip(numbers.next()) {
            pending = next()?;
            let damaged = |cause: Error| {
                Error::input(format!("line {number} is damaged ({cause}); restore a copy, or delete the lines from there on")).in_file(&path)
            };
            let row = serde_json::from_slice(&line).map_err(Error::input).map_err(damaged)?;
            if take(row, pending.is_none()).map_err(damaged)? {
                length += line.len() as u64;
            }
        }
        Ok(length)
    }

    pub fn append(&mut self, row: &Row) -> Result<()> {
        let line = serde_json::to_string(row).map_err(Error::failed)? + "\n";
        self.file.write_all(line.as_bytes()).map_err(|cause| write_error(&self.path, &cause))
    }

    pub fn sync(&self) -> Result<()> {
        os::sync(&self.file).map_err(|cause| write_error(&self.path, &cause))
    }
}
