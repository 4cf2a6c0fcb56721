//! Linux, macOS and their kin.

mod family;
mod group;
mod pipes;
mod temporary;

use std::ffi::OsString;
use std::fs::File;
use std::io;
use std::path::Path;
use std::time::Duration;

use rustix::io::Errno;
use rustix::time::{ClockId, clock_gettime};

pub use family::can_time_programs;
pub use group::{ProcessGroup, programs_a_thread};
pub use pipes::Pipes;
pub use temporary::temporary_file;

/// Where Debian installs engines; it is not on every PATH.
pub const GAMES_FOLDER: Option<&str> = Some("/usr/games");
pub const MAKE_EXECUTABLE: &str = "use chmod +x";
pub const WRITE_REMEDY: &str = "check free space and permissions";

/// The CPU time that the calling thread has used.
pub fn thread_cpu_time() -> Duration {
    clock_gettime(ClockId::ThreadCPUTime).try_into().unwrap_or_default()
}

/// The command line, whose wildcards the shell has expanded.
pub fn with_wildcards_expanded(arguments: Vec<OsString>) -> Vec<OsString> {
    arguments
}

/// Some text as one word for the shell.
pub fn quoted(text: &str) -> String {
    shlex::try_quote(text).unwrap_or_default().into_owned()
}

/// Runs with the stack that a search needs, which the main thread has.
pub fn on_main_stack<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    work()
}

/// Calls `handler`, on a thread of its own, at each SIGINT, SIGTERM or SIGHUP.
pub fn on_stop_signal(handler: impl FnMut() + Send + 'static) {
    // `ctrlc` takes all three regardless, which would end a job under `nohup` or in the background.
    let ignored: Vec<_> =
        [libc::SIGHUP, libc::SIGINT, libc::SIGTERM].into_iter().filter(is_ignored).collect();
    // This fails only when a handler is already in place, which is as good.
    let _ = ctrlc::set_handler(handler);
    for signal in ignored {
        // SAFETY: ignoring a signal runs no code of ours.
        unsafe { libc::signal(signal, libc::SIG_IGN) };
    }
}

fn is_ignored(&signal: &libc::c_int) -> bool {
    // SAFETY: zeros are a valid `sigaction`, and without a new action the call only fills it in.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &mut action);
        action.sa_sigaction == libc::SIG_IGN
    }
}

/// What to do if a file that exists failed to start.
pub fn start_remedy(cause: &io::Error) -> Option<&'static str> {
    match Errno::from_io_error(cause)? {
        Errno::NOENT | Errno::NOEXEC => Some(
            "a script needs a `#!` line that names an installed interpreter and does not end in CRLF, \
             and a binary must be built for this machine",
        ),
        Errno::MFILE => Some("use fewer --threads, or raise the hard limit of `ulimit -n`"),
        _ => None,
    }
}

/// Puts a draft in a file's place, in one step.
pub fn persist(draft: tempfile::TempPath, path: &Path) -> io::Result<()> {
    Ok(draft.persist(path)?)
}

/// Puts a file on disk, if its file system has a way to. Network shares and pipes may have none.
pub fn sync(file: &File) -> io::Result<()> {
    let unsupported = [Errno::INVAL, Errno::NOSYS, Errno::NOTSUP, Errno::OPNOTSUPP, Errno::NOTTY];
    match file.sync_all() {
        Err(cause) if Errno::from_io_error(&cause).is_some_and(|it| unsupported.contains(&it)) => {
            Ok(())
        }
        outcome => outcome,
    }
}

/// Puts a folder's new names on disk.
pub fn sync_folder(folder: &Path) -> io::Result<()> {
    sync(&File::open(folder)?)
}

/// Waits until no other process holds the folder, and holds it while the file is open.
pub fn lock_folder(folder: &Path) -> io::Result<File> {
    let folder = File::open(folder)?;
    folder.lock().map(|()| folder)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_sync_that_is_not_supported_is_no_failure() {
        let pipe = File::from(std::os::fd::OwnedFd::from(io::pipe().unwrap().1));
        assert!(pipe.sync_all().is_err() && sync(&pipe).is_ok());
    }
}
