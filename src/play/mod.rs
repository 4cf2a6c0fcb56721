//! Players, outside programs, books, and the matches between them.

pub mod arena;
pub mod book;
pub mod player;
