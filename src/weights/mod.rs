//! Named weights: their ranges, and the files that hold their values.

mod export;
mod file;
pub mod import;
mod parameter;
mod read;

pub use export::{ExportFormat, export};
pub use file::{MAX_MAGNITUDE, MAX_WEIGHTS, WeightFile, same_game};
pub(crate) use parameter::Steps;
pub use parameter::{Parameter, starts};
