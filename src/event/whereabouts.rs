//! Finding an event's files again after it has been moved, with them or without.

use std::cell::RefCell;
use std::path::{Path, PathBuf};

use super::terms::Terms;
use crate::base::error::Result;
use crate::base::files::{fold_key, write_error};
use crate::base::folder::{real_path, relocated, relocated_directory};
use crate::play::player::with_paths;
use crate::weights::WeightFile;

/// Points the terms to where their files are now. Digests and checksums then show whether they are the same.
pub fn follow_move(terms: &mut Terms, folder: &Path) -> Result<()> {
    let folder = real_path(folder)?;
    for (index, player) in terms.players.iter_mut().enumerate() {
        *player = with_paths(player, &terms.directory, |key, name| {
            let (path, copy) = (Path::new(name.trim()), weights_copy(&folder, index));
            let needs_copy = is_weights(key) && !path.exists() && copy.exists();
            relocated(path, &folder).or(needs_copy.then_some(copy))
        });
    }
    terms.openings = terms.openings.take().map(|path| relocated(&path, &folder).unwrap_or(path));
    let old_folder = terms.folder.replace(folder.clone());
    let moved_along = |path: &Path| {
        let mut parents = old_folder.as_ref()?.ancestors().zip(folder.ancestors());
        let place = parents.find_map(|(old, new)| Some(new.join(path.strip_prefix(old).ok()?)));
        place.filter(|place| place.exists())
    };
    if let Some(guess) = relocated_directory(&terms.directory, &folder, &[]) {
        terms.directory = moved_along(&terms.directory).unwrap_or(guess);
    }
    let Some(record) = &mut terms.record else { return Ok(()) };
    // A copy of a project must not add to the games of its original, which are still in their place.
    if let Some(found) = moved_along(record).or_else(|| relocated(record, &folder)) {
        *record = found;
    } else if !folder.join(&*record).parent().is_some_and(Path::is_dir) {
        *record = record.file_name().unwrap_or_default().into();
    }
    Ok(())
}

/// Notes where a new event is. A file of games inside the folder is named from there.
pub fn settle(terms: &mut Terms, folder: &Path) -> Result<()> {
    let folder = real_path(folder)?;
    if let Some(record) = &mut terms.record
        && let Some(Ok(parent)) = record.parent().filter(|it| it.is_absolute()).map(real_path)
    {
        let real = parent.join(record.file_name().unwrap_or_default());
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
        if let Some(file) = file.into_inner().filter(|file| file.exists()) {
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
