//! TOML as people type it, with errors that name the line, the key and the likely slip.

use std::path::Path;

use serde::de::DeserializeOwned;
use serde_json::Value;
use toml::de::{DeTable, DeValue};

use super::tree::Tree;
use super::{check_format, excerpt, fold_key, line_at, read_text, refuse_crowded};
use crate::base::error::{Error, Result, refuse, suggestion};

const MAX_TOML_BYTES: usize = 8 << 20;
const MAX_NESTING: usize = 16;

/// Reads a TOML file. Errors name the file.
pub fn read_toml<T: DeserializeOwned>(path: &Path) -> Result<T> {
    parse_toml(&read_text(path)?).map_err(|error| error.in_file(path))
}

/// Parses TOML whose keys are ours, in any of the spellings that docs/formats.md promises.
/// A newer `format` is refused before its keys can be mistaken for typing errors.
pub fn parse_toml<T: DeserializeOwned>(text: &str) -> Result<T> {
    from_tree(tree(text, &document(text)?, true)?, text)
}

/// The same for TOML whose keys are the user's names.
pub fn parse_toml_as_written<T: DeserializeOwned>(text: &str) -> Result<T> {
    from_tree(tree(text, &document(text)?, false)?, text)
}

/// Reads a `T` from values that `text`, if not empty, gives the lines of.
pub fn from_tree<T: DeserializeOwned>(tree: Value, text: &str) -> Result<T> {
    serde_path_to_error::deserialize(Tree(&tree)).map_err(|error| explained(text, &error))
}

/// The values, with keys folded if they are ours and `1e5` as a whole number.
fn tree(text: &str, value: &DeValue, is_ours: bool) -> Result<Value> {
    let unusable = || Error::input("this is not a finite number of a usable size");
    Ok(match value {
        DeValue::String(text) => Value::from(&**text),
        DeValue::Boolean(truth) => Value::from(*truth),
        DeValue::Datetime(_) => refuse!("a date or time cannot stand here; put it in quotes"),
        DeValue::Integer(number) => {
            let whole = i128::from_str_radix(number.as_str(), number.radix()).ok();
            whole.and_then(serde_json::Number::from_i128).ok_or_else(unusable)?.into()
        }
        DeValue::Float(number) => match number.as_str().parse::<f64>().map_err(Error::input)? {
            real if !real.is_finite() => return Err(unusable()),
            // `4.000` may mean thousands.
            real if real.fract() != 0.0
                || real.abs() >= 1e15
                || number.as_str().ends_with(".000") =>
            {
                real.into()
            }
            whole => (whole as i64).into(),
        },
        DeValue::Array(items) => {
            items.iter().map(|item| tree(text, item.get_ref(), is_ours)).collect::<Result<_>>()?
        }
        DeValue::Table(table) => {
            let mut map = serde_json::Map::new();
            for (written, value) in table {
                let name = written.get_ref();
                let placed = |error: Error| {
                    if error.to_string().starts_with("line ") {
                        return error;
                    }
                    let line = line_at(text, written.span().start);
                    error.at(format!("line {line}: in `{}`", excerpt(name)))
                };
                let key = if is_ours { fold_key(name) } else { name.to_string() };
                if map.contains_key(&key) {
                    let why = format!("the key `{}` is given twice; remove one", excerpt(&key));
                    return Err(placed(Error::Input(why)));
                }
                // An engine's options keep the engine's spelling.
                let is_ours = is_ours && !key.ends_with("options");
                let value = tree(text, value.get_ref(), is_ours).map_err(placed)?;
                map.insert(key, value);
            }
            map.into()
        }
    })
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
    match toml_line(text, &Vec::from_iter(key.split('.'))) {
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

/// Serde's message in a user's words.
fn explained(text: &str, error: &serde_path_to_error::Error<serde_json::Error>) -> Error {
    let message = error.inner().to_string();
    let (found, expected) = message.rsplit_once(", expected ").unwrap_or((&message, ""));
    let (kind, name) = found.split_once('`').map_or((found, ""), |(kind, rest)| {
        (kind, rest.rsplit_once('`').map_or(rest, |(name, _)| name))
    });
    let known = expected.split('`').skip(1).step_by(2);
    let (shown, remedy) = (excerpt(name), suggestion(name, known));
    let mut path: Vec<String> =
        error.path().iter().map(|step| step.to_string().trim_matches(['[', ']']).into()).collect();
    let cause = match kind {
        "unknown variant " => format!("unknown value `{shown}`; {remedy}"),
        "unknown field " => {
            path.pop();
            format!("unknown key `{shown}`; {remedy}")
        }
        "missing field " => format!("the key `{shown}` is missing; add it"),
        _ if expected.ends_with(" in sequence") => "the list has too many items".into(),
        _ if kind.starts_with("invalid ") => {
            let found = found.split_once(": ").map_or(found, |(_, found)| found);
            format!(
                "expected {}, found {}",
                in_plain_words(expected),
                excerpt(in_plain_words(found))
            )
        }
        _ => message.clone(),
    };
    let steps: Vec<&str> = path.iter().map(String::as_str).chain([name]).collect();
    let line = toml_line(text, &steps).map(|line| format!("line {line}: "));
    path.retain(|step| step.parse::<usize>().is_err());
    let keys = (!path.is_empty()).then(|| format!("in `{}`: ", excerpt(&path.join("."))));
    Error::input(format!("{}{}{cause}", line.unwrap_or_default(), keys.unwrap_or_default()))
}

/// Serde's name for a type, as a user would say it.
fn in_plain_words(expected: &str) -> &str {
    match expected {
        "u8" => "a whole number from 0 to 255",
        "u16" => "a whole number from 0 to 65535",
        "u32" => "a whole number from 0 to 4294967295",
        "u64" | "usize" => "a whole number, 0 or more",
        "i32" | "i64" => "a whole number",
        "f32" | "f64" => "a number",
        "a boolean" => "true or false",
        "a string" | "path string" => "text in quotes",
        "a sequence" | "sequence" => "a list in square brackets",
        _ if expected.ends_with("map") || expected.starts_with("struct ") => "a table",
        _ => expected,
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
            ("depth = [1, 2, 3]", "too many"),
            ("child = [[7, 0.5]]", "line 1: in `child`: expected a table, found a list"),
            ("options = []", "expected a table, found a list"),
            ("games: 3", "key = value"),
            ("novelty = 1\nformat = 3", "format 3 is newer"),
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
