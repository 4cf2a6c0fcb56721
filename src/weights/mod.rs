//! Named weights: their ranges, and the files that hold their values.

mod export;
mod file;
mod parameter;
mod read;
mod steps;

pub use export::{ExportFormat, export};
pub use file::{MAX_MAGNITUDE, MAX_WEIGHTS, WeightFile, same_game};
pub use parameter::{Parameter, starts};
pub(crate) use steps::Steps;
