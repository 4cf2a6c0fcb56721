//! Writing files so that a crash loses nothing.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::os::unix::fs::{MetadataExt, OpenOptionsExt};
use std::path::Path;

use crate::base::error::{Error, Result};

/// Replaces a file so that a reader, or a crash, sees either the old or the new content.
pub fn write_atomically(path: &Path, content: &[u8]) -> Result<()> {
    let written = match fs::metadata(path) {
        // A pipe or a device must be written to, not replaced.
        Ok(old) if !old.is_file() => fs::write(path, content),
        Ok(_) => fs::canonicalize(path).and_then(|target| replace(&target, content)),
        Err(_) => replace(path, content),
    };
    written.map_err(|cause| write_error(path, &cause))
}

/// The error for a failed write.
pub fn write_error(path: &Path, cause: &io::Error) -> Error {
    match cause.kind() {
        ErrorKind::NotFound => Error::input("cannot write: its folder does not exist"),
        ErrorKind::IsADirectory => Error::input("cannot write: this is a folder; name a file"),
        _ => Error::failed(format!("cannot write: {cause}; check free space and permissions")),
    }
    .in_file(path)
}

fn replace(path: &Path, content: &[u8]) -> io::Result<()> {
    let folder = path.parent().filter(|p| !p.as_os_str().is_empty()).unwrap_or(Path::new("."));
    // The name is fixed, so that the next write takes over whatever a crash left behind.
    let draft = folder.join(format!(".{}.tmp", path.file_name().unwrap_or_default().display()));
    let mut file = lock_draft(&draft)?;
    let mut write = || {
        file.set_len(0)?;
        file.write_all(content)?;
        if let Ok(old) = fs::metadata(path) {
            // Some file systems have no permissions to keep.
            let _ = file.set_permissions(old.permissions());
        }
        file.sync_all()?;
        fs::rename(&draft, path)
    };
    write().inspect_err(|_| drop(fs::remove_file(&draft)))?;
    File::open(folder)?.sync_all()
}

/// Opens the draft for this writer alone: a run and `evoply report` may write the same file.
fn lock_draft(draft: &Path) -> io::Result<File> {
    loop {
        let mut options = File::options();
        let file = options.write(true).create(true).custom_flags(libc::O_NOFOLLOW).open(draft)?;
        // Without locks, as on some network file systems, a lone writer is still safe.
        if file.lock().is_err() {
            return Ok(file);
        }
        // The writer before this one may have renamed the file meanwhile.
        let locked = file.metadata()?.ino();
        if fs::metadata(draft).is_ok_and(|current| current.ino() == locked) {
            return Ok(file);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_write_clears_up_after_a_crash_and_has_ordinary_permissions() {
        let folder = tempfile::tempdir().unwrap();
        let (path, plain) = (folder.path().join("a"), folder.path().join("b"));
        fs::write(folder.path().join(".a.tmp"), "half of something long").unwrap();
        write_atomically(&path, b"new").unwrap();
        assert_eq!(fs::read(&path).unwrap(), b"new");
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
        fs::write(&plain, "").unwrap();
        assert_eq!(path.metadata().unwrap().mode(), plain.metadata().unwrap().mode());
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
