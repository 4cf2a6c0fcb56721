//! Named weights: their ranges, and the files that hold their values.

mod export;
mod file;
pub mod import;
mod parameter;
mod read;

pub use export::{ExportFormat, OptionType, OptionTypes, export};
pub use file::{MAX_LISTED, MAX_MAGNITUDE, MAX_WEIGHTS, WeightFile, same_game};
pub(crate) use parameter::Steps;
pub use parameter::{Parameter, starts};
