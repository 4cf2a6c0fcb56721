//! Matches, tournaments and experiments, which can be stopped at any moment, resumed and extended.

mod driver;
mod experiment;
mod field;
mod records;
mod results;
mod standings;
mod terms;
mod whereabouts;

pub use driver::{Changes, Event};
pub use experiment::{CellResult, ExperimentConfig, ExperimentResults, pairs_for};
pub use records::read_records;
pub use results::Results;
pub use standings::{Standings, StoredEvent};
pub use terms::{Kind, MOST_PAIRS, Terms};
