//! A run on disk: its config, folder, checkpoint and logs.

mod checkpoint;
mod config;
pub mod data;
mod defaults;
mod driver;
mod folder;
mod forecast;
mod logs;
mod parameters;
mod progress;
mod resolve;
mod sparring;
mod template;

pub use config::Config;
pub use data::RunData;
pub use driver::Run;
pub use folder::{Lock, unused_folder};
pub use forecast::Forecast;
pub use progress::{Progress, note, warn};
pub use template::Template;
