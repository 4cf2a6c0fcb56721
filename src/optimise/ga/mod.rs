//! The genetic algorithms: one built for noisy results, and the published one.

mod breeding;
mod classic;
mod genome;
mod learned_change;
mod population;
mod schedule;
mod seeding;
mod settings;

pub use classic::Classic;
pub use population::Population;
pub use schedule::Size;
pub use settings::{GaSettings, Opponents, Preset, Scale, Seeding, Selection};
