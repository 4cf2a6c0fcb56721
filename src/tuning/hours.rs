//! A budget of wall time, which may be spent over several sittings.

use std::time::{Duration, Instant};

#[derive(Clone, Copy)]
pub struct Hours {
    pub seconds: f64,
    /// When this sitting began, and what earlier ones had used.
    pub began: Instant,
    pub spent_before: f64,
    /// The pairs for tuning that one core is expected to play.
    pub pairs_a_core: u64,
}

impl Hours {
    pub fn spent(&self) -> f64 {
        self.spent_before + self.began.elapsed().as_secs_f64()
    }

    /// The moment at which so many seconds of the budget have been spent.
    pub fn moment(&self, seconds: f64) -> Instant {
        self.began + Duration::from_secs_f64((seconds - self.spent_before).max(0.0))
    }
}
