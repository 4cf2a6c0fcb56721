//! Checksums.

use std::io::Read;
use std::path::{Path, PathBuf};

use sha2::{Digest, Sha256};

use super::error::{Error, Result};

/// The SHA-256 of some bytes, in hexadecimal.
pub fn sha256(bytes: impl AsRef<[u8]>) -> String {
    hexadecimal(Sha256::new_with_prefix(bytes))
}

/// The same of all that is left to read.
pub fn sha256_of_stream(stream: impl Read) -> std::io::Result<String> {
    let mut hasher = Sha256::new();
    hash_stream(stream, &mut hasher).map(|()| hexadecimal(hasher))
}

/// The same of some files, each after its length.
pub fn sha256_of_files(paths: &[PathBuf]) -> Result<String> {
    let mut hasher = Sha256::new();
    for path in paths {
        hash_file(path, &mut hasher).map_err(|cause| Error::input(cause).in_file(path))?;
    }
    Ok(hexadecimal(hasher))
}

fn hexadecimal(hasher: Sha256) -> String {
    hasher.finalize().iter().map(|byte| format!("{byte:02x}")).collect()
}

fn hash_file(path: &Path, hasher: &mut Sha256) -> std::io::Result<()> {
    let file = std::fs::File::open(path)?;
    hasher.update(file.metadata()?.len().to_le_bytes());
    hash_stream(file, hasher)
}

fn hash_stream(mut stream: impl Read, hasher: &mut Sha256) -> std::io::Result<()> {
    let mut block = [0; 1 << 13];
    loop {
        match stream.read(&mut block)? {
            0 => return Ok(()),
            length => hasher.update(&block[..length]),
        }
    }
}
