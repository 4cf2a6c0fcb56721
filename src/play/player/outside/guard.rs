//! Making sure that a program and its descendants end, even if evoply is killed outright.
//!
//! Each program joins the process group of a guard: a tiny fixed script that waits on a pipe from
//! evoply and kills the group when the pipe closes. Unlike a parent-death signal, this reaches
//! grandchildren, does not depend on the spawning thread, and works on any Unix. The separate
//! group also keeps the terminal's Ctrl-C from the program. Nothing of the user's enters the script.

use std::io;
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, Stdio};
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, Instant, SystemTime};

/// Descendants inherit this variable, by which those that leave the group are found in /proc.
const MARK: &str = "EVOPLY_GUARD";

const SCRIPT: &str = r#"trap '' HUP INT TERM
read -r _
kill -s TERM 0
for file in $(grep -lsF "$1" /proc/[0-9]*/environ); do
    file=${file#/proc/}
    kill -s KILL "${file%/*}"
done
kill -s KILL 0"#;

const LONGEST_SWEEP: Duration = Duration::from_secs(5);

/// The leader of one program's process group. Dropping it kills the group.
pub struct Guard {
    shell: Child,
    mark: String,
}

impl Guard {
    pub fn start() -> io::Result<Self> {
        static STARTED: AtomicU64 = AtomicU64::new(0);
        // The time tells apart evoplys with one process id in different containers.
        let time = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_nanos();
        let count = STARTED.fetch_add(1, Ordering::Relaxed);
        let mark = format!("{}.{count}.{time}.", std::process::id());
        let shell = Command::new("/bin/sh")
            .args(["-c", SCRIPT, "evoply-guard", &format!("{MARK}={mark}")])
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .process_group(0)
            .spawn()?;
        Ok(Self { shell, mark })
    }

    /// Makes `command` start under this guard.
    pub fn adopt(&self, command: &mut Command) {
        command.process_group(self.group()).env(MARK, &self.mark);
    }

    /// Asks the group, but not the guard, to end.
    pub fn terminate(&self) {
        self.signal(libc::SIGTERM);
    }

    /// Has the guard hunt down the descendants that left its group, which is slower than a drop.
    pub fn sweep(&mut self) {
        self.shell.stdin = None;
        let started = Instant::now();
        while !self.has_exited() && started.elapsed() < LONGEST_SWEEP {
            std::thread::sleep(Duration::from_millis(2));
        }
    }

    /// Does not reap the guard, so that no other process can be given the group's number.
    fn has_exited(&self) -> bool {
        let flags = libc::WEXITED | libc::WNOHANG | libc::WNOWAIT;
        // SAFETY: all zeroes is a valid siginfo_t, and waitid only writes to it.
        unsafe {
            let mut info: libc::siginfo_t = std::mem::zeroed();
            libc::waitid(libc::P_PID, self.shell.id() as libc::id_t, &mut info, flags) != 0
                || info.si_signo != 0
        }
    }

    fn group(&self) -> libc::pid_t {
        self.shell.id() as libc::pid_t
    }

    fn signal(&self, signal: libc::c_int) {
        // SAFETY: killpg takes no pointers, and the group is ours until its leader is reaped.
        unsafe { libc::killpg(self.group(), signal) };
    }
}

impl Drop for Guard {
    fn drop(&mut self) {
        self.signal(libc::SIGKILL);
        let _ = self.shell.wait();
    }
}
