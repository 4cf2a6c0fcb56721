//! Reading users' text and writing files so that a crash loses nothing.

mod checked;
mod csv_file;
mod encoding;
#[cfg(test)]
pub mod fuzz;
mod json;
mod packed;
mod stored;
mod text;
mod toml_text;
mod tree;
mod write;

pub use checked::{CheckedFile, keep_edited_copy};
pub use csv_file::{CsvFile, CsvRow, csv_rows, csv_text, text_from_csv};
pub use encoding::{TextEncoding, decode_text, decode_verbatim, text_reader};
pub use json::parse_json;
pub use packed::{Packed, from_base64, to_base64};
pub use stored::{read_stored, write_json};
pub use text::{open, read_bytes, read_error, read_text};
pub use toml_text::{
    at_key, at_toml_key, from_tree, parse_toml, parse_toml_as_written, read_toml, toml_line,
};
pub use write::{draft_in, refuse_foreign, remove_drafts, write_atomically, write_error};

use std::collections::BTreeMap;

use crate::base::error::{Result, refuse};

/// The version that stored files carry. [`migrate`](super::migrate) reads those of earlier ones.
pub const FORMAT: u32 = 2;
/// Weights, networks and books are passed around, and have not changed. They keep this version, so that
/// every release reads them.
pub const PORTABLE_FORMAT: u32 = 1;

/// Refuses a stored file that this version cannot understand.
pub fn check_format(format: u64) -> Result<()> {
    if format > FORMAT.into() {
        refuse!("format {format} is newer than this evoply reads (format {FORMAT}); update evoply");
    }
    if format == 0 {
        refuse!("there is no format 0; this evoply reads format {FORMAT}");
    }
    Ok(())
}

/// The form in which keys are compared: in lower case, trimmed, and with `_` between words.
pub fn fold_key(key: &str) -> String {
    key.trim().to_lowercase().replace(|c: char| c == '-' || c.is_whitespace(), "_")
}

/// Finds a name in a list: as it is written, or else by [`fold_key`] if only one fits.
#[derive(Debug)]
pub struct Names(BTreeMap<String, Vec<(String, usize)>>);

impl Names {
    pub fn new<'a>(names: impl IntoIterator<Item = &'a String>) -> Self {
        let mut alike = BTreeMap::<_, Vec<_>>::new();
        for (index, name) in names.into_iter().enumerate() {
            alike.entry(fold_key(name)).or_default().push((name.clone(), index));
        }
        Self(alike)
    }

    pub fn find(&self, name: &str) -> Option<usize> {
        let alike = self.0.get(&fold_key(name))?;
        alike.iter().find(|(own, _)| alike.len() == 1 || own == name).map(|&(_, index)| index)
    }
}

/// Refuses text with too many values, which are counted by the `marks` that start one. A parsed
/// value takes hundreds of bytes, so the file's size alone does not limit the memory.
fn refuse_crowded(text: &str, marks: &[u8]) -> Result<()> {
    const MOST_VALUES: usize = 1_000_000;
    if text.bytes().filter(|byte| marks.contains(byte)).nth(MOST_VALUES).is_some() {
        refuse!("more than the limit of {MOST_VALUES} values in one file");
    }
    Ok(())
}

/// The start of some input, short and plain enough to quote in a message.
pub fn excerpt(text: &str) -> String {
    shortened(text, 60, '�')
}

/// At most `longest` characters, with `control` standing in for those that cannot be shown.
pub fn shortened(text: &str, longest: usize, control: char) -> String {
    let visible = text.chars().map(|c| if c.is_control() { control } else { c });
    visible.take(longest).chain(text.chars().nth(longest).map(|_| '…')).collect()
}

/// Refuses text that starts with what a chat or a web page puts around a file.
pub fn refuse_pasted_framing(text: &str) -> Result<()> {
    let first = text.trim_start().lines().next().unwrap_or_default();
    if ["```", "//", "/*"].iter().any(|mark| first.starts_with(mark)) {
        refuse!("`{}` is a Markdown fence or a comment; remove it", excerpt(first));
    }
    Ok(())
}

/// The line, counted from 1, that holds a byte.
pub fn line_at(text: &str, offset: usize) -> usize {
    1 + text.bytes().take(offset).filter(|&byte| byte == b'\n').count()
}
