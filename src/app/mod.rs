//! What users call: the command line, the library, the board, and evoply as an engine.

pub mod ask_tell;
pub mod bindings;
mod board;
pub mod cli;

mod engine;
pub mod library;
