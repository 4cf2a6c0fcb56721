//! TOML as people type it, with errors that name the line, the key and the likely slip.

use std::path::Path;

use serde::de::DeserializeOwned;
use toml::de::{DeTable, DeValue};

use super::toml_value::{Fault, Value};
use super::{check_format, excerpt, fold_key, line_at, read_text};
use crate::base::error::{Error, Result, refuse};

const MAX_TOML_BYTES: usize = 8 << 20;
const MAX_NESTING: usize = 16;

/// Reads a TOML file. Errors name the file.
pub fn read_toml<T: DeserializeOwned>(path: &Path) -> Result<T> {
    parse_toml(&read_text(path)?).map_err(|error| error.in_file(path))
}

/// Parses TOML. Struct keys and enum names may be in any letter case; map keys stay as written.
/// A newer `format` is refused before its keys can be mistaken for typing errors.
pub fn parse_toml<T: DeserializeOwned>(text: &str) -> Result<T> {
    T::deserialize(Value(&document(text)?)).map_err(|fault| placed(text, fault))
}

/// The line of the key that `path` leads to, for faults found after parsing.
/// An item of a list is named by its index, as in `["parameter", "2", "min"]`.
pub fn toml_line(text: &str, path: &[&str]) -> Option<usize> {
    let document = document(text).ok()?;
    let (mut value, mut offset) = (&document, None);
    for step in path {
        let child = match value {
            DeValue::Array(items) => items.get(step.parse::<usize>().ok()?),
            _ => value.get(*step).or_else(|| entry(value, step)),
        };
        let Some(child) = child else { break };
        (value, offset) = (child.get_ref(), Some(child.span().start));
    }
    offset.map(|offset| line_at(text, offset))
}

fn entry<'a>(table: &'a DeValue<'a>, key: &str) -> Option<&'a toml::Spanned<DeValue<'a>>> {
    let mut entries = table.as_table()?.iter();
    entries.find(|(own, _)| fold_key(own.get_ref()) == fold_key(key)).map(|(_, value)| value)
}

fn document(text: &str) -> Result<DeValue<'_>> {
    if text.len() > MAX_TOML_BYTES {
        refuse!("larger than the limit of {} MB for a TOML file", MAX_TOML_BYTES >> 20);
    }
    let table = DeTable::parse(text).map_err(|error| syntax_error(text, &error))?;
    let document = DeValue::Table(table.into_inner());
    if nesting(&document) > MAX_NESTING {
        refuse!("lists and tables are nested deeper than the limit of {MAX_NESTING}");
    }
    let format = entry(&document, "format").and_then(|value| value.get_ref().as_integer());
    if let Some(format) = format.and_then(|number| number.as_str().parse().ok()) {
        check_format(format)?;
    }
    Ok(document)
}

/// The parser has its own, higher limit, which bounds this recursion.
fn nesting(value: &DeValue) -> usize {
    let deepest = match value {
        DeValue::Array(items) => items.iter().map(|item| nesting(item.get_ref())).max(),
        DeValue::Table(table) => table.values().map(|item| nesting(item.get_ref())).max(),
        _ => None,
    };
    deepest.map_or(0, |depth| depth + 1)
}

fn placed(text: &str, Fault { cause, mut keys, offset }: Fault) -> Error {
    let mut error = Error::input(cause);
    if !keys.is_empty() {
        keys.reverse();
        error = error.at(format!("in `{}`", keys.join(".")));
    }
    match offset {
        Some(offset) => error.at(format!("line {}", line_at(text, offset))),
        None => error,
    }
}

fn syntax_error(text: &str, error: &toml::de::Error) -> Error {
    if error.message().contains("recurs") {
        return Error::input(format!("nested deeper than the limit of {MAX_NESTING}"));
    }
    let Some(span) = error.span() else { return Error::input(error.message()) };
    let number = line_at(text, span.start);
    let line = text.lines().nth(number - 1).unwrap_or_default().trim_matches([' ', '\t']);
    let cause = match error.message() {
        "duplicate key" => "this key is given twice; remove one",
        message => likely_slip(line).unwrap_or(message),
    };
    Error::input(format!("line {number}: `{}`: {cause}", excerpt(line)))
}

