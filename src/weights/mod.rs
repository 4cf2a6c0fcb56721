//! Named weights: their ranges, and the files that hold their values.

mod file;
mod parameter;

pub use file::WeightFile;
pub use parameter::{Parameter, starts};
