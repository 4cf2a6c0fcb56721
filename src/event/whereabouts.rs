//! Finding an event's files again after it has been moved, with them or without.

use std::cell::RefCell;
use std::path::{Path, PathBuf};

use super::terms::Terms;
use crate::base::error::{Error, Result};
use crate::base::files::{fold_key, write_error};
use crate::play::player::with_paths;
use crate::weights::WeightFile;

/// Points the terms to where their files are now. Digests and checksums then show whether they are the same.
pub fn follow_move(terms: &mut Terms, folder: &Path) -> Result<()> {
    let (folder, here) = (real_path(folder)?, real_path(Path::new("."))?);
    let (old_folder, old_directory) =
        (terms.folder.replace(folder.clone()), terms.directory.clone());
    let moved_along = |path: &Path| {
        let mut parents = old_folder.as_ref()?.ancestors().zip(folder.ancestors());
        parents.find_map(|(old, new)| Some(new.join(path.strip_prefix(old).ok()?)))
    };
    let as_typed = |path: &Path| Some(here.join(path.strip_prefix(&old_directory).ok()?));
    let find = |path: &Path| {
        let places = [Some(path.into()), moved_along(path), as_typed(path)];
        places.into_iter().flatten().find(|place| path.is_absolute() && place.exists())
    };

    for (index, player) in terms.players.iter_mut().enumerate() {
        *player = with_paths(player, &old_directory, |key, name| {
            let copy = Some(weights_copy(&folder, index));
            find(Path::new(name.trim())).or(copy.filter(|it| is_weights(key) && it.exists()))
        });
    }
    terms.openings = terms.openings.take().map(|path| find(&path).unwrap_or(path));
    terms.directory = find(&old_directory).unwrap_or(here.clone());
    // A copy of a project must not add to the games of its original.
    terms.record = terms.record.take().map(|path| {
        let found = moved_along(&path).filter(|place| place.exists()).or_else(|| find(&path));
        let has_parent = folder.join(&path).parent().is_some_and(Path::is_dir);
        found.unwrap_or_else(|| {
            if has_parent { path } else { path.file_name().unwrap_or_default().into() }
        })
    });
    Ok(())
}

/// Notes where a new event is.
pub fn settle(terms: &mut Terms, folder: &Path) -> Result<()> {
    let folder = real_path(folder)?;
    if let Some(record) = terms.record.as_mut().filter(|path| path.is_absolute()) {
        // Pipes have no real path.
        let real = real_path(record).unwrap_or(record.clone());
        *record = real.strip_prefix(&folder).unwrap_or(&real).into();
    }
    terms.folder = Some(folder);
    Ok(())
}

/// Copies the players' weights into the folder, for when their files are gone.
pub fn keep_weights(terms: &Terms, folder: &Path) -> Result<()> {
    for (index, player) in terms.players.iter().enumerate() {
        let file = RefCell::new(None);
        with_paths(player, &terms.directory, |key, name| {
            is_weights(key).then(|| file.replace(Some(terms.directory.join(name.trim()))));
            None
        });
        if let Some(file) = file.into_inner() {
            let copy = weights_copy(folder, index);
            std::fs::create_dir_all(&copy).map_err(|cause| write_error(&copy, &cause))?;
            WeightFile::read(&file)?.write(&copy.join("weights.json"))?;
        }
    }
    Ok(())
}

fn is_weights(key: &str) -> bool {
    fold_key(key) == "weights"
}

fn weights_copy(folder: &Path, player: usize) -> PathBuf {
    folder.join(format!("player-{}", player + 1))
}

fn real_path(path: &Path) -> Result<PathBuf> {
    dunce::canonicalize(path).map_err(|cause| Error::input(cause).in_file(path))
}
