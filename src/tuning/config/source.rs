//! Placing a message at its key in the config.

use std::fmt::Display;
use std::path::{Path, PathBuf};

use crate::base::error::{Error, Result};
use crate::base::files;

/// Where a config came from, for its paths and for messages.
#[derive(Clone, Default)]
pub struct Source {
    pub path: PathBuf,
    pub text: String,
}

impl Source {
    /// The absolute folder that paths are relative to.
    pub fn folder(&self) -> PathBuf {
        let path = std::path::absolute(&self.path).unwrap_or_default();
        path.parent().map(Path::to_owned).unwrap_or_default()
    }

    /// Adds the file, and the line of a dotted key or of the nearest table that holds it.
    pub fn place(&self, key: &str, error: Error) -> Error {
        files::at_toml_key(&self.text, key, error).in_file(&self.path)
    }

    pub fn refuse<T>(&self, key: &str, message: impl Display) -> Result<T> {
        Err(self.place(key, Error::input(message)))
    }
}
