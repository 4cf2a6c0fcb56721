//! A study: several set-ups of one config, each tuned with several seeds into a run folder.

mod data;
mod design;
mod extension;
mod grid;
mod manifest;
mod play;
mod request;
mod script;
mod setup;
mod trial;

pub use data::StudyData;
pub use manifest::{Arm, Axis, Terms};
pub use request::{MOST_SEEDS, Request};
pub use setup::Study;
pub use trial::{Step, Trial, are_same_runs, differences, mean_path};
