//! Files in TMPDIR that go away even if evoply is killed outright.

use std::io;
use std::process::Child;
use std::sync::{Mutex, PoisonError};

use tempfile::NamedTempFile;

use super::group::{start_watcher, unique_mark};

/// The prefix of this process's files, and the shell that outlives the process to remove them.
static SWEEPER: Mutex<Option<(String, Child)>> = Mutex::new(None);

pub fn temporary_file() -> io::Result<NamedTempFile> {
    let mut sweeper = SWEEPER.lock().unwrap_or_else(PoisonError::into_inner);
    let running = sweeper.take().map_or_else(start_sweeper, Ok)?;
    NamedTempFile::with_prefix(&sweeper.insert(running).0)
}

fn start_sweeper() -> io::Result<(String, Child)> {
    let prefix = format!("evoply-{}", unique_mark());
    let arguments = ["evoply-sweeper".into(), std::env::temp_dir().join(&prefix)];
    Ok((prefix, start_watcher(r#"rm -f -- "$1"*"#, &arguments)?))
}
