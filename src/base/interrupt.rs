//! The process-wide request to stop, set by Ctrl-C, SIGTERM or a hang-up.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use crate::base::error::{Error, Result};
use crate::base::os;

static REQUESTED: AtomicBool = AtomicBool::new(false);

/// Signals this close together count as one, since `timeout` signals its child and then its group.
const ECHO: Duration = Duration::from_millis(500);

/// Makes the first signal a polite request and a later one an immediate exit.
/// Only commands that poll [`check`] call this; the others just die of the signal.
pub fn catch_signals() {
    let mut first = None;
    os::on_stop_signal(move || {
        REQUESTED.store(true, Ordering::Relaxed);
        if first.get_or_insert_with(Instant::now).elapsed() > ECHO {
            std::process::exit(Error::Interrupted.exit_status().into());
        }
    });
}

/// The flag itself, for searches that take a stop flag.
pub fn flag() -> &'static AtomicBool {
    &REQUESTED
}

/// Fails once a stop has been requested.
pub fn check() -> Result<()> {
    if REQUESTED.load(Ordering::Relaxed) { Err(Error::Interrupted) } else { Ok(()) }
}
