//! Players, built in or outside, behind one trait.

mod builtin;
mod game_type;
mod model;
mod named_engine;
mod options;
pub mod outside;
mod parse;
mod request;
mod retired;
mod searches;
mod signature;
mod solver;
mod spec;
mod terms;
#[cfg(test)]
mod tests;

pub use game_type::{GameType, Observation};
pub use model::SEARCH_GROUP;
pub(crate) use named_engine::{Named, RUN, engine_spec};
pub(crate) use options::{Options, limit, number};
pub(crate) use parse::{MOST_MEGABYTES, anchored, with_files, with_paths};
pub(crate) use request::USUAL_MOVES;
pub use request::{Clocks, Fault, FaultKind, Limit, MoveRequest, Player};
pub use signature::{SelfPlayer, pace, signature};
pub use spec::{PlayerKind, PlayerSpec};
pub use terms::Term;
