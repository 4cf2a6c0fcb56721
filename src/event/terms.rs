//! `event.json`: what was asked for.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::base::error::{Result, refuse, suggestion};
use crate::base::files::{excerpt, read_stored, write_json};
use crate::games::records::Format;
use crate::play::arena::Adjudication;
use crate::stats::Sprt;
use crate::tuning::run::EVENT;

pub const MOST_PAIRS: u64 = 100_000_000;

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    Match,
    RoundRobin,
    /// The first player meets each of the others.
    Gauntlet,
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Terms {
    pub format: u32,
    pub kind: Kind,
    pub game: String,
    /// As typed, with absolute paths.
    pub players: Vec<String>,
    /// Where `engine:` players run.
    pub directory: PathBuf,
    /// Where the event's folder was when it was last played in. The first release did not say.
    pub folder: Option<PathBuf>,
    /// Of each two who meet.
    pub pairs: u64,
    pub sprt: Option<Sprt>,
    /// Whether play goes on after the test has decided.
    pub plays_on: bool,
    pub seed: u64,
    pub openings: Option<PathBuf>,
    pub opening_plies: Option<usize>,
    pub adjudication: Adjudication,
    /// A relative path starts from the event's folder.
    pub record: Option<PathBuf>,
    pub record_format: Option<Format>,
    pub anchor: Option<Anchor>,
    /// Of each player, once it has been tried.
    pub names: Vec<String>,
    /// Of the openings, and then of each player's program and weights.
    pub digests: Vec<String>,
    /// The changes that `--rebuilt` allowed, in words.
    pub rebuilds: Vec<String>,
    pub is_repeatable: bool,
}

impl Terms {
    pub fn read(folder: &Path) -> Result<Self> {
        let path = folder.join(EVENT);
        let terms: Self = read_stored(&path)?;
        if terms.names.len() != terms.players.len() || terms.players.len() < 2 {
            refuse!(
                "{}: its players were edited; restore a copy, and use `evoply resume --add`",
                path.display()
            );
        }
        Ok(terms)
    }

    pub fn write(&self, folder: &Path) -> Result<()> {
        write_json(&folder.join(EVENT), self)
    }

    /// Who meets whom. A player who joins later changes nothing in the list so far.
    pub fn meetings(&self) -> Vec<[usize; 2]> {
        let opponents = |later: usize| 0..if self.kind == Kind::Gauntlet { 1 } else { later };
        (1..self.players.len())
            .flat_map(|later| opponents(later).map(move |earlier| [earlier, later]))
            .collect()
    }

    pub fn noun(&self) -> &'static str {
        if self.kind == Kind::Match { "match" } else { "tournament" }
    }
}

/// The players whose ratings are fixed, each as `NAME` or `NAME=ELO`.
#[derive(Clone, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Anchor {
    /// As the first release stored it.
    One(String),
    Several(Vec<String>),
}

impl Anchor {
    pub fn among(&self, names: &[String]) -> Result<Vec<(usize, f64)>> {
        let texts = match self {
            Self::One(text) => std::slice::from_ref(text),
            Self::Several(texts) => texts,
        };
        let find = |name: &str| names.iter().position(|own| own == name.trim());
        let mut anchors: Vec<(usize, f64)> = Vec::new();
        for text in texts {
            let with_elo = || {
                let (name, elo) = text.rsplit_once('=')?;
                find(name).zip(elo.trim().parse().ok().filter(|elo: &f64| elo.abs() < 1e6))
            };
            let Some(found) = find(text).map(|index| (index, 0.0)).or_else(with_elo) else {
                let remedy = suggestion(text, names.iter().map(String::as_str));
                refuse!(
                    "the anchor `{}` is not NAME or NAME=ELO of a player; {remedy}",
                    excerpt(text)
                );
            };
            if anchors.iter().any(|earlier| earlier.0 == found.0) {
                refuse!("`{}` is anchored twice; remove one", excerpt(&names[found.0]));
            }
            anchors.push(found);
        }
        Ok(anchors)
    }
}
