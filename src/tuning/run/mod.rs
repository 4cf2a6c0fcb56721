//! A run on disk: its folder, checkpoint and logs.

mod checkpoint;
mod data;
mod driver;
mod fingerprint;
mod folder;
mod games;
mod logs;
pub mod rows;
mod sheet;
mod verdict_times;
mod watch;

pub use checkpoint::Rebuild;
pub use data::{Outcome, RunData};
pub use driver::Run;
pub use fingerprint::Fingerprint;
pub use folder::{EVENT, Lock, is_claimed, is_locked, refuse_used, unused_folder};
pub use verdict_times::with_timings;
pub use watch::Watcher;
