//! The run folder: its file names, and the lock that gives it one owner.

use std::fs::{File, TryLockError};
use std::path::{Path, PathBuf};
use std::time::Duration;

use crate::base::error::{Error, Result};
use crate::base::files::write_error;
pub use crate::tuning::config::{CONFIG, require_run};

pub const CHECKPOINT: &str = "checkpoint.json";
pub const GENERATIONS: &str = "generations.csv";
pub const INDIVIDUALS: &str = "individuals.csv";
pub const TIMINGS: &str = "timings.csv";
pub const FAULTS: &str = "faults.jsonl";
pub const INSIGHTS: &str = "insights.csv";
pub const WEIGHTS: &str = "weights.json";
pub const VERDICT: &str = "verdict.json";
pub const EXPLANATION: &str = "explain.json";
/// The terms of a match or a tournament.
pub const EVENT: &str = "event.json";
const LOCK: &str = ".lock";

/// Sole use of a folder, until dropped or until the process dies.
pub struct Lock {
    _file: File,
}

impl Lock {
    /// Claims a folder that holds nothing yet, making it if need be.
    pub fn on_new(folder: &Path) -> Result<Self> {
        refuse_used(folder)?;
        std::fs::create_dir_all(folder).map_err(|cause| write_error(folder, &cause))?;
        let lock = Self::on(folder)?;
        // Another process may have run here between the first look and the lock.
        refuse_content(folder)?;
        Ok(lock)
    }

    pub fn on(folder: &Path) -> Result<Self> {
        let path = folder.join(LOCK);
        // Windows locks no file that is open for appending alone.
        let file = File::options().create(true).read(true).append(true).open(&path);
        let file = file.map_err(|cause| write_error(&path, &cause))?;
        // A report holds the lock for an instant, to see whether the run is going.
        for _ in 0..10 {
            match file.try_lock() {
                Ok(()) => return Ok(Self { _file: file }),
                Err(TryLockError::WouldBlock) => std::thread::sleep(Duration::from_millis(10)),
                Err(TryLockError::Error(cause)) => {
                    let why = format!("cannot lock: {cause}; use a file system that has locks");
                    return Err(Error::Failed(why).in_file(&path));
                }
            }
        }
        Err(in_use(folder))
    }
}

/// Whether the folder belongs to a run, a comparison or an experiment.
pub fn is_claimed(folder: &Path) -> bool {
    folder.join(LOCK).exists()
}

pub fn is_locked(folder: &Path) -> bool {
    File::open(folder.join(LOCK))
        .is_ok_and(|file| matches!(file.try_lock_shared(), Err(TryLockError::WouldBlock)))
}

fn in_use(folder: &Path) -> Error {
    Error::input("in use by another evoply; wait for it, or choose another folder").in_file(folder)
}

/// Fails if a new run could overwrite anything.
pub fn refuse_used(folder: &Path) -> Result<()> {
    if is_locked(folder) { Err(in_use(folder)) } else { refuse_content(folder) }
}

fn refuse_content(folder: &Path) -> Result<()> {
    let mut entries = std::fs::read_dir(folder).into_iter().flatten().flatten();
    let cause = if [CONFIG, EVENT].iter().any(|name| folder.join(name).exists()) {
        format!(
            "already holds a run; go on with `evoply resume {}`, or choose another --out",
            folder.display()
        )
    } else if folder.is_file() {
        "is a file; give a folder as --out".into()
    } else if entries.any(|entry| !entry.file_name().as_encoded_bytes().starts_with(b".")) {
        "is in use (it is not empty); choose a new folder as --out".into()
    } else {
        return Ok(());
    };
    Err(Error::Input(cause).in_file(folder))
}

/// `runs/NAME` for a config `NAME.toml`, numbered if that is taken.
pub fn unused_folder(config: &Path) -> PathBuf {
    let name = config.file_stem().unwrap_or_default().to_string_lossy();
    let numbered = (2..).map(|number| format!("{name}-{number}"));
    let mut folders =
        std::iter::once(name.to_string()).chain(numbered).map(|name| Path::new("runs").join(name));
    folders.find(|folder| !folder.exists()).unwrap_or_default()
}
