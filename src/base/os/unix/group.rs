//! Making sure that a program and its descendants end, even if evoply is killed outright.
//!
//! Each program joins the process group of a leader: a tiny fixed script that waits on a pipe from
//! evoply and kills the group when the pipe closes. Unlike a parent-death signal, this reaches
//! grandchildren, does not depend on the spawning thread, and works on any Unix. The separate
//! group also keeps the terminal's Ctrl-C from the program. Nothing of the user's enters the script.

use std::ffi::OsStr;
use std::io;
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, Stdio};
use std::sync::LazyLock;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, SystemTime};

use rustix::process::{
    self, Pid, Resource, Rlimit, WaitId, WaitIdOptions, kill_process_group, waitid,
};

use crate::base::os::{Signal, wait_until};

/// Descendants inherit this variable, by which those that leave the group are found in /proc.
const MARK: &str = "EVOPLY_GUARD";

const SCRIPT: &str = r#"kill -s "$2" 0
[ "$3" = 0 ] || sleep "$3"
for file in $(grep -lsF "$1" /proc/[0-9]*/environ); do
    file=${file#/proc/}
    kill -s KILL "${file%/*}"
done
kill -s KILL 0"#;

const LONGEST_SWEEP: Duration = Duration::from_secs(5);

/// How many files this process may open, once its limit is raised. macOS starts with 256.
static OPEN_FILES: LazyLock<u64> = LazyLock::new(|| {
    /// macOS refuses more, even where its hard limit is infinite.
    const WANTED: u64 = 10_240;
    let limit = process::getrlimit(Resource::Nofile);
    let current = limit.current.unwrap_or(u64::MAX);
    let raised = current.max(WANTED).min(limit.maximum.unwrap_or(u64::MAX));
    process::setrlimit(Resource::Nofile, Rlimit { current: Some(raised), ..limit })
        .map_or(current, |()| raised)
});

/// How many programs each of so many threads can keep running within the limit on open files.
pub fn programs_a_thread(threads: usize) -> usize {
    /// A program's three streams, and the pipe to its group's leader.
    const A_PROGRAM: u64 = 4;
    /// What a starting program needs besides: the far ends of those pipes, and a file of weights.
    const A_START: u64 = 6;
    /// Logs, locks and the standard streams.
    const OWN: u64 = 32;
    let share = OPEN_FILES.saturating_sub(OWN) / threads as u64;
    (share.saturating_sub(A_START) / A_PROGRAM) as usize
}

/// A text that no other call gives, in this process or another. None is the start of another.
pub(super) fn unique_mark() -> String {
    static GIVEN: AtomicU64 = AtomicU64::new(0);
    // The time tells apart evoplys with one process id in different containers.
    let time = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_nanos();
    format!("{}.{}.{time}.", std::process::id(), GIVEN.fetch_add(1, Ordering::Relaxed))
}

/// Starts a shell in a process group of its own. It runs `script` once its input closes, which
/// happens at the latest when evoply ends.
pub(super) fn start_watcher(script: &str, arguments: &[impl AsRef<OsStr>]) -> io::Result<Child> {
    Command::new("/bin/sh")
        .args(["-c", &format!("trap '' HUP INT TERM\nread -r _\n{script}")])
        .args(arguments)
        .stdin(Stdio::piped())
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .process_group(0)
        .spawn()
}

/// One program's process group. Dropping it kills the group.
pub struct ProcessGroup {
    shell: Child,
    signal: process::Signal,
}

impl ProcessGroup {
    /// Starts a program. Should evoply die, the group gets `signal`, and is killed `grace` later.
    pub fn spawn(
        command: &mut Command,
        signal: Signal,
        grace: Duration,
    ) -> io::Result<(Child, Self)> {
        let (signal, signal_name) = match signal {
            Signal::Terminate => (process::Signal::TERM, "TERM"),
            Signal::HangUp => (process::Signal::HUP, "HUP"),
        };
        LazyLock::force(&OPEN_FILES);
        let mark = unique_mark();
        let (variable, seconds) = (format!("{MARK}={mark}"), grace.as_secs().to_string());
        let shell = start_watcher(SCRIPT, &["evoply-guard", &variable, signal_name, &seconds])?;
        let group = Self { shell, signal };
        Ok((command.process_group(group.shell.id() as i32).env(MARK, mark).spawn()?, group))
    }

    /// The CPU time that the program and its descendants have used.
    pub fn cpu_time(&self, program: &Child) -> Duration {
        super::family::cpu_time(program.id())
    }

    /// Asks the group, but not the leader, to end.
    pub fn terminate(&self) {
        self.send(self.signal);
    }

    /// Asks the program alone, which has not been waited for, to end.
    pub fn terminate_only(&self, program: &Child) {
        let _ = process::kill_process(Pid::from_child(program), self.signal);
    }

    /// Has the leader hunt down the descendants that left its group, which is slower than a drop.
    pub fn sweep(&mut self) {
        self.shell.stdin = None;
        wait_until(LONGEST_SWEEP, || self.has_exited());
    }

    /// Does not reap the leader, so that no other process can be given the group's number.
    fn has_exited(&self) -> bool {
        let options = WaitIdOptions::EXITED | WaitIdOptions::NOHANG | WaitIdOptions::NOWAIT;
        !matches!(waitid(WaitId::Pid(Pid::from_child(&self.shell)), options), Ok(None))
    }

    /// Signals the group. Its number cannot pass to another process until its leader is reaped.
    fn send(&self, signal: process::Signal) {
        let _ = kill_process_group(Pid::from_child(&self.shell), signal);
    }
}

impl Drop for ProcessGroup {
    fn drop(&mut self) {
        self.send(process::Signal::KILL);
        let _ = self.shell.wait();
    }
}
