//! The tuning loop: generations, the sparring ladder, the learning curve and the verdict.

pub mod config;
pub mod cost;
mod dialogue;
mod events;
mod examples;
mod explain;
mod features;
mod ladder;
mod plan;
mod probes;
mod rounds;
pub mod run;
mod samples;
mod state;
pub mod study;
mod tuner;
mod verdict;

pub use dialogue::Dialogue;
pub use events::{CurvePoint, GenerationReport, Observer, Phase};
pub use explain::Explanation;
pub use ladder::{Ladder, Rung};
pub use plan::{Hearing, Plan, SavedGames};
pub use state::State;
pub use tuner::Tuner;
pub use verdict::{Finding, Judgement, Verdict};
