//! A command that reaches another machine.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::thread::JoinHandle;
use std::time::Duration;

use crate::base::error::{Error, Result};
use crate::base::os::{self, ProcessGroup, Signal};
use crate::base::progress::note;

/// How long a command has to give up what it holds there.
const GRACE: Duration = Duration::from_secs(3);

const LAST_WORDS: Duration = Duration::from_millis(500);

/// A running `srun`, `salloc` or `ssh`, which is ended with this value and with this process.
pub struct Client {
    pub child: Child,
    group: ProcessGroup,
    /// Ends with the last line of its stderr.
    listener: Option<JoinHandle<String>>,
}

impl Client {
    pub fn spawn(command: &mut Command, signal: Signal) -> Result<Self> {
        command.stdin(Stdio::piped()).stdout(Stdio::piped());
        let started = ProcessGroup::spawn(command, signal, GRACE).map(|(child, group)| Self {
            child,
            group,
            listener: None,
        });
        started.map_err(|cause| {
            Error::failed(format!("cannot run {:?}: {cause}", command.get_program()))
        })
    }

    /// Reads its piped stderr, and passes that on unless `is_quiet`.
    pub fn listen(&mut self, is_quiet: bool) {
        let listen = move |stderr| {
            let lines = BufReader::new(stderr).split(b'\n').map_while(|line| line.ok());
            let lines = lines.map(|line| String::from_utf8_lossy(&line).trim().to_owned());
            let said = lines.filter(|line| !line.is_empty());
            said.inspect(|line| {
                if !is_quiet {
                    note(line)
                }
            })
            .last()
            .unwrap_or_default()
        };
        self.listener = self.child.stderr.take().map(|it| std::thread::spawn(move || listen(it)));
    }

    /// The exit status and the last words of a command that has just closed its output.
    pub fn ending(&mut self) -> (Option<i32>, String) {
        let listener = self.listener.take();
        let is_silent = || listener.as_ref().is_none_or(JoinHandle::is_finished);
        self.ends_within(LAST_WORDS);
        // A shared connection's master process may keep stderr open.
        let words = os::wait_until(LAST_WORDS, is_silent).then(|| listener?.join().ok());
        let status = self.child.try_wait().ok().flatten().and_then(|status| status.code());
        (status, words.flatten().unwrap_or_default())
    }

    /// Whether it ends by itself within the time.
    pub fn ends_within(&mut self, time: Duration) -> bool {
        os::wait_until(time, || !matches!(self.child.try_wait(), Ok(None)))
    }
}

impl Drop for Client {
    fn drop(&mut self) {
        // A closed input is the polite way to end any of them.
        let patience =
            if self.child.stdin.take().is_some() { Duration::from_secs(1) } else { Duration::ZERO };
        if self.ends_within(patience) {
            return;
        }
        self.group.terminate_only(&self.child);
        if !self.ends_within(GRACE) {
            let _ = self.child.kill().and_then(|()| self.child.wait());
        }
    }
}
