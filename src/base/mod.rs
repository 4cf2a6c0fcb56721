//! Errors, the seed tree, text and atomic files, and the only code that knows the operating system.

pub mod cpu;
pub mod date;
pub mod digest;
pub mod error;
pub mod files;
pub mod folder;
pub mod interrupt;
pub mod maths;
pub mod migrate;
pub mod os;
pub mod progress;
pub mod seed;
pub mod words;
