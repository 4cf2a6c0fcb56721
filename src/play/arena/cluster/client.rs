//! A command that reaches another machine.

use std::process::{Child, Command, Stdio};
use std::time::Duration;

use crate::base::error::{Error, Result};
use crate::base::os::{self, ProcessGroup, Signal};

/// How long a command has to give up what it holds there.
const GRACE: Duration = Duration::from_secs(3);

/// A running `srun`, `salloc` or `ssh`, which is ended with this value and with this process.
pub struct Client {
    pub child: Child,
    group: ProcessGroup,
}

impl Client {
    pub fn spawn(command: &mut Command, signal: Signal) -> Result<Self> {
        command.stdin(Stdio::piped()).stdout(Stdio::piped());
        let started =
            ProcessGroup::spawn(command, signal, GRACE).map(|(child, group)| Self { child, group });
        started.map_err(|cause| {
            Error::failed(format!("cannot run {:?}: {cause}", command.get_program()))
        })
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
