//! Where the learner gets features from, and reading them.

mod examine;
mod probe;
mod reader;

pub use examine::{FeatureSource, examine};
pub use reader::{FeatureReader, Features};
