//! Matches and tournaments that can be stopped at any moment, resumed and extended.

mod driver;
mod journal;
mod records;
mod results;
mod standings;
mod terms;
mod whereabouts;

pub use driver::Event;
pub use records::read_records;
pub use results::Results;
pub use standings::Standings;
pub use terms::{Anchor, Kind, MOST_PAIRS, Terms};
