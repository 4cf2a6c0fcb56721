//! A larger budget is played on copies of the trials, which take their places once all are done.
//! Until then the study keeps its results, and can go back to its budget or on to any other.

use std::path::{Path, PathBuf};
use std::{fs, io};

use super::manifest::{Arm, Manifest};
use crate::base::error::Result;
use crate::base::files::write_error;

const COPIES: &str = "extending";

impl Manifest {
    /// Where a trial is played to its goal, within the study's folder.
    pub(super) fn workplace(&self, arm: &Arm, seed: u64) -> PathBuf {
        self.extending.map(copies).unwrap_or_default().join(arm.folder(seed))
    }

    /// Makes the budget that every trial has reached the study's own.
    pub(super) fn finish_extension(&mut self, folder: &Path) -> Result<()> {
        let Some(games) = self.extending.take() else { return Ok(()) };
        self.terms.extensions.push(games);
        self.command = self.terms.commands();
        self.write(folder)?;
        self.adopt_copies(folder)
    }

    /// Moves the files of a finished extension into the trials. After a crash, it moves the rest.
    pub(super) fn adopt_copies(&self, folder: &Path) -> Result<()> {
        let finished = self.terms.extensions.last().map(|&games| folder.join(copies(games)));
        let Some(finished) = finished.filter(|it| it.exists()) else { return Ok(()) };
        let adopt = || {
            for trial in self.trials().map(|(arm, seed)| self.arms[arm].folder(seed)) {
                let copy = finished.join(&trial);
                if copy.exists() {
                    for_each_file(&copy, &folder.join(trial), |from, to| fs::rename(from, to))?;
                }
            }
            // Copies for other budgets began from the trials as they were.
            fs::remove_dir_all(folder.join(COPIES))
        };
        adopt().map_err(|cause| write_error(&finished, &cause))
    }
}

fn copies(games: u64) -> PathBuf {
    Path::new(COPIES).join(games.to_string())
}

/// The copy appears whole or not at all.
pub fn copy_trial(trial: &Path, copy: &Path) -> Result<()> {
    let draft = copy.with_extension("draft");
    let copy_file = |from: &Path, to: &Path| {
        fs::copy(from, to).and_then(|_| fs::File::options().write(true).open(to)?.sync_all())
    };
    (fs::create_dir_all(&draft))
        .and_then(|()| for_each_file(trial, &draft, copy_file))
        .and_then(|()| fs::rename(&draft, copy))
        .map_err(|cause| write_error(copy, &cause))
}

/// Hands on each file of a folder, with its namesake in another.
fn for_each_file(
    from: &Path,
    to: &Path,
    take: fn(&Path, &Path) -> io::Result<()>,
) -> io::Result<()> {
    for entry in fs::read_dir(from)?.collect::<io::Result<Vec<_>>>()? {
        if entry.path().is_file() {
            take(&entry.path(), &to.join(entry.file_name()))?;
        }
    }
    Ok(())
}
