//! Files in TMPDIR that go away even if evoply is killed outright.

use std::io;
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, Stdio};
use std::sync::{Mutex, PoisonError};

use tempfile::NamedTempFile;

use super::group::unique_mark;

/// Waits on a pipe from evoply, and removes the files with a prefix when it closes.
const SCRIPT: &str = r#"trap '' HUP INT TERM
read -r _
rm -f -- "$1"*"#;

/// The prefix of this process's files, and the shell that outlives the process to remove them.
static SWEEPER: Mutex<Option<(String, Child)>> = Mutex::new(None);

pub fn temporary_file() -> io::Result<NamedTempFile> {
    let mut sweeper = SWEEPER.lock().unwrap_or_else(PoisonError::into_inner);
    let running = sweeper.take().map_or_else(start_sweeper, Ok)?;
    NamedTempFile::with_prefix(&sweeper.insert(running).0)
}

fn start_sweeper() -> io::Result<(String, Child)> {
    let prefix = format!("evoply-{}", unique_mark());
    let shell = Command::new("/bin/sh")
        .args(["-c", SCRIPT, "evoply-sweeper"])
        .arg(std::env::temp_dir().join(&prefix))
        .stdin(Stdio::piped())
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .process_group(0)
        .spawn()?;
    Ok((prefix, shell))
}
