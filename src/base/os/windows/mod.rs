//! Windows 10 and later.

mod group;
mod pipes;

use std::ffi::OsString;
use std::fs::File;
use std::io;
use std::os::windows::fs::OpenOptionsExt;
use std::path::Path;
use std::time::{Duration, Instant};

use windows_sys::Win32::Foundation::{
    ERROR_ACCESS_DENIED, ERROR_BAD_EXE_FORMAT, ERROR_EXE_MACHINE_TYPE_MISMATCH,
    ERROR_INVALID_FUNCTION, ERROR_NOT_SUPPORTED, ERROR_SHARING_VIOLATION, FILETIME, WIN32_ERROR,
};
use windows_sys::Win32::Storage::FileSystem::FILE_FLAG_DELETE_ON_CLOSE;
use windows_sys::Win32::System::Threading::{GetCurrentThread, GetThreadTimes};

pub use group::ProcessGroup;
pub use pipes::Pipes;

pub const GAMES_FOLDER: Option<&str> = None;
pub const MAKE_EXECUTABLE: &str = "name an .exe or .bat file";
pub const WRITE_REMEDY: &str =
    "close any program that has it open, and check free space and permissions";

/// Between tries at a file that another program holds.
const PAUSE: Duration = Duration::from_millis(10);

/// The CPU time that the calling thread has used, in ticks of about 16 ms.
pub fn thread_cpu_time() -> Duration {
    let [mut created, mut ended, mut kernel, mut user] = [FILETIME::default(); 4];
    // SAFETY: the handle is this thread's own, and the four times outlive the call.
    unsafe { GetThreadTimes(GetCurrentThread(), &mut created, &mut ended, &mut kernel, &mut user) };
    let ticks =
        |time: FILETIME| u64::from(time.dwHighDateTime) << 32 | u64::from(time.dwLowDateTime);
    Duration::from_nanos(100 * (ticks(kernel) + ticks(user)))
}

/// A job object keeps the CPU time of all its processes.
pub fn can_time_programs() -> bool {
    true
}

/// The command line, with the wildcards that no Windows shell expands. As on Unix, a pattern that
/// matches no file stays as it is.
pub fn with_wildcards_expanded(arguments: Vec<OsString>) -> Vec<OsString> {
    let options = glob::MatchOptions { case_sensitive: false, ..glob::MatchOptions::new() };
    let expanded = |word: OsString| {
        let pattern = word.to_str().filter(|word| word.contains(['*', '?']));
        // Brackets are plain letters here, and common in the names of game records.
        let found =
            pattern.and_then(|text| glob::glob_with(&text.replace('[', "[[]"), options).ok());
        let files: Vec<_> = found.into_iter().flatten().flatten().map(Into::into).collect();
        if files.is_empty() { vec![word] } else { files }
    };
    arguments.into_iter().flat_map(expanded).collect()
}

/// Some text as one word for cmd.exe and PowerShell.
pub fn quoted(text: &str) -> String {
    if !text.is_empty() && text.chars().all(|c| c.is_alphanumeric() || r"\/:._-".contains(c)) {
        return text.into();
    }
    // Backslashes before the closing quote would escape it.
    let backslashes = &text[text.trim_end_matches('\\').len()..];
    format!("\"{}{backslashes}\"", text.replace('"', "\"\""))
}

/// Runs with the stack that a search needs. The main thread has an eighth of that on Unix.
pub fn on_main_stack<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    std::thread::scope(|scope| {
        let thread = std::thread::Builder::new().stack_size(8 << 20).spawn_scoped(scope, work);
        let ended = thread.expect("a new process can start a thread").join();
        ended.unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    })
}

/// Calls `handler`, on a thread of its own, at each Ctrl-C or Ctrl-Break.
pub fn on_stop_signal(handler: impl FnMut() + Send + 'static) {
    // This fails only when a handler is already in place, which is as good.
    let _ = ctrlc::set_handler(handler);
}

/// What to do if a file that exists failed to start for its format.
pub fn start_remedy(cause: &io::Error) -> Option<&'static str> {
    is_one_of(cause, &[ERROR_BAD_EXE_FORMAT, ERROR_EXE_MACHINE_TYPE_MISMATCH]).then_some(
        "a script needs its interpreter first in `command`, and a binary must be built for Windows",
    )
}

/// Windows has no limit on open files that programs could reach.
pub fn programs_a_thread(_threads: usize) -> usize {
    usize::MAX
}

/// Not one that Windows deletes on closing, since a plain `fopen` cannot open those.
pub fn temporary_file() -> io::Result<tempfile::NamedTempFile> {
    tempfile::NamedTempFile::with_prefix("evoply-")
}

/// Puts a draft in a file's place, in one step.
pub fn persist(draft: tempfile::TempPath, path: &Path) -> io::Result<()> {
    /// Virus scanners and indexers hold each new file for a moment.
    const PATIENCE: Duration = Duration::from_secs(5);
    let began = Instant::now();
    let is_held = |cause: &_| is_one_of(cause, &[ERROR_ACCESS_DENIED, ERROR_SHARING_VIOLATION]);
    loop {
        // Unlike `tempfile`, this replaces a file that another evoply is reading.
        match std::fs::rename(&draft, path) {
            Err(cause) if is_held(&cause) && began.elapsed() < PATIENCE => {
                std::thread::sleep(PAUSE)
            }
            outcome => return outcome,
        }
    }
}

/// Puts a file on disk, if its file system has a way to. Network shares may have none.
pub fn sync(file: &File) -> io::Result<()> {
    match file.sync_all() {
        Err(cause) if is_one_of(&cause, &[ERROR_INVALID_FUNCTION, ERROR_NOT_SUPPORTED]) => Ok(()),
        outcome => outcome,
    }
}

/// Windows has no such call; NTFS keeps a journal of names.
pub fn sync_folder(_: &Path) -> io::Result<()> {
    Ok(())
}

/// Waits until no other process holds the folder, and holds it while the file is open.
pub fn lock_folder(folder: &Path) -> io::Result<File> {
    // A folder cannot be locked, so a file that nobody else may open stands for it.
    let mut options = File::options();
    options.create(true).write(true).share_mode(0).custom_flags(FILE_FLAG_DELETE_ON_CLOSE);
    let path = folder.join(".evoply-turn");
    loop {
        match options.open(&path) {
            Err(cause) if is_one_of(&cause, &[ERROR_SHARING_VIOLATION]) => {
                std::thread::sleep(PAUSE)
            }
            opened => return opened,
        }
    }
}

fn is_one_of(cause: &io::Error, codes: &[WIN32_ERROR]) -> bool {
    cause.raw_os_error().is_some_and(|code| codes.contains(&code.cast_unsigned()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn paths_are_quoted_as_windows_shells_read_them() {
        let words = [r"runs\象棋", r"C:\my runs\", "a&b"].map(quoted);
        assert_eq!(words, [r"runs\象棋", r#""C:\my runs\\""#, "\"a&b\""]);
    }

    #[test]
    fn a_save_waits_for_a_program_that_holds_the_file() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("a");
        let holder =
            File::options().create_new(true).write(true).share_mode(0).open(&path).unwrap();
        let draft = tempfile::NamedTempFile::new_in(&folder).unwrap().into_temp_path();
        std::fs::write(&draft, "new").unwrap();
        assert!(std::fs::rename(&draft, &path).is_err());
        std::thread::spawn(move || {
            std::thread::sleep(10 * PAUSE);
            drop(holder);
        });
        persist(draft, &path).unwrap();
        assert_eq!(std::fs::read(&path).unwrap(), b"new");
    }
}
