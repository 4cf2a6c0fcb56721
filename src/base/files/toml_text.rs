//! TOML as people type it, with errors that name the line, the key and the likely slip.

use std::path::Path;

use serde::de::{DeserializeOwned, Error as _};
use serde_json::Value;
use toml::de::{DeTable, DeValue};

use super::json::json_line;
use super::tree::{Mismatch, Tree};
use super::{check_format, excerpt, fold_key, line_at, read_text, refuse_crowded};
use crate::base::error::{Error, Result, refuse};

const MAX_TOML_BYTES: usize = 8 << 20;
const MAX_NESTING: usize = 16;

/// Reads a TOML file. Errors name the file.
pub fn read_toml<T: DeserializeOwned>(path: &Path) -> Result<T> {
    parse_toml(&read_text(path)?).map_err(|error| error.in_file(path))
}

/// Parses TOML whose keys are evoply's own, in any of the spellings that docs/formats.md promises.
/// A newer `format` is refused before its keys can be mistaken for typing errors.
pub fn parse_toml<T: DeserializeOwned>(text: &str) -> Result<T> {
    from_tree(values(text, true)?, text)
}

/// Parses TOML whose keys are the user's own names, and so keep their spelling.
pub fn parse_toml_as_written<T: DeserializeOwned>(text: &str) -> Result<T> {
    from_tree(values(text, false)?, text)
}

/// Reads a `T` from parsed values. `text` is the TOML or JSON that they came from, which gives an
/// error its line; it may be empty.
pub fn from_tree<T: DeserializeOwned>(tree: Value, text: &str) -> Result<T> {
    T::deserialize(Tree(&tree)).map_err(|mismatch| placed(text, &mismatch))
}

fn placed(text: &str, mismatch: &Mismatch) -> Error {
    let path = Vec::from_iter(mismatch.path.iter().map(String::as_str));
    let mut keys = path[..path.len().saturating_sub(mismatch.is_unknown_key.into())].to_vec();
    keys.retain(|step| step.parse::<usize>().is_err());
    let error = match keys[..] {
        [] => Error::input(mismatch),
        _ => Error::input(mismatch).at(format!("in `{}`", excerpt(&keys.join(".")))),
    };
    at_key(text, &path, error)
}

fn values(text: &str, folds_keys: bool) -> Result<Value> {
    converted(&document(text)?, folds_keys, 0).map_err(|mismatch| placed(text, &mismatch))
}

/// A TOML value as a JSON one, in which `1e5` is a whole number.
fn converted(value: &DeValue, folds_keys: bool, depth: usize) -> Result<Value, Mismatch> {
    let unusable = || Mismatch::custom("this is not a finite number of a usable size");
    let child = |step: String, value, folds_keys| {
        converted(value, folds_keys, depth + 1).map_err(|error| error.within(step))
    };
    match value {
        _ if depth > MAX_NESTING => {
            Err(Mismatch::custom(format!("nested deeper than the limit of {MAX_NESTING}")))
        }
        DeValue::String(text) => Ok(Value::from(&**text)),
        DeValue::Boolean(truth) => Ok(Value::from(*truth)),
        DeValue::Datetime(_) => Err(Mismatch::custom("a date or time needs quotes here")),
        DeValue::Integer(number) => {
            let whole = i128::from_str_radix(number.as_str(), number.radix()).ok();
            whole.and_then(serde_json::Number::from_i128).map(Value::from).ok_or_else(unusable)
        }
        DeValue::Float(number) => {
            let real = number.as_str().parse().ok().filter(|real: &f64| real.is_finite());
            let real = real.ok_or_else(unusable)?;
            // `4.000` stays real, so that a count refuses it: the point may group thousands.
            let is_whole = real.fract() == 0.0 && !number.as_str().ends_with(".000");
            Ok(if is_whole && real.abs() < 1e15 { (real as i64).into() } else { real.into() })
        }
        DeValue::Array(items) => (items.iter().enumerate())
            .map(|(index, item)| child(index.to_string(), item.get_ref(), folds_keys))
            .collect(),
        DeValue::Table(table) => {
            let mut map = serde_json::Map::new();
            for (written, value) in table {
                let written = written.get_ref().to_string();
                let key = if folds_keys { fold_key(&written) } else { written.clone() };
                if map.contains_key(&key) {
                    let why = format!("the key `{}` is given twice; remove one", excerpt(&key));
                    return Err(Mismatch::custom(why).within(written));
                }
                // An engine's options keep the engine's spelling.
                let folds_keys = folds_keys && !key.ends_with("options");
                map.insert(key, child(written, value.get_ref(), folds_keys)?);
            }
            Ok(map.into())
        }
    }
}

