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
//! starting position to [`Tuning::game`]. `examples/own_game.rs` shows how. To play the games
//! yourself, use [`Tuning::referee`] or an [`Optimiser`].

mod app;
mod base;
mod event;
mod games;
mod optimise;
mod play;
mod report;
mod search;
mod stats;
mod tuning;
mod weights;

/// The version of `rand` that [`Rng`] comes from.
pub use rand;

pub use app::ask_tell::{Optimiser, Pairing, Played, TracedMove};
#[doc(hidden)]
pub use app::bindings;
pub use app::cli::run_command_line;
pub use app::library::{Tuned, Tuning};
pub use base::error::{Error, Result};
pub use base::seed::Rng;
pub use games::{
    COUNTED_WIN, Cursor, Game, MAX_EVALUATION, MAX_MOVES, Move, MoveList, Outcome, Policy, Ranked,
    RankedList, Score, Searchable, Side, Solution, WIN,
};
pub use stats::Estimate;
pub use tuning::{CheckMethod, EqualTime, Finding, Judgement, RefereeCheck, StepChoice, Verdict};
pub use weights::Parameter;
