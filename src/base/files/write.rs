//! Writing files so that a crash loses nothing.

use std::fs;
use std::io::{self, ErrorKind, Read, Write};
use std::path::Path;

use super::text::read_error;
use crate::base::error::{Error, Result};
use crate::base::os;

const DRAFT: &str = ".evoply-draft-";

/// Replaces a file so that a reader, or a crash, sees either the old or the new content.
pub fn write_atomically(path: &Path, content: &[u8]) -> Result<()> {
    let written = match fs::metadata(path) {
        Ok(old) if old.is_dir() => Err(ErrorKind::IsADirectory.into()),
        // A pipe or a device must be written to, not replaced.
        Ok(old) if !old.is_file() => fs::write(path, content),
        Ok(_) => fs::canonicalize(path).and_then(|target| replace(&target, content)),
        Err(_) => replace(path, content),
    };
    written.map_err(|cause| write_error(path, &cause))
}

/// Refuses a path that the user named for output, if it holds anything but that `kind` of file.
/// `is_own` is shown the start of the file, and all of one that evoply could read as text.
pub fn refuse_foreign(path: &Path, kind: &str, is_own: impl FnOnce(&[u8]) -> bool) -> Result<()> {
    const MOST_SHOWN: u64 = 64 << 20;
    let mut start = Vec::new();
    if path.is_file() {
        let read = |file: fs::File| file.take(MOST_SHOWN).read_to_end(&mut start);
        fs::File::open(path).and_then(read).map_err(|cause| read_error(cause).in_file(path))?;
    }
    if start.trim_ascii().is_empty() || is_own(&start) {
        return Ok(());
    }
    let why = format!(
        "this file is not {kind} and would be lost; give --out another name, or remove it first"
    );
    Err(Error::input(why).in_file(path))
}

/// The error for a failed write.
pub fn write_error(path: &Path, cause: &io::Error) -> Error {
    match cause.kind() {
        ErrorKind::NotFound => Error::input("cannot write: its folder does not exist"),
        ErrorKind::IsADirectory => Error::input("cannot write: this is a folder; name a file"),
        _ => Error::failed(format!("cannot write: {cause}; {}", os::WRITE_REMEDY)),
    }
    .in_file(path)
}

fn replace(path: &Path, content: &[u8]) -> io::Result<()> {
    let folder = path.parent().filter(|p| !p.as_os_str().is_empty()).unwrap_or(Path::new("."));
    let mut draft = draft_in(folder)?;
    draft.write_all(content)?;
    if let Ok(old) = fs::metadata(path) {
        // Some file systems have no permissions to keep.
        let _ = draft.as_file().set_permissions(old.permissions());
    }
    os::sync(draft.as_file())?;
    os::persist(draft.into_temp_path(), path)?;
    os::sync_folder(folder)
}

/// A file that vanishes unless it is given a name.
pub fn draft_in(folder: &Path) -> io::Result<tempfile::NamedTempFile> {
    // Not `tempfile_in`, whose files only their owner may read.
    tempfile::Builder::new().prefix(DRAFT).make_in(folder, |path| fs::File::create_new(path))
}

/// Clears away the drafts that a crash left in a folder.
pub fn remove_drafts(folder: &Path) {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    for draft in entries.filter(|entry| entry.file_name().to_string_lossy().starts_with(DRAFT)) {
        let _ = fs::remove_file(draft.path());
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn drafts_are_cleared_away_and_files_have_ordinary_permissions() {
        let folder = tempfile::tempdir().unwrap();
        let (path, plain) = (folder.path().join("a"), folder.path().join("b"));

        fs::write(folder.path().join(format!("{DRAFT}1")), "half of something").unwrap();
        remove_drafts(folder.path());
        write_atomically(&path, b"new").unwrap();
        assert_eq!(fs::read(&path).unwrap(), b"new");
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
        fs::write(&plain, "").unwrap();
        assert_eq!(path.metadata().unwrap().permissions(), plain.metadata().unwrap().permissions());
    }

    #[test]
    fn rival_writers_never_mix_their_content() {
        let folder = tempfile::tempdir().unwrap();
        let path = &folder.path().join("a");
        std::thread::scope(|scope| {
            for length in 1..4u8 {
                scope.spawn(move || {
                    for _ in 0..10 {
                        write_atomically(path, &vec![length; length.into()]).unwrap();
                        let seen = fs::read(path).unwrap();
                        assert_eq!(seen, vec![seen[0]; seen[0].into()]);
                    }
                });
            }
        });
    }
}
