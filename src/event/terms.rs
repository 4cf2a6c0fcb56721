//! `event.json`: what was asked for.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::base::error::{Result, refuse};
use crate::base::files::{read_stored, write_json};
use crate::base::folder::{Fingerprint, Rebuild, Work};
use crate::base::migrate;
use crate::base::seed::Seed;
use crate::games::records::Format;
use crate::play::arena::Adjudication;
use crate::play::player::outside::Doubts;
use crate::stats::Sprt;

pub const MOST_PAIRS: u64 = 100_000_000;

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    #[default]
    Match,
    RoundRobin,
    /// The first player meets each of the others.
    Gauntlet,
    /// A table of matches. Each cell has the next two players.
    Experiment {
        title: String,
        cells: Vec<Cell>,
    },
}

/// One match of an experiment.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Cell {
    pub name: String,
    /// The option that varies, and its value here.
    pub setting: Option<(String, u64)>,
}

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Terms {
    pub format: u32,
    pub kind: Kind,
    pub game: String,
    /// As typed, with absolute paths.
    pub players: Vec<String>,
    /// Where the players' relative paths start, and where `engine:` players run.
    pub directory: PathBuf,
    /// Where the event's folder was when it was last played in, if that is known.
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
    /// The players whose ratings are fixed, each as `NAME` or `NAME=ELO`.
    pub anchors: Vec<String>,
    /// The numbers of the players who no longer play, and whose games are not rated.
    pub dropped: Vec<usize>,
    /// Of each player, once it has been tried.
    pub names: Vec<String>,
    pub fingerprint: Fingerprint,
    pub rebuilds: Vec<Rebuild>,
    /// False for good once time has limited a player, or a program has not repeated itself.
    pub is_repeatable: bool,
    /// What trying the players gave reason to say, in any sitting.
    #[serde(default)]
    pub warnings: Vec<Warning>,
}

/// Something that a reader of the results must know.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Warning {
    /// The numbers of the players whom it concerns, or none if it concerns all.
    pub players: Vec<usize>,
    pub text: String,
}

impl Terms {
    pub fn read(folder: &Path) -> Result<Self> {
        let path = Work::Event.terms_in(folder);
        let terms: Self = read_stored(&path, migrate::event)?;
        let (players, meetings) = (terms.players.len(), terms.meetings());
        let is_absent = |meeting: &[usize; 2]| meeting[1] >= players;
        if terms.names.len() != players || meetings.is_empty() || meetings.iter().any(is_absent) {
            refuse!(
                "{}: its players were edited; restore a copy, and use `evoply resume --add`",
                path.display()
            );
        }
        Ok(terms)
    }

    pub fn write(&self, folder: &Path) -> Result<()> {
        write_json(&Work::Event.terms_in(folder), self)
    }

    /// Who meets whom, with the dropped players too. One who joins later changes nothing in the
    /// list so far.
    pub(super) fn all_meetings(&self) -> Vec<[usize; 2]> {
        if let Kind::Experiment { cells, .. } = &self.kind {
            return (0..cells.len()).map(|cell| [2 * cell, 2 * cell + 1]).collect();
        }
        let opponents = |later: usize| 0..if self.kind == Kind::Gauntlet { 1 } else { later };
        (1..self.players.len())
            .flat_map(|later| opponents(later).map(move |earlier| [earlier, later]))
            .collect()
    }

    /// Those between players who have not been dropped.
    pub fn meetings(&self) -> Vec<[usize; 2]> {
        let mut meetings = self.all_meetings();
        meetings.retain(|two| two.iter().all(|player| !self.dropped.contains(player)));
        meetings
    }

    /// Keeps what was found out about some players, or without any about all of them.
    pub(super) fn note(&mut self, players: &[usize], doubts: Doubts) {
        self.is_repeatable &= !doubts.plays_differently;
        for text in doubts.warnings {
            let warning = Warning { players: players.into(), text };
            if !self.warnings.contains(&warning) {
                self.warnings.push(warning);
            }
        }
    }

    pub(super) fn root_seed(&self) -> Seed {
        Seed(self.seed).purpose("match")
    }

    pub fn is_tournament(&self) -> bool {
        matches!(self.kind, Kind::RoundRobin | Kind::Gauntlet)
    }

    pub fn noun(&self) -> &'static str {
        match self.kind {
            Kind::Match => "match",
            Kind::RoundRobin | Kind::Gauntlet => "tournament",
            Kind::Experiment { .. } => "experiment",
        }
    }
}
