//! What a config that gives only `game` means.

use crate::games::registry;

/// A budget and a ladder of depths.
#[derive(Clone, Copy)]
pub struct Defaults {
    pub games: u64,
    pub depth: [u64; 2],
}

impl Defaults {
    /// Outside engines play far fewer games a second than the built-in ones.
    pub const ENGINE: Self = Self { games: 6000, depth: [1, 2] };

    /// For a game's full name, sized for a few minutes on two cores.
    pub fn of(game: &str) -> Self {
        match game {
            "referee" | "surface" => Self { games: 20_000, depth: [1, 1] },
            _ => Self { games: registry::definition(game).budget, depth: [1, 2] },
        }
    }
}

pub const CURVE_POINTS: u16 = 10;

/// The curve costs an eighth of the budget in all.
pub fn curve_games(budget: u64) -> u64 {
    (budget / 160 * 2).clamp(20, 1000)
}

pub fn verdict_games(budget: u64) -> u64 {
    (budget / 8 * 2).clamp(200, 2000)
}

/// A game at a millisecond a move costs about as much as fifty at a low depth.
pub fn equal_time_games(budget: u64) -> u64 {
    (budget / 200 * 2).clamp(2, 1000)
}
