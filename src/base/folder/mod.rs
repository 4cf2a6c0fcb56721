//! Work folders. Runs, studies, matches, tournaments and experiments all keep their work in a folder
//! that one process owns at a time, that can be stopped at any moment, and that can be moved.

mod fingerprint;
mod moves;

use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde::Serialize;

pub use fingerprint::{Fingerprint, Rebuild, changed_terms};
pub use moves::{real_path, relocated, relocated_directory};

use super::error::{Error, Result};
use super::files::{remove_drafts, write_error};
use super::words::shell_word;

const LOCK: &str = ".lock";

/// What a folder holds.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Work {
    /// A match, a tournament or an experiment.
    Event,
    Study,
    /// The ratings of games that were played elsewhere.
    Ratings,
    Run,
}

impl Work {
    /// The file that says what was asked for. It is written first, so it marks the folder.
    pub fn terms_in(self, folder: &Path) -> PathBuf {
        folder.join(match self {
            Self::Event => "event.json",
            Self::Study => "study.json",
            Self::Ratings => "ratings.json",
            Self::Run => "config.toml",
        })
    }

    pub fn find_in(folder: &Path) -> Option<Self> {
        let kinds = [Self::Event, Self::Study, Self::Ratings, Self::Run];
        kinds.into_iter().find(|kind| kind.terms_in(folder).is_file())
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Activity {
    Going,
    Stopped,
    #[default]
    Finished,
}

/// Whether the work in a folder is going on, and how far it has got: in trials for a study, and in
/// games for all other work.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Status {
    #[serde(rename = "state")]
    pub activity: Activity,
    pub done: u64,
    /// A sequential test has no planned end.
    pub planned: Option<u64>,
}

impl Activity {
    /// The lock dies with its process, so it tells truly whether unfinished work is going on.
    pub fn of(folder: Option<&Path>, is_finished: bool) -> Self {
        match is_finished {
            true => Self::Finished,
            false if folder.is_some_and(is_locked) => Self::Going,
            false => Self::Stopped,
        }
    }
}

/// Sole use of a folder, until this is dropped or the process dies.
pub struct WorkFolder {
    pub path: PathBuf,
    _lock: File,
}

impl WorkFolder {
    /// Claims a folder that holds nothing yet, making it if need be. If `begin` cannot write the
    /// first files, the folder is emptied again, so that the same command can be tried once more.
    pub fn claim<T>(path: &Path, begin: impl FnOnce() -> Result<T>) -> Result<(Self, T)> {
        refuse_used(path)?;
        fs::create_dir_all(path).map_err(|cause| write_error(path, &cause))?;
        let folder = Self::open(path)?;
        // Another process may have worked here between the first look and the lock.
        refuse_content(path)?;
        let begun = begin().inspect_err(|_| {
            for entry in visible_entries(path) {
                let _ = fs::remove_file(&entry).or_else(|_| fs::remove_dir_all(&entry));
            }
        });
        Ok((folder, begun?))
    }

    pub fn open(path: &Path) -> Result<Self> {
        let lock_path = path.join(LOCK);
        // Windows locks no file that is open for appending alone.
        let lock = File::options().create(true).read(true).append(true).open(&lock_path);
        let lock = lock.map_err(|cause| write_error(&lock_path, &cause))?;
        // A report holds the lock for an instant, to see whether the work is going on.
        for _ in 0..10 {
            match lock.try_lock() {
                Ok(()) => {
                    remove_drafts(path);
                    return Ok(Self { path: path.into(), _lock: lock });
                }
                Err(TryLockError::WouldBlock) => std::thread::sleep(Duration::from_millis(10)),
                Err(TryLockError::Error(cause)) => {
                    let why = format!("cannot lock: {cause}; use a file system that has locks");
                    return Err(Error::Failed(why).in_file(&lock_path));
                }
            }
        }
        Err(in_use(path))
    }
}

/// Whether evoply has ever worked in the folder.
pub fn is_claimed(folder: &Path) -> bool {
    folder.join(LOCK).exists()
}

fn is_locked(folder: &Path) -> bool {
    File::open(folder.join(LOCK))
        .is_ok_and(|file| matches!(file.try_lock_shared(), Err(TryLockError::WouldBlock)))
}

fn in_use(folder: &Path) -> Error {
    Error::input("in use by another evoply; wait for it, or choose another folder").in_file(folder)
}

/// Fails if new work in this folder could overwrite anything.
pub fn refuse_used(folder: &Path) -> Result<()> {
    if is_locked(folder) { Err(in_use(folder)) } else { refuse_content(folder) }
}

fn refuse_content(folder: &Path) -> Result<()> {
    let cause = if Work::find_in(folder).is_some() {
        let word = shell_word(folder);
        format!(
            "is in use, and already holds a run; go on with `evoply resume {word}`, or choose another --out"
        )
    } else if folder.is_file() {
        "is a file; give a folder as --out".into()
    } else if visible_entries(folder).next().is_some() {
        "is in use (it is not empty); choose a new folder as --out".into()
    } else {
        return Ok(());
    };
    Err(Error::Input(cause).in_file(folder))
}

fn visible_entries(folder: &Path) -> impl Iterator<Item = PathBuf> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let visible = entries.filter(|entry| !entry.file_name().as_encoded_bytes().starts_with(b"."));
    visible.map(|entry| entry.path())
}

/// `runs/NAME` for a config `NAME.toml`, numbered if that is taken.
pub fn unused_folder(config: &Path) -> PathBuf {
    let name = config.file_stem().unwrap_or_default().to_string_lossy();
    let numbered = (2..).map(|number| format!("{name}-{number}"));
    let mut folders =
        std::iter::once(name.to_string()).chain(numbered).map(|name| Path::new("runs").join(name));
    folders.find(|folder| !folder.exists()).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_folder_whose_first_write_failed_can_be_claimed_again() {
        let scratch = tempfile::tempdir().unwrap();
        let path = &scratch.path().join("work");
        let failing = || {
            fs::write(Work::Event.terms_in(path), "{").unwrap();
            fs::create_dir(path.join("player-1")).unwrap();
            Err::<(), _>(Error::failed("the disk is full"))
        };
        assert!(WorkFolder::claim(path, failing).is_err());
        let owner = WorkFolder::claim(path, || Ok(())).unwrap();
        assert_eq!(Activity::of(Some(path), false), Activity::Going);
        drop(owner);
        assert_eq!(Activity::of(Some(path), false), Activity::Stopped);
    }
}
