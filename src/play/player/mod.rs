//! Players, built in or outside, behind one trait.

mod builtin;
mod game_type;
mod options;
pub mod outside;
mod signature;
mod solver;
mod spec;
mod terms;
#[cfg(test)]
mod tests;
mod turn;

pub use game_type::*;
pub(crate) use options::number;
pub use signature::signature;
pub use spec::*;
pub use terms::Term;
pub use turn::*;
