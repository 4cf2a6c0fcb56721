//! A run on disk: its folder, checkpoint and logs.

mod checkpoint;
mod data;
mod driver;
mod folder;
mod logs;
pub mod rows;

pub use data::RunData;
pub use driver::Run;
pub use folder::{Lock, unused_folder};
