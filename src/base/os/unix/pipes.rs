//! Waiting on a child's three pipes at once, with no helper thread.

use std::io;
use std::os::fd::AsFd;
use std::process::{Child, ChildStderr, ChildStdin, ChildStdout};
use std::time::Duration;

use rustix::event::{PollFd, PollFlags, poll};

/// A child's streams, each closed by taking it. A write fails rather than blocks.
pub struct Pipes {
    pub stdin: Option<ChildStdin>,
    pub stdout: Option<ChildStdout>,
    pub stderr: Option<ChildStderr>,
}

impl Pipes {
    pub fn of(child: &mut Child) -> io::Result<Self> {
        child.stdin.iter().try_for_each(|pipe| rustix::io::ioctl_fionbio(pipe, true))?;
        let (stdout, stderr) = (child.stdout.take(), child.stderr.take());
        Ok(Self { stdin: child.stdin.take(), stdout, stderr })
    }

    /// Waits for output, or for room in the input if asked. Tells whether stdout and stderr can be
    /// read without blocking.
    pub fn wait(&mut self, longest: Duration, wants_to_write: bool) -> [bool; 2] {
        let outputs =
            [self.stdout.as_ref().map(AsFd::as_fd), self.stderr.as_ref().map(AsFd::as_fd)];
        let reads = outputs.iter().flatten().map(|pipe| PollFd::new(pipe, PollFlags::IN));
        let input = self.stdin.iter().filter(|_| wants_to_write);
        let mut watched: arrayvec::ArrayVec<_, 3> =
            reads.chain(input.map(|pipe| PollFd::new(pipe, PollFlags::OUT))).collect();
        let _ = poll(&mut watched, longest.try_into().ok().as_ref());
        let mut ready = watched.iter().map(|pipe| !pipe.revents().is_empty());
        outputs.map(|pipe| pipe.is_some() && ready.next() == Some(true))
    }
}
