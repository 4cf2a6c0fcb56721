//! Noticing that the files and programs behind some work have changed since it was stopped.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::base::error::{Error, Result};

/// Digests of what decides the games, each under the name of a config's key or of a player.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Fingerprint {
    /// These must stay as they are.
    pub files: BTreeMap<String, String>,
    /// These may change if the user says so, with `--rebuilt`.
    pub programs: BTreeMap<String, String>,
}

/// A change to a program, which the user allowed.
#[derive(Clone, Serialize, Deserialize)]
pub struct Rebuild {
    pub what: String,
    pub after_games: u64,
}

impl Fingerprint {
    /// Refuses any change, except that `rebuilt` allows those to programs, which are then returned in
    /// words. `place` adds to a refusal where the user can find the name.
    pub fn changes(
        &self,
        now: &Self,
        rebuilt: bool,
        place: &dyn Fn(&str, Error) -> Error,
    ) -> Result<Vec<String>> {
        if let Some(name) = changed(&self.files, &now.files).next() {
            let change = format!("the content of what `{name}` names differs");
            return Err(place(name, changed_terms(&change, false)));
        }
        let describe = |name| {
            let program = format!("the program of `{name}`, or a file that it is given,");
            match rebuilt {
                true => Ok(program),
                false => Err(place(name, changed_terms(&format!("{program} differs"), true))),
            }
        };
        changed(&self.programs, &now.programs).map(describe).collect()
    }
}

/// A name that is new, such as that of a player who joins, is no change.
fn changed<'a>(
    before: &'a BTreeMap<String, String>,
    now: &'a BTreeMap<String, String>,
) -> impl Iterator<Item = &'a str> {
    let differing = before.iter().filter(|&(name, digest)| now.get(name) != Some(digest));
    differing.map(|(name, _)| name.as_str())
}

/// The refusal of a change.
pub fn changed_terms(change: &str, is_program: bool) -> Error {
    let flag = if is_program { "go on with `evoply resume --rebuilt`, " } else { "" };
    Error::input(format!(
        "the terms have changed: {change}; change that back, {flag}or start a new run"
    ))
}
