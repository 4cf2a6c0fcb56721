//! A colour-swapped pair of games as plain data, and its result.

use std::sync::Arc;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::FaultReport;
use super::openings::Opening;
use crate::base::error::Result;
use crate::base::seed::Seed;
use crate::games::{Game, Move, Score, Side};
use crate::play::player::outside::{Answer, TracedMove};
use crate::play::player::{GameType, Limit};

/// One side of a pair.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Entrant {
    /// Which of the setup's players.
    pub player: usize,
    pub limit: Limit,
    /// Values for the setup's tuned weights; `None` leaves the player its own.
    pub weights: Option<Arc<[f64]>>,
}

/// Two games from one opening: `a` is the first side in the first, and the second in the second.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Job {
    /// `a` and `b`.
    pub entrants: [Entrant; 2],
    pub opening: Opening,
    /// A seed for each game. With the same seed twice, only the entrants make the games differ.
    pub seeds: [Seed; 2],
    pub keep_moves: bool,
    /// Whether a game that looks decided is played out at a small limit.
    pub finishes_quickly: bool,
    /// If the result should carry the tuned engine's features. That needs the moves to be kept.
    pub reading: Option<Reading>,
}

/// How an engine tells its features.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Telling {
    /// As slopes of the static score, from an engine that was built with the kit.
    Kit,
    /// By its `features` command.
    Command,
}

/// A job's request for the features of its games.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Reading {
    pub telling: Telling,
    /// The values of the tuned weights under which the engine is asked.
    pub tuned: Arc<[f64]>,
}

/// A move's score, its depth, and the milliseconds that it took.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct MoveNote(pub Option<Score>, pub u32, pub u32);

/// A game as played.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Transcript {
    /// `None` for the usual start.
    pub position: Option<String>,
    pub moves: Vec<Move>,
    /// How many of the moves are the opening's.
    pub opening_plies: usize,
    /// For each later move, the line that its player expected. It is empty in a quick finish.
    pub lines: Vec<Vec<Move>>,
    pub notes: Vec<MoveNote>,
    /// By side.
    pub limits: [Limit; 2],
    pub winner: Option<Side>,
    pub reason: String,
}

impl Transcript {
    /// Shows `visit` the ply after the opening, the position and the expected line of each move that was
    /// searched in full. Returns the final position.
    pub fn replay(
        &self,
        game_type: &GameType,
        mut visit: impl FnMut(usize, &dyn Game, &[Move]),
    ) -> Result<Box<dyn Game>> {
        let (opening, moves) = self.moves.split_at(self.opening_plies);
        let mut position = game_type.position(self.position.as_deref())?.after(opening);
        for (ply, (&mv, line)) in moves.iter().zip(&self.lines).enumerate() {
            if !line.is_empty() {
                visit(ply, &*position, line);
            }
            position.play(mv);
        }
        Ok(position)
    }
}

/// The thinking that an entrant did.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct SearchCost {
    pub moves: u64,
    pub nodes: u64,
    pub nanos: u64,
    pub longest_nanos: u64,
    /// The moves that took clearly longer than a fixed time allowed.
    pub overruns: u64,
}

impl SearchCost {
    pub(super) fn of_move(nodes: u64, spent: Duration, limit: Limit) -> Self {
        // A quarter and 10 ms more are put down to pipes and the scheduler.
        let is_late =
            matches!(limit, Limit::Millis(ms) if spent.as_millis() as u64 > ms + ms / 4 + 10);
        let nanos = spent.as_nanos() as u64;
        Self { moves: 1, nodes, nanos, longest_nanos: nanos, overruns: is_late.into() }
    }

    /// The mean of a move.
    pub fn ms(&self) -> f64 {
        self.nanos as f64 / 1e6 / self.moves.max(1) as f64
    }

    pub fn nodes_a_move(&self) -> f64 {
        self.nodes as f64 / self.moves.max(1) as f64
    }

    pub fn longest_ms(&self) -> f64 {
        self.longest_nanos as f64 / 1e6
    }
}

impl std::fmt::Display for SearchCost {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let (mean, longest, Self { overruns, moves, .. }) = (self.ms(), self.longest_ms(), self);
        write!(f, "{mean:.1} ms a move, {longest:.1} at most, {overruns} of {moves} moves too long")
    }
}

impl std::ops::AddAssign for SearchCost {
    fn add_assign(&mut self, more: Self) {
        self.moves += more.moves;
        self.nodes += more.nodes;
        self.nanos += more.nanos;
        self.longest_nanos = self.longest_nanos.max(more.longest_nanos);
        self.overruns += more.overruns;
    }
}

/// How a job went, for entrant `a`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct PairResult {
    /// For each game, 0, 1 or 2 for a loss, a draw or a win.
    pub half_points: [u8; 2],
    /// A referee's scores, if they say more than that.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub exact_scores: Option<[f64; 2]>,
    /// The mean lead, in games that are won by a count.
    pub margin: Option<f64>,
    /// A hash of each game's moves, or of the name that a referee gave it.
    pub signatures: Option<[u64; 2]>,
    /// Of `a` and `b`.
    pub cost: [SearchCost; 2],
    /// How long the pair kept its thread busy, waiting for outside programs included. Pacing goes by this.
    pub busy_nanos: u64,
    /// Its CPU time with that of outside programs, unless the system does not tell theirs. They are
    /// read only now and then, so only sums over many pairs are exact.
    pub cpu_nanos: Option<u64>,
    /// The CPU time, beyond that, of reading its features.
    #[serde(default)]
    pub reading_nanos: u64,
    pub faults: Vec<FaultReport>,
    /// Both games, if the job asked for them.
    pub transcripts: Vec<Transcript>,
    /// The features of both games, from a referee program or a [`Reading`].
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub traces: Vec<Vec<TracedMove>>,
}

impl From<Answer> for PairResult {
    fn from(Answer { scores, signatures, traces }: Answer) -> Self {
        let half_points = scores.map(|score| u8::from(score >= 0.5) + u8::from(score > 0.5));
        let plain = Self { half_points, signatures, traces, ..Self::default() };
        Self { exact_scores: Some(scores).filter(|&scores| scores != plain.scores()), ..plain }
    }
}

impl PairResult {
    /// As a pair between equals is.
    pub fn is_one_game_twice(&self) -> bool {
        self.signatures.is_some_and(|[first, second]| first == second)
    }

    pub fn distinct_transcripts(&self) -> impl Iterator<Item = &Transcript> {
        self.transcripts.iter().skip(self.is_one_game_twice().into())
    }

    /// Of each game, from 0 to 1.
    pub fn scores(&self) -> [f64; 2] {
        self.exact_scores
            .unwrap_or(self.half_points.map(|half_points| f64::from(half_points) / 2.0))
    }

    /// The mean of those.
    pub fn score(&self) -> f64 {
        let [first, second] = self.scores();
        first.midpoint(second)
    }

    /// The half points of both games, from 0 to 4.
    pub fn total(&self) -> u8 {
        self.half_points[0] + self.half_points[1]
    }
}
