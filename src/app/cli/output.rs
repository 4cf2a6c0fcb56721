//! Results go to stdout, as text or JSON; everything else goes to stderr.

use std::fmt::Display;
use std::io::{ErrorKind, Write};

use serde::Serialize;

use crate::base::error::{Error, Result};
pub use crate::base::progress::{note, warn};

/// How results are printed.
#[derive(Clone, Copy)]
pub struct Output {
    pub json: bool,
}

impl Output {
    /// Prints `value` under `--json`, and otherwise `text`; either with one final newline.
    pub fn result(self, value: &impl Serialize, text: impl Display) -> Result<()> {
        let json = self.json.then(|| serde_json::to_string_pretty(value));
        let text = json.unwrap_or_else(|| Ok(text.to_string())).map_err(Error::failed)?;
        print(&format!("{}\n", text.trim_end()))
    }
}

/// Writes to stdout. A reader that has gone away, such as `head`, is no error.
pub fn print(text: &(impl AsRef<[u8]> + ?Sized)) -> Result<()> {
    let mut stdout = std::io::stdout().lock();
    match stdout.write_all(text.as_ref()).and_then(|()| stdout.flush()) {
        Err(cause) if cause.kind() != ErrorKind::BrokenPipe => {
            Err(Error::failed(format!("cannot write to stdout: {cause}")))
        }
        _ => Ok(()),
    }
}
