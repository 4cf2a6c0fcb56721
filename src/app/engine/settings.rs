//! The options of UCI and UCCI: a few of the engine's own, and every weight.

use std::path::Path;

use super::searcher::Searcher;
use crate::base::error::{Result, refuse, suggestion};
use crate::base::files::excerpt;
use crate::base::seed::Seed;
use crate::play::player::{MOST_MEGABYTES, number};
use crate::weights::{MAX_MAGNITUDE, Parameter};

/// The `option` lines of the greeting.
pub fn declarations(searcher: &mut Searcher, is_ucci: bool) -> Vec<String> {
    let mut lines = Vec::new();
    let mut declare = |[uci, ucci]: [&str; 2], kind: String| {
        lines.push(match is_ucci {
            true => format!("option {ucci} type {kind}"),
            false => format!("option name {uci} type {kind}"),
        });
    };
    let spin = |default: f64, min: f64, max: f64| match is_ucci {
        true => format!("spin min {min} max {max} default {default}"),
        false => format!("spin default {default} min {min} max {max}"),
    };
    if is_ucci {
        declare(["", "usemillisec"], "check default false".into());
    }
    declare(["Clear Hash", "newgame"], "button".into());
    declare(["Ponder", "ponder"], "check default false".into());
    if let Some(&mut megabytes) = searcher.megabytes() {
        declare(["Hash", "hashsize"], spin(megabytes.into(), 1.0, MOST_MEGABYTES.into()));
    }
    declare(["OwnBook", "usebook"], format!("check default {}", searcher.uses_book));
    let book = searcher.spec.book.as_ref().map_or("<empty>".into(), |path| path.to_string_lossy());
    declare(["BookFile", "bookfiles"], format!("string default {book}"));
    declare(["Seed", "seed"], format!("string default {}", searcher.seed.0));
    for (parameter, &value) in searcher.game_type.parameters().iter().zip(&searcher.weights) {
        let Parameter { name, min, max, step, .. } = parameter;
        let is_whole = [value, *min, *max, *step].iter().all(|number| number.fract() == 0.0);
        let kind = match is_whole {
            true => spin(value, min.min(value), max.max(value)),
            false => format!("string default {value}"),
        };
        declare([name, name], kind);
    }
    lines
}

/// Splits UCI's `name NAME value VALUE`, or UCCI's `NAME VALUE`.
pub fn name_and_value(words: &[&str]) -> (String, String) {
    let (name, value) = match words {
        ["name", rest @ ..] => match rest.iter().position(|&word| word == "value") {
            Some(index) => (&rest[..index], &rest[index + 1..]),
            None => (rest, &[][..]),
        },
        _ => words.split_at(words.len().min(1)),
    };
    let value = if value == ["<empty>"] { String::new() } else { value.join(" ") };
    (name.join(" ").to_lowercase(), value)
}

pub fn switch(name: &str, value: &str) -> Result<bool> {
    match value.to_lowercase().as_str() {
        "true" | "on" => Ok(true),
        "false" | "off" => Ok(false),
        _ => refuse!("`{name}` must be true or false, not `{}`", excerpt(value)),
    }
}

/// Sets an option under its name in either protocol. The next search uses it.
pub fn set(searcher: &mut Searcher, name: &str, value: &str) -> Result<()> {
    match name {
        // Interfaces send these unasked, and none of them needs anything done.
        "ponder" | "threads" | "batch" | "debug" | "uci_analysemode" | "uci_opponent" => {}
        "uci_variant" if value == searcher.game_type.name() => {}
        "clear hash" | "clearhash" | "newgame" => searcher.is_stale = true,
        // UCCI's 0 leaves the size to the engine.
        "hashsize" if value == "0" => {}
        "hash" | "hashsize" => searcher.set_megabytes(number(name, value, 1..=MOST_MEGABYTES)?)?,
        "ownbook" | "usebook" => searcher.uses_book = switch(name, value)?,
        "bookfile" | "bookfiles" => {
            searcher.set_book((!value.is_empty()).then(|| Path::new(value)))?;
        }
        "seed" => {
            (searcher.seed, searcher.is_stale) = (Seed(number(name, value, 0..=u64::MAX)?), true)
        }
        _ => {
            let Some(index) = searcher.names.find(name) else {
                let parameters = searcher.game_type.parameters();
                let remedy = suggestion(name, parameters.iter().map(|p| p.name.as_str()));
                refuse!("there is no option `{}`; {remedy}", excerpt(name));
            };
            // A run may have widened a weight's range, and its result must still be playable.
            searcher.weights[index] = number(name, value, -MAX_MAGNITUDE..=MAX_MAGNITUDE)?;
            searcher.is_stale = true;
        }
    }
    Ok(())
}
