//! The process-wide request to stop, set by Ctrl-C, SIGTERM or a hang-up.

use std::sync::atomic::{AtomicBool, Ordering};

use crate::base::error::{Error, Result};

static REQUESTED: AtomicBool = AtomicBool::new(false);

/// Makes the first signal a polite request and the second an immediate exit.
/// Only commands that poll [`check`] call this; the others just die of the signal.
pub fn catch_signals() {
    // rustix cannot set what a signal does.
    // SAFETY: ignoring a signal runs no code of ours.
    let earlier = unsafe { libc::signal(libc::SIGHUP, libc::SIG_IGN) };
    // This fails only when a handler is already in place, which is as good.
    let _ = ctrlc::set_handler(|| {
        if REQUESTED.swap(true, Ordering::Relaxed) {
            std::process::exit(Error::Interrupted.exit_status().into());
        }
    });
    // `ctrlc` takes hang-ups regardless, which would end a run under `nohup` at logout.
    if earlier != libc::SIG_DFL {
        // SAFETY: this puts back what was in place a moment ago.
        unsafe { libc::signal(libc::SIGHUP, earlier) };
    }
}

/// The flag itself, for searches that take a stop flag.
pub fn flag() -> &'static AtomicBool {
    &REQUESTED
}

/// Fails once a stop has been requested.
pub fn check() -> Result<()> {
    if REQUESTED.load(Ordering::Relaxed) { Err(Error::Interrupted) } else { Ok(()) }
}
