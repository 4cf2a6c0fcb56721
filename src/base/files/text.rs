//! Opening users' files, and reading them whole within a limit.

use std::fs::File;
use std::io::{self, ErrorKind, Read};
use std::path::Path;

use super::encoding::decode_text;
use crate::base::error::{Error, Result, refuse};

/// The largest text file that is read whole.
const MAX_TEXT_BYTES: u64 = 64 << 20;

/// Opens a user's file for reading.
pub fn open(path: &Path) -> Result<File> {
    if path.is_dir() {
        refuse!("{}: this is a folder; name a file", path.display());
    }
    File::open(path).map_err(|cause| match cause.kind() {
        ErrorKind::NotFound => Error::input("no such file; check the path").in_file(path),
        _ => read_error(cause).in_file(path),
    })
}

pub fn read_error(cause: io::Error) -> Error {
    Error::input(format!("cannot read: {cause}"))
}

/// Reads a whole file of at most `limit` bytes.
pub fn read_bytes(path: &Path, limit: u64) -> Result<Vec<u8>> {
    let file = open(path)?;
    let stated = file.metadata().map_or(0, |metadata| metadata.len());
    let mut bytes = Vec::new();
    if stated <= limit {
        // A pipe or a device states no size.
        let read = file.take(limit.saturating_add(1)).read_to_end(&mut bytes);
        read.map_err(|cause| read_error(cause).in_file(path))?;
    }
    if stated.max(bytes.len() as u64) > limit {
        let megabytes = limit.div_ceil(1 << 20);
        refuse!("{}: larger than the limit of {megabytes} MB for such a file", path.display());
    }
    Ok(bytes)
}

/// Reads a text file whole. Errors name the file.
pub fn read_text(path: &Path) -> Result<String> {
    decode_text(&read_bytes(path, MAX_TEXT_BYTES)?, None).map_err(|error| error.in_file(path))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_is_not_a_text_file_is_refused_with_the_cause() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("a");
        let message = |path: &Path| read_text(path).unwrap_err().to_string();
        assert!(message(folder.path()).contains("folder"));
        assert!(message(&path).contains("no such file"));
        std::fs::write(&path, b"\x7fELF\x02\x01\0\0\0\0").unwrap();
        assert!(message(&path).contains("binary"));
        std::fs::write(&path, b"PK\x03\x04").unwrap();
        assert!(message(&path).contains("save it as CSV"));
        File::create(&path).unwrap().set_len(MAX_TEXT_BYTES + 1).unwrap();
        assert!(message(&path).contains("64 MB"));
    }
}
