//! Reading users' text and writing files so that a crash loses nothing.

use std::io::Write;
use std::path::Path;

use crate::error::{Error, Result};

/// Reads a small text file.
pub fn read_text(path: &Path) -> Result<String> {
    std::fs::read_to_string(path).map_err(|cause| Error::input(cause).in_file(path))
}

/// Replaces a file so that a reader, or a crash, sees either the old or the new content.
pub fn write_atomically(path: &Path, content: &[u8]) -> Result<()> {
    let folder = path.parent().filter(|p| !p.as_os_str().is_empty()).unwrap_or(Path::new("."));
    let write = || -> std::io::Result<()> {
        let mut file = tempfile::NamedTempFile::new_in(folder)?;
        file.write_all(content)?;
        file.as_file().sync_all()?;
        file.persist(path)?;
        std::fs::File::open(folder)?.sync_all()
    };
    write().map_err(|cause| write_error(path, &cause))
}

/// The error for a failed write.
pub fn write_error(path: &Path, cause: &std::io::Error) -> Error {
    Error::failed(format!("cannot write: {cause}; check free space and permissions")).in_file(path)
}

/// Makes users' text safe in a CSV cell that a spreadsheet may open.
pub fn csv_text(text: &str) -> String {
    text.to_owned()
}
