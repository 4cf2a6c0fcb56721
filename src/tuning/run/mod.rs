//! A run on disk: its checkpoint and logs.

mod checkpoint;
mod data;
mod driver;
mod logs;
mod names;
mod recorder;
pub mod rows;
mod sheet;
mod terms;
mod verdict_times;
mod watch;

pub use data::{Outcome, RunData};
pub use driver::Run;
pub use terms::{RunTerms, changed_keys};
pub use verdict_times::with_timings;
pub use watch::Watcher;
