//! The `key=value` list after a player's name.

use std::fmt::Display;
use std::ops::RangeInclusive;
use std::path::Path;
use std::str::FromStr;

use super::request::{Limit, MOST_MS, MOST_NODES};
use crate::base::error::{Result, refuse, suggestion};
use crate::base::files::{excerpt, fold_key};
use crate::search::MAX_DEPTH;

const MOST: usize = 256;

/// Splits a list into its options, each with whether it names a file. A comma belongs to a file's
/// name if `folder` has such a file, or if no `=` follows.
pub fn split<'a>(text: &'a str, folder: &Path) -> impl Iterator<Item = (&'a str, bool)> {
    let mut rest = Some(text);
    std::iter::from_fn(move || {
        let text = rest?;
        let ends = || text.match_indices(',').map(|(at, _)| at).chain([text.len()]).take(MOST);
        let mut end = ends().next()?;
        let key = text[..end].split_once('=').map(|(key, _)| key);
        let file = key.filter(|key| ["weights", "book"].contains(&&*fold_key(key)));
        if let Some(start) = file.map(|key| key.len() + 1) {
            let exists = |&end: &usize| folder.join(text[start..end].trim()).exists();
            let is_bare = |&next: &usize| next == end || !text[end..next].contains('=');
            let is_closed = |&next: &usize| !text[..next].trim_end().ends_with(',');
            let longest = ends().filter(exists).last();
            end =
                longest.or_else(|| ends().filter(is_bare).filter(is_closed).last()).unwrap_or(end);
        }
        rest = text.get(end + 1..);
        Some((text[..end].trim(), file.is_some()))
    })
    .filter(|(option, _)| !option.is_empty())
}

/// Options are taken out as they are understood, so that whatever remains is a mistake.
pub struct Options<'a> {
    given: Vec<(String, &'a str)>,
    known: Vec<&'static str>,
}

impl<'a> Options<'a> {
    pub fn parse(text: &'a str, folder: &Path) -> Result<Self> {
        let mut given: Vec<(String, &str)> = Vec::new();
        for (option, _) in split(text, folder) {
            let Some((key, value)) = option.split_once('=') else {
                refuse!("`{}` is not an option; write key=value, as in depth=4", excerpt(option));
            };
            let key = fold_key(key);
            if given.iter().any(|(earlier, _)| *earlier == key) {
                refuse!("`{}` is given twice", excerpt(&key));
            }
            if value.trim().is_empty() {
                refuse!("`{}` has no value", excerpt(&key));
            }
            if given.len() == MOST {
                refuse!("there are more than {MOST} options");
            }
            given.push((key, value.trim()));
        }
        Ok(Self { given, known: Vec::new() })
    }

    pub fn has(&self, key: &str) -> bool {
        self.given.iter().any(|(given, _)| given == key)
    }

    pub fn text(&mut self, key: &'static str) -> Option<&'a str> {
        self.known.push(key);
        let index = self.given.iter().position(|(given, _)| given == key)?;
        Some(self.given.remove(index).1)
    }

    pub fn number<T>(&mut self, key: &'static str, range: RangeInclusive<T>) -> Result<Option<T>>
    where
        T: FromStr + PartialOrd + Display,
    {
        self.text(key).map(|text| number(key, text, range)).transpose()
    }

    pub fn one_of<T: Copy>(&mut self, key: &'static str, words: &[(&str, T)]) -> Result<Option<T>> {
        let Some(text) = self.text(key) else { return Ok(None) };
        let Some(&(_, meaning)) = words.iter().find(|(word, _)| word.eq_ignore_ascii_case(text))
        else {
            let words: Vec<&str> = words.iter().map(|&(word, _)| word).collect();
            refuse!("`{key}` cannot be `{}`; use one of {}", excerpt(text), words.join(", "))
        };
        Ok(Some(meaning))
    }

    pub fn switch(&mut self, key: &'static str) -> Result<Option<bool>> {
        self.one_of(key, &[("true", true), ("false", false)])
    }

    /// Takes all options whose keys start with `prefix`, and gives the rest of each key.
    pub fn with_prefix(&mut self, prefix: &str) -> Vec<(String, &'a str)> {
        let taken = self.given.extract_if(.., |(key, _)| key.starts_with(prefix));
        taken.map(|(key, value)| (key[prefix.len()..].into(), value)).collect()
    }

    /// Refuses any option that nothing has asked for.
    pub fn finish(self, player: &str) -> Result<()> {
        let Some((key, _)) = self.given.first() else { return Ok(()) };
        refuse!("{player} has no option `{}`; {}", excerpt(key), suggestion(key, self.known))
    }
}

/// The limit, if one is given: a time, or one of the player's own `counts`.
pub fn limit(options: &mut Options, counts: &[&'static str]) -> Result<Option<Limit>> {
    let mut given = Vec::new();
    for &key in counts {
        let limit = match key {
            "depth" => options.number(key, 1..=MAX_DEPTH)?.map(Limit::Depth),
            _ => options.number(key, 1..=MOST_NODES)?.map(Limit::Nodes),
        };
        given.extend(limit.map(|limit| (key, limit)));
    }
    given.extend(options.number("ms", 1..=MOST_MS)?.map(|ms| ("ms", Limit::Millis(ms))));
    if let Some(text) = options.text("clock") {
        given.push(("clock", Limit::parse_clock(text)?));
    }
    match given[..] {
        [] => Ok(None),
        [(_, limit)] => Ok(Some(limit)),
        [(one, _), (other, _), ..] => refuse!("`{one}` and `{other}` are both limits; give one"),
    }
}

impl Limit {
    /// Reads a clock, or `nodes=20000`, `ms=100` or `depth=4`.
    pub fn parse(text: &str) -> Result<Self> {
        let Some((key, value)) = text.split_once('=') else {
            return Self::parse_clock(text).or_else(|_| {
                refuse!(
                    "`{}` is no limit; give a clock in seconds such as \"10+0.1\", or \"nodes=20000\", \"ms=100\" or \"depth=4\"",
                    excerpt(text)
                )
            });
        };
        match key.trim().to_lowercase().as_str() {
            "clock" => Self::parse_clock(value),
            key => Self::counted(key, number(key, value, 0..=u64::MAX)?),
        }
    }
}

pub fn number<T>(key: &str, text: &str, range: RangeInclusive<T>) -> Result<T>
where
    T: FromStr + PartialOrd + Display,
{
    match text.trim().replace('_', "").parse() {
        Ok(value) if range.contains(&value) => Ok(value),
        _ => {
            let kind = if "0.5".parse::<T>().is_ok() { "number" } else { "whole number" };
            let (low, high) = range.into_inner();
            refuse!("`{key}` must be a {kind} from {low} to {high}, not `{}`", excerpt(text))
        }
    }
}
