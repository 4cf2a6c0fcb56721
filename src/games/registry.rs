//! The games that are built in. Each has a `DEFINITION` in its folder.

use super::definition::{Definition, FromGame};
use super::{chess, chess960, dots, xiangqi};
use crate::base::error::{Error, Result, suggestion};
use crate::base::files::excerpt;

/// Where a file or a request names no game, the first is preferred.
pub static GAMES: &[&Definition] =
    &[&xiangqi::DEFINITION, &dots::DEFINITION, &chess::DEFINITION, &chess960::DEFINITION];

/// Makes a `T` from the starting position of the game that a lower-case name means.
pub fn start<T: FromGame>(name: &str) -> Result<T> {
    match find(name).map(|game| game.names[0]) {
        Some("xiangqi") => Ok(T::searchable(xiangqi::Xiangqi::default())),
        Some("dots") => dots::start(name),
        Some("chess") => Ok(T::rules_only(chess::Chess::default())),
        Some("chess960") => Ok(T::rules_only(chess960::classical())),
        _ => Err(unknown(name, &[])),
    }
}

pub fn find(name: &str) -> Option<&'static Definition> {
    GAMES.iter().copied().find(|game| game.is_named(name))
}

/// A game's definition, which is the plain one for a game from outside the registry.
pub fn definition(name: &str) -> &'static Definition {
    find(name).unwrap_or(&Definition::PLAIN)
}

/// How the games that pass a test are named, for a message.
pub fn listed(test: fn(&Definition) -> bool) -> String {
    let names = GAMES.iter().filter(|game| test(game)).flat_map(|game| game.names);
    names.copied().collect::<Vec<_>>().join(", ")
}

/// The error for a name that is neither a game nor one of `others`.
pub fn unknown(name: &str, others: &[&str]) -> Error {
    let known = GAMES.iter().flat_map(|game| game.names).chain(others).copied();
    Error::input(format!("there is no game `{}`; {}", excerpt(name), suggestion(name, known)))
}
