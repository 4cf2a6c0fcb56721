//! A file that grows by pieces, and is cut back only where it is known to hold them.
//!
//! A list of checksums has a line for each piece, with the piece's end and its SHA-256. The line is
//! written first, so the list accounts for all that a killed process leaves in the file.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::{Path, PathBuf};

use super::write::write_error;
use crate::base::digest::{sha256, sha256_of_stream};
use crate::base::error::{Error, Result};
use crate::base::os;
use crate::base::progress::warn;

pub struct CheckedFile {
    path: PathBuf,
    file: File,
    /// A file that will never be resumed needs none.
    checksums: Option<File>,
    pub length: u64,
}

impl CheckedFile {
    /// Opens a file to add to, making it if need be.
    pub fn open(path: &Path) -> Result<Self> {
        let file = appending(path).map_err(|cause| write_error(path, &cause))?;
        let length = file.metadata().map_or(0, |found| found.len());
        Ok(Self { path: path.into(), file, checksums: None, length })
    }

    /// Goes on after the first `keep` bytes, and refuses if they are not those that were written.
    /// If anything after them is not, the whole file is copied before it is cut.
    pub fn resume(path: &Path, checksums: &Path, mut keep: u64) -> Result<Self> {
        let mut this = Self::open(path)?;
        if this.length == 0 && std::mem::take(&mut keep) > 0 {
            warn(format!(
                "{} is gone or empty; it will hold only the games from here on",
                path.display()
            ));
        }
        let failed = |cause| write_error(path, &cause);
        let (sound, listed) = this.check(checksums, keep).map_err(failed)?;
        let is_another_file = sound == 0 && this.length > 0 && checksums.exists();
        if sound < keep || is_another_file {
            let why = "was edited or replaced since evoply wrote it; restore a copy, or move it away to have the later games in a new file";
            return Err(Error::input(why).in_file(path));
        }
        if sound < this.length {
            let copy = keep_edited_copy(path).map_err(failed)?;
            let (path, copy) = (path.display(), copy.display());
            warn(format!(
                "the end of {path} is cut off, since no checksum vouches for it; the whole file is kept as {copy}"
            ));
        }
        if keep < this.length {
            cut(path, keep).map_err(failed)?;
        }
        let list = cut(checksums, listed).and_then(|()| appending(checksums));
        (this.checksums, this.length) =
            (Some(list.map_err(|cause| write_error(checksums, &cause))?), keep);
        Ok(this)
    }

    /// The length up to which the file is as listed, and that of the lines on its first `keep` bytes.
    fn check(&self, checksums: &Path, keep: u64) -> io::Result<(u64, u64)> {
        if self.length == 0 || !checksums.exists() {
            return Ok((0, 0));
        }
        let (mut content, mut sound, mut listed) = (BufReader::new(File::open(&self.path)?), 0, 0);
        for line in BufReader::new(File::open(checksums)?).split(b'\n') {
            let line = String::from_utf8_lossy(&line?).into_owned();
            let (end, digest) = line.trim_end().split_once(' ').unwrap_or_default();
            let size = end.parse().unwrap_or(0u64).saturating_sub(sound);
            if sha256_of_stream(content.by_ref().take(size))? != digest {
                break;
            }
            sound += size;
            listed += if sound <= keep { line.len() as u64 + 1 } else { 0 };
        }
        Ok((sound, listed))
    }

    pub fn append(&mut self, piece: &str) -> Result<()> {
        self.length += piece.len() as u64;
        let line = format!("{} {}\n", self.length, sha256(piece));
        let listed = self.checksums.iter_mut().try_for_each(|list| list.write_all(line.as_bytes()));
        let written = listed.and_then(|()| self.file.write_all(piece.as_bytes()));
        written.map_err(|cause| write_error(&self.path, &cause))
    }

    pub fn sync(&self) -> Result<()> {
        let mut files = self.checksums.iter().chain([&self.file]);
        files.try_for_each(os::sync).map_err(|cause| write_error(&self.path, &cause))
    }
}

/// Copies a file that holds something of the user's to a new name beside it, before it is cut.
pub fn keep_edited_copy(path: &Path) -> io::Result<PathBuf> {
    let extension = path.extension().unwrap_or_default().display();
    let mut names = (1..).map(|number| path.with_extension(format!("edited-{number}.{extension}")));
    let copy = names.find(|name| !name.exists()).unwrap_or_default();
    std::fs::copy(path, &copy).map(|_| copy)
}

fn appending(path: &Path) -> io::Result<File> {
    File::options().create(true).append(true).open(path)
}

/// Windows cuts no file that is open for appending.
fn cut(path: &Path, length: u64) -> io::Result<()> {
    File::options().create(true).write(true).truncate(false).open(path)?.set_len(length)
}
