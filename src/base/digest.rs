//! Checksums.

use std::io::Read;
use std::path::PathBuf;

use sha2::{Digest, Sha256};

use super::error::{Error, Result};

/// The SHA-256 of some bytes, in hexadecimal.
pub fn sha256(bytes: impl AsRef<[u8]>) -> String {
    hexadecimal(Sha256::new_with_prefix(bytes))
}

/// The SHA-256 of all that is left to read in a stream.
pub fn sha256_of_stream(mut stream: impl Read) -> std::io::Result<String> {
    let mut hasher = Sha256::new();
    hash_stream(&mut stream, &mut hasher).map(|()| hexadecimal(hasher))
}

/// The SHA-256 of several files. Each one's length goes in too, so that their borders count.
pub fn sha256_of_files(paths: &[PathBuf]) -> Result<String> {
    let mut hasher = Sha256::new();
    for path in paths {
        let hashed = std::fs::File::open(path).and_then(|mut file| {
            hasher.update(file.metadata()?.len().to_le_bytes());
            hash_stream(&mut file, &mut hasher)
        });
        hashed.map_err(|cause| Error::input(cause).in_file(path))?;
    }
    Ok(hexadecimal(hasher))
}

fn hexadecimal(hasher: Sha256) -> String {
    hasher.finalize().iter().map(|byte| format!("{byte:02x}")).collect()
}

fn hash_stream(stream: &mut dyn Read, hasher: &mut Sha256) -> std::io::Result<()> {
    let mut block = [0; 1 << 13];
    loop {
        match stream.read(&mut block)? {
            0 => return Ok(()),
            length => hasher.update(&block[..length]),
        }
    }
}
