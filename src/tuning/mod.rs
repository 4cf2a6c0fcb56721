//! The tuning loop: generations, the sparring ladder, the learning curve and the verdict.

mod budget;
mod closing;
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
mod step;
pub mod study;
mod tuner;
mod verdict;

pub use budget::Hours;
pub use dialogue::Dialogue;
pub use events::{CurvePoint, GenerationReport, Observer, Phase};
pub use explain::Explanation;
pub use ladder::{Ladder, Rung};
pub use plan::{MatchPlan, Plan, SavedGames};
pub use state::State;
pub use step::StepChoice;
pub use tuner::Tuner;
pub use verdict::{EqualTime, Finding, Judgement, Verdict};

const MOST_GAMES: u64 = 10_000_000_000;
