//! Other people's engines and referees, played by scripts that misbehave on purpose.

mod choices;
mod dialects;
mod fake;
mod faults;
pub mod learning;
mod openings;
mod preflight;
mod processes;
mod quick_finish;
mod real;
mod referee;
mod referee_events;
mod referee_kits;
mod target;