/// The line of the key that `path` leads to, for faults found after parsing.
/// An item of a list is named by its index, as in `["parameter", "2", "min"]`.
pub fn toml_line(text: &str, path: &[&str]) -> Option<usize> {
    let document = document(text).ok()?;
    let (mut value, mut offset) = (&document, None);
    for step in path {
        let child = match value {
            DeValue::Array(items) => step.parse().ok().and_then(|index: usize| items.get(index)),
            _ => value.get(*step).or_else(|| entry(value, step)),
        };
        let Some(child) = child else { break };
        (value, offset) = (child.get_ref(), Some(child.span().start));
    }
    offset.map(|offset| line_at(text, offset))
}

/// Adds the line of a dotted key, or of the nearest table that holds it.
pub fn at_toml_key(text: &str, key: &str, error: Error) -> Error {
    at_key(text, &Vec::from_iter(key.split('.')), error)
}

/// Adds the line of the key that `path` leads to in a TOML or JSON text.
pub fn at_key(text: &str, path: &[&str], error: Error) -> Error {
    let line_of = if text.trim_start().starts_with('{') { json_line } else { toml_line };
    match line_of(text, path) {
        Some(line) => error.at(format!("line {line}")),
        None => error,
    }
}

fn entry<'a>(table: &'a DeValue<'a>, key: &str) -> Option<&'a toml::Spanned<DeValue<'a>>> {
    let mut entries = table.as_table()?.iter();
    entries.find(|(own, _)| fold_key(own.get_ref()) == fold_key(key)).map(|(_, value)| value)
}

fn document(text: &str) -> Result<DeValue<'_>> {
    if text.len() > MAX_TOML_BYTES {
        refuse!("larger than the limit of {} MB for a TOML file", MAX_TOML_BYTES >> 20);
    }
    refuse_crowded(text, b",[{.")?;
    let table = DeTable::parse(text).map_err(|error| syntax_error(text, &error))?;
    let document = DeValue::Table(table.into_inner());
    let format = entry(&document, "format").and_then(|value| value.get_ref().as_integer());
    if let Some(format) = format.and_then(|number| number.as_str().parse().ok()) {
        check_format(format)?;
    }
    Ok(document)
}

fn syntax_error(text: &str, error: &toml::de::Error) -> Error {
    let Some(span) = error.span() else { return Error::input(error.message()) };
    let number = line_at(text, span.start);
    let line = text.lines().nth(number - 1).unwrap_or_default().trim_matches([' ', '\t']);
    let cause = likely_slip(line).unwrap_or(error.message());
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
            ("games = 1\nGames = 2", "line 2: in `Games`: the key `games` is given twice"),
            ("games = 1\ngames = 2", "line 2: `games = 2`: duplicate key"),
            ("protocol = 1", "line 1: in `protocol`: expected text in quotes, found 1"),
            ("protocol = 'ucl'", "did you mean `uci`"),
            ("protocol = “uci”", "line 1: `protocol = “uci”`: these are typographic"),
            ("mutation_rate = 0,5", "decimal comma"),
            ("mutation_rate = nan", "not a finite number"),
            ("depth = [1，2]", "full-width"),
            ("depth = [1, 2, 3]", "line 1: in `depth`: expected a list of 2, found a list of 3"),
            ("child = [[7, 0.5]]", "line 1: in `child`: expected a table, found a list"),
            ("options = []", "expected a table, found a list"),
            ("games: 3", "key = value"),
            ("novelty = 1\nformat = 3", "format 3 is newer"),
            (&format!("a = {}{}", "[".repeat(20), "]".repeat(20)), "limit of 16"),
            (&format!("a = {}", "[".repeat(50_000)), "line 1: `a = [[["),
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
