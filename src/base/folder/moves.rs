//! Finding the files that stored work names, after its project has been moved or renamed.
//!
//! A file that was `/old/project/bin/engine` is looked for as `old/project/bin/engine`, then as
//! `project/bin/engine` and so on, in each folder above the work's own and in the current one. The
//! work's fingerprint then shows whether what was found is the same.

use std::path::{Path, PathBuf};

use crate::base::error::{Error, Result};

/// Where a file or folder is now, if it is no longer at its absolute path.
pub fn relocated(old: &Path, folder: &Path) -> Option<PathBuf> {
    candidates(old, folder).find(|place| place.file_name() == old.file_name() && place.exists())
}

/// The same for the directory that programs run in, which may have been renamed too. It is known
/// by holding one of the files that `words` name. If there are none, the current one will do.
pub fn relocated_directory(old: &Path, folder: &Path, words: &[&str]) -> Option<PathBuf> {
    let holds =
        |place: &Path, word: &&str| Path::new(word).is_relative() && place.join(word).is_file();
    let places = Vec::from_iter(candidates(old, folder));
    let found = places.iter().find(|place| words.iter().any(|word| holds(place, word)));
    found.cloned().or_else(|| relocated(old, folder)).or(places.last().cloned())
}

fn candidates(old: &Path, folder: &Path) -> impl Iterator<Item = PathBuf> {
    let [folder, here] = [folder, Path::new(".")].map(|it| real_path(it).unwrap_or_default());
    let bases = Vec::from_iter(folder.ancestors().skip(1).map(PathBuf::from).chain([here]));
    let parts = Vec::from_iter(old.components().filter(|_| old.is_absolute() && !old.exists()));
    (1..=parts.len()).flat_map(move |skipped| {
        let within = |base: &PathBuf| base.components().chain(parts[skipped..].to_vec()).collect();
        Vec::from_iter(bases.iter().map(within))
    })
}

pub fn real_path(path: &Path) -> Result<PathBuf> {
    dunce::canonicalize(path).map_err(|cause| Error::input(cause).in_file(path))
}
