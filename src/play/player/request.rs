//! What a player is asked, and what it answers.

use std::fmt;
use std::sync::atomic::AtomicBool;

use serde::{Deserialize, Serialize};

use crate::base::error::{Error, refuse};
use crate::base::seed::Seed;
use crate::games::{Game, History, Move};
use crate::search::{Request, SearchResult};

pub(crate) const MOST_NODES: u64 = 1_000_000_000_000;
/// A day.
pub(crate) const MOST_MS: u64 = 86_400_000;
/// The moves that each side makes in a usual game.
pub(crate) const USUAL_MOVES: u32 = 65;

/// How long a player may think about each move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Limit {
    /// Turns to look ahead.
    Depth(u32),
    /// Nodes for alpha-beta and engines, playouts for UCT.
    Nodes(u64),
    Millis(u64),
    /// A clock for the whole game; the referee keeps it and passes it in [`MoveRequest::clocks`].
    Clock {
        /// The time at the start, to which the first increment is added.
        base_ms: u64,
        /// The time added for each move.
        increment_ms: u64,
        /// The moves after which the starting time is added again.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        moves: Option<u32>,
    },
}

impl Limit {
    /// Reads `10+0.1`: seconds for the game, and for each move. `40/60` is a minute for every 40
    /// moves, and `1:30` is 90 seconds.
    pub fn parse_clock(text: &str) -> Result<Self, Error> {
        let millis = |time: &str| {
            let number =
                |text: &str| text.trim().parse::<f64>().ok().filter(|number| *number >= 0.0);
            let (minutes, seconds) = time.split_once(':').unwrap_or(("0", time));
            let millis = ((60.0 * number(minutes)? + number(seconds)?) * 1e3).round();
            (millis <= MOST_MS as f64).then_some(millis as u64)
        };
        let (moves, times) = text.split_once('/').map_or((None, text), |(moves, times)| {
            (Some(moves.trim().parse().unwrap_or(0)), times)
        });
        let (base, increment) = times.split_once('+').unwrap_or((times, "0"));
        match (millis(base), millis(increment), moves) {
            (Some(base_ms), Some(increment_ms), None | Some(1..=10_000))
                if base_ms + increment_ms > 0 =>
            {
                Ok(Self::Clock { base_ms, increment_ms, moves })
            }
            _ => refuse!(
                "`clock` must be seconds and increment, up to a day, such as \"10+0.1\", or moves and their seconds, such as \"40/60\""
            ),
        }
    }

    /// The text that [`Self::parse`] reads.
    pub fn text(self) -> String {
        match self {
            Self::Depth(depth) => format!("depth={depth}"),
            Self::Nodes(nodes) => format!("nodes={nodes}"),
            Self::Millis(ms) => format!("ms={ms}"),
            Self::Clock { .. } => self.clock_text().unwrap_or_default(),
        }
    }

    /// A clock as it is written.
    pub fn clock_text(self) -> Option<String> {
        let Self::Clock { base_ms, increment_ms, moves } = self else { return None };
        let (base, increment) = (base_ms as f64 / 1e3, increment_ms as f64 / 1e3);
        Some(match moves {
            Some(moves) if increment_ms == 0 => format!("{moves}/{base}"),
            Some(moves) => format!("{moves}/{base}+{increment}"),
            None => format!("{base}+{increment}"),
        })
    }

    /// An outside engine's limit, from the key that names it.
    pub fn counted(key: &str, count: u64) -> Result<Self, Error> {
        let (limit, most) = match key {
            "depth" => (Self::Depth(count as u32), crate::games::MAX_PLY as u64),
            "nodes" => (Self::Nodes(count), MOST_NODES),
            "ms" => (Self::Millis(count), MOST_MS),
            _ => refuse!("there is no limit `{key}`; use depth, nodes or ms"),
        };
        if !(1..=most).contains(&count) {
            refuse!("`{key}` must be from 1 to {most}");
        }
        Ok(limit)
    }

    /// The limit that allows the same search on a machine which takes `factor` times as long.
    pub fn scaled(self, factor: f64) -> Self {
        let scaled = |ms: u64| ((ms as f64 * factor).round() as u64).max(ms.min(1));
        match self {
            Self::Millis(ms) => Self::Millis(scaled(ms)),
            Self::Clock { base_ms, increment_ms, moves } => {
                Self::Clock { base_ms: scaled(base_ms), increment_ms: scaled(increment_ms), moves }
            }
            counted => counted,
        }
    }

    /// One depth more, or twice the nodes or the time.
    pub fn deeper(self) -> Self {
        match self {
            Self::Depth(depth) => Self::Depth(depth + 1),
            Self::Nodes(nodes) => Self::Nodes(2 * nodes),
            timed => timed.scaled(2.0),
        }
    }

