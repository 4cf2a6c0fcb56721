//! The process-wide request to stop, set by Ctrl-C, SIGTERM or a hang-up.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use crate::base::error::{Error, Result};

static REQUESTED: AtomicBool = AtomicBool::new(false);

/// Signals this close together are one request: `timeout` signals its child, and then its group.
const ECHO: Duration = Duration::from_millis(500);

/// Makes the first signal a polite request and a later one an immediate exit.
/// Only commands that poll [`check`] call this; the others just die of the signal.
pub fn catch_signals() {
    // `ctrlc` takes all three regardless, which would end a job under `nohup` or in the background.
    let ignored: Vec<_> =
        [libc::SIGHUP, libc::SIGINT, libc::SIGTERM].into_iter().filter(is_ignored).collect();
    let mut first = None;
    // This fails only when a handler is already in place, which is as good.
    let _ = ctrlc::set_handler(move || {
        REQUESTED.store(true, Ordering::Relaxed);
        if first.get_or_insert_with(Instant::now).elapsed() > ECHO {
            std::process::exit(Error::Interrupted.exit_status().into());
        }
    });
    for signal in ignored {
        // SAFETY: ignoring a signal runs no code of ours.
        unsafe { libc::signal(signal, libc::SIG_IGN) };
    }
}

fn is_ignored(&signal: &libc::c_int) -> bool {
    // SAFETY: zeros are a valid `sigaction`, and without a new action the call only fills it in.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &mut action);
        action.sa_sigaction == libc::SIG_IGN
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
