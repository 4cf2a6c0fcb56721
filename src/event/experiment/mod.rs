//! Experiments: a table of matches, with the nodes and time that each player used.

mod config;

use std::path::Path;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

pub use config::{ExperimentConfig, pairs_for};

use super::Standings;
use super::terms::{Cell, Kind};
use crate::base::error::Result;
use crate::base::migrate;
use crate::play::arena::Tally;

pub struct ExperimentResults {
    pub title: String,
    /// The game, the size and the seed, in a sentence.
    pub size: String,
    /// Those that have been played in.
    pub cells: Vec<CellResult>,
}

/// One cell's results, for player `a`. Nodes and times are means over a player's moves.
#[derive(Clone, Serialize, Deserialize)]
pub struct CellResult {
    #[serde(rename = "match")]
    pub name: String,
    pub varies: Option<String>,
    pub value: Option<u64>,
    pub a: String,
    pub b: String,
    pub games: u64,
    /// Unknown if a referee does not name its games.
    pub distinct_games: Option<u64>,
    pub wins: u64,
    pub draws: u64,
    pub losses: u64,
    pub elo: f64,
    pub elo_low: f64,
    pub elo_high: f64,
    pub nodes_a: f64,
    pub nodes_b: f64,
    pub ms_a: f64,
    pub ms_b: f64,
}

impl ExperimentResults {
    /// `None` unless the event is an experiment.
    pub fn of(standings: Standings) -> Option<Self> {
        let Kind::Experiment { title, cells } = &standings.terms.kind else { return None };
        let played = cells.iter().zip(standings.meetings()).filter(|(_, (_, it))| it.games() > 0);
        let result =
            |(cell, (players, tally))| CellResult::new(cell, standings.names_of(players), tally);
        let (game, games, seed) =
            (&standings.terms.game, 2 * standings.terms.pairs, standings.terms.seed);
        Some(Self {
            title: title.clone(),
            size: format!("{game}, {games} games a cell, seed {seed}."),
            cells: played.map(result).collect(),
        })
    }

    /// Its cells, each with the warnings that concern it. `standings` are those that it was made of.
    pub fn to_json(&self, standings: Standings) -> Value {
        let played = standings.meetings().filter(|(_, tally)| tally.games() > 0);
        let with_warnings = |(cell, warnings)| {
            let mut cell = json!(cell);
            cell["warnings"] = json!(warnings);
            cell
        };
        let warnings = standings.warnings_for(played.map(|(players, _)| players));
        self.cells.iter().zip(warnings).map(with_warnings).collect()
    }

    /// Of a folder that holds an experiment's table, but not its pairs.
    pub fn from_table(folder: &Path) -> Result<Option<Self>> {
        Ok(migrate::experiment(folder)?.map(|(title, cells)| Self {
            title,
            size: String::new(),
            cells,
        }))
    }
}

impl CellResult {
    fn new(cell: &Cell, [a, b]: [&str; 2], tally: &Tally) -> Self {
        let rounded = |value: f64, parts: f64| (value * parts).round() / parts + 0.0;
        let estimate = tally.pairs.estimate();
        let [nodes_a, nodes_b] = tally.cost.map(|cost| rounded(cost.nodes_a_move(), 10.0));
        let [ms_a, ms_b] = tally.cost.map(|cost| rounded(cost.ms(), 1e4));
        let (varies, value) = cell.setting.clone().unzip();
        Self {
            name: cell.name.clone(),
            varies,
            value,
            a: a.into(),
            b: b.into(),
            games: tally.games(),
            distinct_games: tally.known_distinct_games(),
            wins: tally.wins,
            draws: tally.draws,
            losses: tally.losses,
            elo: rounded(estimate.elo, 10.0),
            elo_low: rounded(estimate.elo_low, 10.0),
            elo_high: rounded(estimate.elo_high, 10.0),
            nodes_a,
            nodes_b,
            ms_a,
            ms_b,
        }
    }
}
