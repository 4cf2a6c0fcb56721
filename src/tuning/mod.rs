//! The tuning loop: generations, the sparring ladder, the learning curve and the verdict.

pub mod config;
pub mod cost;
mod events;
mod examples;
mod explain;
mod features;
mod ladder;
mod plan;
mod probes;
pub mod run;
mod samples;
mod state;
pub mod trials;
mod tuner;
mod verdict;

pub use events::{CurvePoint, GenerationReport, Observer, Phase};
pub use explain::Explanation;
pub use ladder::{Ladder, Rung};
pub use plan::{Hearing, Plan, SavedGames};
pub use state::State;
pub use tuner::Tuner;
pub use verdict::{Finding, Judgement, Verdict};