    /// The milliseconds that a move usually takes, under a limit of time.
    pub fn usual_ms(self) -> Option<f64> {
        match self {
            Self::Millis(ms) => Some(ms as f64),
            Self::Clock { base_ms, increment_ms, moves } => {
                Some(base_ms as f64 / f64::from(moves.unwrap_or(USUAL_MOVES)) + increment_ms as f64)
            }
            _ => None,
        }
    }

    /// Whether games under this limit repeat bit for bit.
    pub fn is_repeatable(self) -> bool {
        matches!(self, Self::Depth(_) | Self::Nodes(_))
    }

    /// Both clocks at the start of a game, if this limit is a clock.
    pub fn clocks(self) -> Option<Clocks> {
        let Self::Clock { increment_ms: more, moves, .. } = self else { return None };
        let remaining_ms = [self.amount(); 2];
        Some(Clocks { remaining_ms, increment_ms: [more; 2], moves_to_go: moves })
    }

    /// The limit's size: its depth, its nodes or its milliseconds.
    pub fn amount(self) -> u64 {
        match self {
            Self::Depth(depth) => depth.into(),
            Self::Nodes(amount) | Self::Millis(amount) => amount,
            Self::Clock { base_ms, increment_ms, .. } => base_ms + increment_ms,
        }
    }
}

impl fmt::Display for Limit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Depth(depth) => write!(f, "depth {depth}"),
            Self::Nodes(nodes) => write!(f, "{nodes} nodes"),
            Self::Millis(ms) => write!(f, "{ms} ms"),
            Self::Clock { .. } => write!(f, "clock {}", self.clock_text().unwrap_or_default()),
        }
    }
}

/// The time that both sides have, indexed by [`Side::index`](crate::games::Side::index).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Clocks {
    pub remaining_ms: [u64; 2],
    /// The time added after each move.
    pub increment_ms: [u64; 2],
    /// The moves until the clock is refilled, if it ever is.
    pub moves_to_go: Option<u32>,
}

#[derive(Clone, Copy)]
pub struct MoveRequest<'a> {
    /// Where the game began, before any opening moves.
    pub start: &'a dyn Game,
    /// Every move since `start`.
    pub moves: &'a [Move],
    /// The position to move in, which has a legal move.
    pub position: &'a dyn Game,
    pub limit: Limit,
    /// Present when `limit` is a clock.
    pub clocks: Option<Clocks>,
    /// Once set, the player answers as soon as it can.
    pub stop: &'a AtomicBool,
    /// Whether [`SearchResult::line`] is worth the work of reading it.
    pub wants_line: bool,
}

impl<'a> MoveRequest<'a> {
    /// A request for the next move of a game.
    pub fn after(game: &'a History, limit: Limit, stop: &'a AtomicBool) -> Self {
        Self { start: &*game.start, moves: &game.moves, ..Self::at(&*game.position, limit, stop) }
    }

    /// A request for a move in a position, without the moves that led to it.
    pub fn at(position: &'a dyn Game, limit: Limit, stop: &'a AtomicBool) -> Self {
        Self { start: position, moves: &[], position, limit, clocks: None, stop, wants_line: false }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum FaultKind {
    /// Its process ended.
    Crash,
    /// It did not answer.
    Stall,
    /// It answered with a move that the rules forbid.
    IllegalMove,
    /// Its clock ran out.
    LossOnTime,
    /// Playing on is pointless, as when an engine cannot be started. This stops the run.
    Unusable,
}

/// A player's failure, which loses the game.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fault {
    pub kind: FaultKind,
    /// What happened, for the user.
    pub detail: String,
}

impl From<Fault> for Error {
    fn from(fault: Fault) -> Self {
        Self::Failed(fault.detail)
    }
}

impl Fault {
    pub(super) fn unusable(detail: impl Into<String>) -> Self {
        Self { kind: FaultKind::Unusable, detail: detail.into() }
    }
}

/// Something that plays games, one at a time.
pub trait Player: Send {
    /// Forgets all earlier games. `weights` follow the order of the parameters that the player was
    /// built with; `None` means those of its spec.
    fn new_game(&mut self, weights: Option<&[f64]>, seed: Seed) -> Result<(), Fault>;

    fn choose(&mut self, asked: &MoveRequest) -> Result<SearchResult, Fault>;

    /// Chooses a move, and reports on the search. A built-in player follows `request` in place of
    /// the limit in `asked`; any other player ignores it.
    fn analyse(
        &mut self,
        asked: &MoveRequest,
        _request: &mut Request,
    ) -> Result<SearchResult, Fault> {
        self.choose(asked)
    }

    /// Tells the player that the game is over, for protocols that announce it.
    fn end_game(&mut self, _winner: Option<crate::games::Side>) {}
}
