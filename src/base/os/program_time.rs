//! The CPU time of outside programs, credited to the threads that they work for.

use std::cell::Cell;
use std::time::{Duration, Instant};

/// Reading a program's time takes several system calls, which quick games would feel.
const READING_INTERVAL: Duration = Duration::from_millis(25);

thread_local!(static CREDITED: Cell<Duration> = const { Cell::new(Duration::ZERO) });

/// The CPU time that programs have used for the calling thread, as of their last readings. It stays
/// at zero unless [`super::can_time_programs`].
pub fn programs_cpu_time() -> Duration {
    CREDITED.get()
}

/// Passes one program's CPU time on to [`programs_cpu_time`].
#[derive(Default)]
pub struct CpuMeter {
    read_at: Option<Instant>,
    credited: Duration,
}

impl CpuMeter {
    pub fn is_due(&self) -> bool {
        self.read_at.is_none_or(|read_at| read_at.elapsed() >= READING_INTERVAL)
    }

    /// Takes all that the program has used so far. That can fall when a descendant ends.
    pub fn record(&mut self, total: Duration) {
        let more = total.saturating_sub(self.credited);
        CREDITED.set(CREDITED.get() + more);
        *self = Self { read_at: Some(Instant::now()), credited: self.credited + more };
    }
}
