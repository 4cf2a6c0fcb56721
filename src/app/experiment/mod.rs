//! Experiments: a table of matches, with the nodes and time that each player used.

mod config;

use std::path::Path;

use serde::Serialize;

pub use config::{Experiment, pairs_for};

use crate::base::error::Result;
use crate::base::files::{csv_rows, csv_text, write_atomically};
use crate::base::progress::{Progress, warn};
use crate::base::seed::Seed;
use crate::play::arena::{
    Adjudication, Arena, FaultLimits, FaultWatch, Match, Openings, Setup, Tally,
};
use crate::tuning::run::Lock;
use config::Cell;

/// One cell's results, for player `a`. Nodes and times are means over a player's moves.
#[derive(Clone, Serialize)]
pub struct Row {
    #[serde(rename = "match")]
    pub name: String,
    pub varies: Option<&'static str>,
    pub value: Option<u64>,
    pub a: String,
    pub b: String,
    pub games: u64,
    pub distinct_games: u64,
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

impl Row {
    fn for_csv(&self) -> Self {
        let [name, a, b] = [&self.name, &self.a, &self.b].map(|text| csv_text(text));
        Self { name, a, b, ..self.clone() }
    }

    fn new(cell: &Cell, tally: &Tally) -> Self {
        let rounded = |value: f64, parts: f64| (value * parts).round() / parts + 0.0;
        let estimate = tally.pairs.estimate();
        let [nodes_a, nodes_b] = tally.cost.map(|e| rounded(e.nodes_a_move(), 10.0));
        let [ms_a, ms_b] = tally.cost.map(|cost| rounded(cost.ms(), 1e4));
        let [a, b] = cell.texts.clone();
        Self {
            name: cell.name.clone(),
            varies: cell.setting.map(|(key, _)| key),
            value: cell.setting.map(|(_, value)| value),
            a,
            b,
            games: tally.games(),
            distinct_games: tally.distinct_games,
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

impl Experiment {
    /// Plays every cell, into a new folder.
    /// `experiment.csv` is rewritten after each cell, so a stop loses only the one in progress.
    pub fn run(&mut self, arena: &mut Arena, folder: &Path) -> Result<Vec<Row>> {
        let openings = self.prepare()?;
        let _lock = Lock::on_new(folder)?;
        let mut progress = Progress::new("", 0, 2 * self.pairs * self.cells.len() as u64);
        let mut rows = Vec::new();
        for cell in &self.cells {
            let label = match cell.setting {
                Some((key, value)) => format!("{}, {key} {value}", cell.name),
                None => cell.name.clone(),
            };
            progress.status.clone_from(&label);
            progress.restart_pace();
            let tally =
                self.play(cell, &openings, arena, &mut progress).map_err(|e| e.at(&label))?;
            for warning in tally.warnings(["a", "b"]) {
                progress.note(&format!("warning: {label}: {warning}"));
            }
            rows.push(Row::new(cell, &tally));
            let table = csv_rows(true, rows.iter().map(Row::for_csv))?;
            write_atomically(&folder.join("experiment.csv"), &table)?;
        }
        Ok(rows)
    }

    /// Tries the outside engines and reads the openings, so that no fault waits for a late cell.
    fn prepare(&mut self) -> Result<Openings> {
        let mut players = Vec::new();
        for player in self.cells.iter_mut().flat_map(|cell| &mut cell.players) {
            self.game_type.try_engine(player, &[], player.limit, &mut warn)?;
            players.push(player.clone());
        }
        let file = self.openings.as_deref();
        Openings::choose(file, &self.game_type, &players, None, self.seed(), &mut warn)
    }

    /// All cells share it, and so their openings, which makes them easier to compare.
    fn seed(&self) -> Seed {
        Seed(self.seed).purpose("match")
    }

    fn play(
        &self,
        cell: &Cell,
        openings: &Openings,
        arena: &mut Arena,
        progress: &mut Progress,
    ) -> Result<Tally> {
        let (game_type, players) = (self.game_type.clone(), cell.players.to_vec());
        let setup = Setup::board(game_type, players, Adjudication::default());
        let terms = Match::between(&setup, openings, self.pairs, self.seed());
        let mut watch = FaultWatch::default();
        terms.play(arena, &mut |result, _| {
            for fault in &result.faults {
                progress.note(&format!("warning: {}: {fault}", cell.texts[fault.entrant]));
            }
            progress.advance(2);
            watch.count_pair(&result.faults, FaultLimits::default())
        })
    }
}