/// What word processors, input methods and other formats' habits do to a line of TOML.
fn likely_slip(line: &str) -> Option<&'static str> {
    let outside_quotes: String = line.split('"').step_by(2).collect::<Vec<_>>().join("\"");
    let code = outside_quotes.split('#').next().unwrap_or_default();
    let (key, value) = code.split_once('=').unwrap_or((code, ""));
    let value = value.trim();
    let is_comma_number = |w: &[u8]| w[0].is_ascii_digit() && w[1] == b',' && w[2].is_ascii_digit();
    Some(if code.contains(['“', '”', '„', '‘', '’']) {
        "these are typographic (smart) quotes; type straight ones, as in \"text\""
    } else if code.contains(|c| matches!(c, '！'..='～' | '【' | '】' | '。')) {
        "this has full-width characters; type punctuation and digits in ASCII"
    } else if code.contains(|c: char| c.is_whitespace() && !c.is_ascii()) {
        "this has a no-break or full-width space; type an ordinary one"
    } else if value.contains(['−', '–']) {
        "this has a typographic minus sign; type -"
    } else if !value.starts_with('[') && value.as_bytes().windows(3).any(is_comma_number) {
        "a number cannot hold a decimal comma or a thousands separator; write 0.5 or 10000"
    } else if ["true", "false"]
        .iter()
        .any(|word| value.eq_ignore_ascii_case(word) && value != *word)
    {
        "write true and false in lower case"
    } else if line.contains('\\') && value.contains('"') {
        "a backslash starts an escape in double quotes; use / or 'single quotes'"
    } else if !code.contains('=') && !code.starts_with('[') {
        "expected `key = value`; a comment starts with #"
    } else if !value.is_empty() && key.trim().contains(|c: char| c == ' ' || !c.is_ascii()) {
        "a key with spaces or non-ASCII letters needs quotes"
    } else {
        return None;
    })
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use super::*;
    use crate::base::files::fuzz::text_mutations;

    #[derive(Debug, Default, PartialEq, serde::Deserialize)]
    #[serde(default, deny_unknown_fields)]
    struct Sample {
        games: u32,
        mutation_rate: f64,
        protocol: Option<Protocol>,
        options: BTreeMap<String, bool>,
        depth: [u8; 2],
        child: Vec<Sample>,
    }

    #[derive(Debug, PartialEq, serde::Deserialize)]
    #[serde(rename_all = "lowercase")]
    enum Protocol {
        Uci,
    }

    const LOOSE: &str = "GAMES = 1e3\nMutation-Rate = 1\nprotocol = 'UCI'\n\
                         [Options]\nOwnBook = true\nGames = false\n[[Child]]\nDepth = [1, 2]\n";

    #[test]
    fn our_keys_ignore_case_and_the_users_names_keep_it() {
        let expected = Sample {
            games: 1000,
            mutation_rate: 1.0,
            protocol: Some(Protocol::Uci),
            options: [("OwnBook".into(), true), ("Games".into(), false)].into(),
            depth: [0, 0],
            child: vec![Sample { depth: [1, 2], ..Sample::default() }],
        };
        assert_eq!(parse_toml(LOOSE), Ok(expected));
        assert_eq!(toml_line(LOOSE, &["child", "0", "depth"]), Some(8));
    }

    #[test]
    fn errors_name_the_place_and_the_slip() {
        for (text, message) in [
            (
                "[[child]]\n\ngmaes = 1",
                "line 3: in `child`: unknown key `gmaes`; did you mean `games`",
            ),
            ("\ngames = -1", "line 2: in `games`: expected a whole number from 0"),
            ("games = 4.000", "expected a whole number"),
            ("games = 1\nGames = 2", "`games` is given twice"),
            ("games = 1\ngames = 2", "line 2: `games = 2`: this key is given twice"),
            ("protocol = 'ucl'", "did you mean `uci`"),
            ("protocol = “uci”", "line 1: `protocol = “uci”`: these are typographic"),
            ("mutation_rate = 0,5", "decimal comma"),
            ("mutation_rate = nan", "not a finite number"),
            ("depth = [1，2]", "full-width"),
            ("depth = [1, 2, 3]", "1 too many"),
            ("games: 3", "key = value"),
            ("novelty = 1\nformat = 2", "format 2 is newer"),
            (&format!("a = {}{}", "[".repeat(20), "]".repeat(20)), "limit of 16"),
            (&format!("a = {}", "[".repeat(50_000)), "limit of 16"),
        ] {
            let error = parse_toml::<Sample>(text).unwrap_err().to_string();
            assert!(error.contains(message), "{error}");
        }
    }

    #[test]
    fn damaged_toml_never_panics() {
        let refused = text_mutations(LOOSE, 1000).filter(|t| parse_toml::<Sample>(t).is_err());
        assert!(refused.count() > 500);
    }
}
