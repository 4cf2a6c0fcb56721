//! The parts of the search that trade exactness for depth: their switches and their margins.

use serde::{Deserialize, Serialize};

use super::ordering::HISTORY_LIMIT;
use crate::games::{Cursor, Score};
use crate::search::Margins;

/// With all of these off, the search gives the minimax value at its depth.
/// Only `deeper_entries` applies to games that are not like chess.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Selectivity {
    /// Cut off when even passing would be good enough.
    pub null_move: bool,
    /// Search late moves, and positions without a remembered move, less deeply.
    pub reductions: bool,
    /// Search one ply more after a check.
    pub check_extensions: bool,
    /// Near the horizon, trust an evaluation that is far outside the window.
    pub futility: bool,
    /// Near the horizon, skip late quiet moves.
    pub late_moves: bool,
    /// At and near the horizon, skip captures that lose material or win too little.
    pub capture_pruning: bool,
    /// Accept a stored score from a deeper search.
    pub deeper_entries: bool,
}

impl Selectivity {
    pub const fn all(on: bool) -> Self {
        Self {
            null_move: on,
            reductions: on,
            check_extensions: on,
            futility: on,
            late_moves: on,
            capture_pruning: on,
            deeper_entries: on,
        }
    }

    /// Each switch under its name in a player's options.
    pub(crate) fn switches(&mut self) -> [(&'static str, &mut bool); 7] {
        [
            ("null_move", &mut self.null_move),
            ("reductions", &mut self.reductions),
            ("check_extensions", &mut self.check_extensions),
            ("futility", &mut self.futility),
            ("late_moves", &mut self.late_moves),
            ("capture_pruning", &mut self.capture_pruning),
            ("deeper_entries", &mut self.deeper_entries),
        ]
    }
}

/// Margins are trusted only this close to the horizon.
pub const MARGIN_DEPTH: i32 = 7;

/// A lead over beta that the opponent is not expected to win back.
#[inline]
pub fn safe_lead<C: Cursor>(margins: Margins, depth: i32, improving: bool) -> Score {
    C::UNIT * margins.lead / 100 * (9 * depth - 4 * i32::from(improving)) / 10
}

/// The most that a quiet move is expected to gain.
#[inline]
pub fn quiet_hope<C: Cursor>(margins: Margins, depth: i32) -> Score {
    C::UNIT * margins.quiet / 100 * (5 + 9 * depth) / 10
}

/// How many moves are tried before the remaining quiet ones are skipped.
#[inline]
pub fn moves_worth_trying(depth: i32, improving: bool) -> i32 {
    (7 + 2 * depth * depth) / (3 - i32::from(improving)) + 2
}

#[inline]
pub fn null_reduction<C: Cursor>(depth: i32, lead: Score) -> i32 {
    3 + depth / 4 + (lead / (2 * C::UNIT)).min(3)
}

/// Sixteen times the natural logarithm.
const LOGARITHMS: [u8; 32] = [
    0, 0, 11, 18, 22, 26, 29, 31, 33, 35, 37, 38, 40, 41, 42, 43, 44, 45, 46, 47, 48, 49, 49, 50,
    51, 52, 52, 53, 53, 54, 54, 55,
];

/// The plies taken from a quiet move that comes after `tried` others and has this history.
#[inline]
pub fn late_reduction(depth: i32, tried: i32, merit: i16) -> i32 {
    const PLY: i32 = 576;
    let log = |value: i32| i32::from(LOGARITHMS[value.min(31) as usize]);
    (log(depth) * log(tried + 1) + PLY * 3 / 4 - i32::from(merit) * PLY / (HISTORY_LIMIT / 2)) / PLY
}
