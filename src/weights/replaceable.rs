//! Telling an earlier export, which a new one may replace, from any other file.

use std::collections::BTreeSet;

use super::WeightFile;
use super::export::{CSV_HEADER, SIGNATURE};

/// Whether a file is in one of the formats of an export.
pub fn is_export(file: &[u8]) -> bool {
    let text = String::from_utf8_lossy(file);
    let text = text.trim_start_matches('\u{feff}').trim();
    let first = text.lines().next().unwrap_or_default();
    // Any table with names and numbers would read as weights, a run's insights.csv too.
    let has_weights =
        first.starts_with(['{', '[']) || first.starts_with("format =") || first == CSV_HEADER;
    let line_forms: [fn(&str) -> bool; 3] = [
        |line| line.starts_with("setoption "),
        |line| matches!(Vec::from_iter(line.split(", "))[..], [_, "int" | "float", _, _, _, _, _]),
        |line| {
            line.split_once(' ').is_some_and(|(value, name)| {
                value.parse::<f64>().is_ok_and(|number| number.to_string() == value)
                    && name.contains(char::is_alphabetic)
            })
        },
    ];
    first.contains(SIGNATURE)
        || has_weights && WeightFile::from_text(text).is_ok()
        || line_forms.into_iter().any(|form| text.lines().all(form))
}

/// Whether most of a file's lines are also in a filled template, apart from their numbers and
/// layout. That holds for an earlier filling, and for the source that the template was made from.
pub fn is_filled_alike(file: &[u8], filled: &[u8]) -> bool {
    let lines = |text: &[u8]| {
        let is_letter = |byte: &u8| byte.is_ascii_alphabetic() || !byte.is_ascii();
        let letters = |line: &[u8]| Vec::from_iter(line.iter().copied().filter(is_letter));
        let all = text.split(|byte| b"\r\n".contains(byte)).map(letters);
        BTreeSet::from_iter(all.filter(|line| !line.is_empty()))
    };
    let (old, new) = (lines(file), lines(filled));
    old == new || 2 * old.intersection(&new).count() > old.len()
}
