//! A run on disk: its folder, checkpoint and logs.

mod checkpoint;
mod data;
mod driver;
mod fingerprint;
mod folder;
mod logs;
pub mod rows;
mod sheet;

pub use checkpoint::Rebuild;
pub use data::RunData;
pub use driver::Run;
pub use folder::{Lock, is_claimed, unused_folder};
