//! System calls. `unix` and `windows` define the same names.

#[cfg(unix)]
mod unix;
#[cfg(windows)]
mod windows;

use std::path::PathBuf;
use std::sync::OnceLock;
use std::time::{Duration, Instant};

#[cfg(unix)]
pub use unix::*;
#[cfg(windows)]
pub use windows::*;

/// How a program is asked to end. Windows cannot ask, and just ends it.
#[derive(Clone, Copy)]
pub enum Signal {
    Terminate,
    HangUp,
}

/// Set where the running program is an interpreter, and this script is what starts evoply.
pub static LAUNCHER: OnceLock<PathBuf> = OnceLock::new();

/// What starts another evoply like this one.
pub fn own_program() -> crate::base::error::Result<PathBuf> {
    LAUNCHER
        .get()
        .cloned()
        .map_or_else(std::env::current_exe, Ok)
        .map_err(crate::base::error::Error::failed)
}

/// Whether something comes true within a time, for what has no event to wait on.
pub fn wait_until(time: Duration, mut is_true: impl FnMut() -> bool) -> bool {
    let began = Instant::now();
    while !is_true() {
        if began.elapsed() >= time {
            return false;
        }
        std::thread::sleep(Duration::from_millis(2));
    }
    true
}

/// Makes room for `more` items if the system has it to spare, and else warns, once.
pub fn try_grow<T>(items: &mut Vec<T>, more: usize) -> bool {
    /// Left for the small allocations, whose failure would abort the program.
    const SPARE: usize = 128 << 20;
    static WARNING: std::sync::Once = std::sync::Once::new();
    let bytes = (items.len() + more) * size_of::<T>();
    let is_spare =
        || std::hint::black_box(&mut Vec::<u8>::new()).try_reserve(bytes + SPARE).is_ok();
    let has_grown = (bytes < SPARE / 16 || is_spare()) && items.try_reserve_exact(more).is_ok();
    if !has_grown {
        WARNING.call_once(|| {
            super::progress::warn(
                "memory is short, so a search has less than its `memory` and may not repeat; \
                 lower `memory` or the number of threads",
            )
        });
    }
    has_grown
}

/// With small pages, nearly every probe of a large table also misses the cache of addresses.
pub fn prefer_huge_pages<T>(_untouched: &mut [T]) {
    #[cfg(target_os = "linux")]
    {
        const PAGE: usize = 2 << 20;
        let start = _untouched.as_mut_ptr().cast::<u8>();
        let skipped = start.align_offset(PAGE);
        let length = size_of_val(_untouched).saturating_sub(skipped) / PAGE * PAGE;
        if length > 0 {
            // SAFETY: the range lies inside the slice, and this advice changes none of its bytes.
            let _ = unsafe {
                rustix::mm::madvise(
                    start.add(skipped).cast(),
                    length,
                    rustix::mm::Advice::LinuxHugepage,
                )
            };
        }
    }
}
