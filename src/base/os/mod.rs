//! System calls.

mod group;

use std::io;
use std::os::fd::{AsFd, BorrowedFd};
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags, poll};
use rustix::io::Errno;
use rustix::time::{ClockId, clock_gettime};

pub use group::ProcessGroup;
pub use rustix::process::Signal;

/// The CPU time that the calling thread has used.
pub fn thread_cpu_time() -> Duration {
    clock_gettime(ClockId::ThreadCPUTime).try_into().unwrap_or_default()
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

/// Signals a child that has not been waited for.
pub fn signal(child: &std::process::Child, signal: Signal) {
    let _ = rustix::process::kill_process(rustix::process::Pid::from_child(child), signal);
}

pub fn never_block(pipe: impl AsFd) -> io::Result<()> {
    Ok(rustix::io::ioctl_fionbio(pipe, true)?)
}

/// Waits until a pipe can be read or `writable` written, and tells which can be read.
pub fn wait_for_pipes(
    readable: [Option<BorrowedFd>; 2],
    writable: Option<BorrowedFd>,
    longest: Duration,
) -> [bool; 2] {
    let reads = readable.iter().flatten().map(|pipe| PollFd::new(pipe, PollFlags::IN));
    let mut watched: arrayvec::ArrayVec<_, 3> =
        reads.chain(writable.iter().map(|pipe| PollFd::new(pipe, PollFlags::OUT))).collect();
    let _ = poll(&mut watched, longest.try_into().ok().as_ref());
    let mut ready = watched.iter().map(|pipe| !pipe.revents().is_empty());
    readable.map(|pipe| pipe.is_some() && ready.next() == Some(true))
}

/// Whether a file that exists failed to start for its format or its interpreter.
pub fn is_bad_executable(cause: &io::Error) -> bool {
    matches!(Errno::from_io_error(cause), Some(Errno::NOENT | Errno::NOEXEC))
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
