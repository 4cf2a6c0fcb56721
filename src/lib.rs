//! Tunes a game engine's evaluation weights with a genetic algorithm.
//!
//! [`Tuning`] runs a config, as the `evoply` command does:
//!
//! ```no_run
//! let tuned = evoply::Tuning::new().tune("game = 'dots'", "runs/dots")?;
//! println!("{}", tuned.verdict);
//! # Ok::<(), evoply::Error>(())
//! ```
//!
//! To tune a game of your own, implement [`Game`], [`Searchable`] and [`Cursor`], and pass its
//! starting position to [`Tuning::game`]. `examples/own_game.rs` shows how.

mod arena;
mod book;
mod cli;
mod compare;
mod cpu;
mod digest;
mod engine;
mod error;
mod experiment;
mod files;
mod game;
mod games;
mod import;
mod interrupt;
mod library;
mod optimise;
mod player;
mod records;
mod report;
mod run;
mod search;
mod seed;
mod stats;
mod tune;
mod web;
mod weights;

/// The version of `rand` that [`Rng`] comes from.
pub use rand;

pub use cli::run_command_line;
pub use error::{Error, Result};
pub use game::{
    COUNTED_WIN, Cursor, Game, MAX_EVALUATION, MAX_MOVES, Move, MoveList, Outcome, Policy, Ranked,
    RankedList, Score, Searchable, Side, Solution, WIN,
};
pub use library::{Tuned, Tuning};
pub use seed::Rng;
pub use stats::Estimate;
pub use tune::{Finding, Judgement, Verdict};
pub use weights::Parameter;
