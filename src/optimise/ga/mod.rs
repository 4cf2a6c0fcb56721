//! The genetic algorithm. Two loops share the operators: one whose members are sets of weights,
//! and one whose members are offsets from a centre and play their own reflections.

mod breeding;
mod classic;
mod genome;
mod mirrored;
mod seeding;
mod settings;

pub use classic::Classic;
pub use mirrored::Mirrored;
pub use settings::{GaSettings, Opponents, Plan, Scale, Seeding};

/// What games of a shallower rung count for after a promotion.
const SHALLOW_DISCOUNT: f64 = 0.5;
