//! The CPU time of a process and its descendants, which only Linux shows in /proc.

use std::fs::{read_dir, read_to_string};
use std::path::Path;
use std::sync::LazyLock;
use std::time::Duration;

/// Whether this system tells the CPU time of a running program and of its descendants.
pub fn can_time_programs() -> bool {
    static LISTS_CHILDREN: LazyLock<bool> =
        LazyLock::new(|| Path::new("/proc/thread-self/children").exists());
    *LISTS_CHILDREN
}

/// Zero for a process that is gone.
pub(super) fn cpu_time(process: u32) -> Duration {
    // The children are listed last, so that one which ends meanwhile is not counted twice.
    let own =
        [own_time(process), ended_children_time(process)].into_iter().flatten().sum::<Duration>();
    let threads = read_dir(format!("/proc/{process}/task")).into_iter().flatten().flatten();
    let children: String =
        threads.filter_map(|thread| read_to_string(thread.path().join("children")).ok()).collect();
    own + children.split_whitespace().flat_map(str::parse).map(cpu_time).sum()
}

/// /proc rounds this down to 10 ms, which may be the whole life of an engine that plays one game.
#[cfg(target_os = "linux")]
fn own_time(process: u32) -> Option<Duration> {
    // SAFETY: zeros are a valid clock and a valid time, and each call only fills in one of them.
    unsafe {
        let (mut clock, mut time) = std::mem::zeroed();
        let is_read = libc::clock_getcpuclockid(process.cast_signed(), &mut clock) == 0
            && libc::clock_gettime(clock, &mut time) == 0;
        is_read.then(|| Duration::new(time.tv_sec as u64, time.tv_nsec as u32))
    }
}

#[cfg(not(target_os = "linux"))]
fn own_time(_process: u32) -> Option<Duration> {
    None
}

/// The fields `cutime` and `cstime`, which proc_pid_stat(5) numbers 16 and 17.
fn ended_children_time(process: u32) -> Option<Duration> {
    let status = std::fs::read(format!("/proc/{process}/stat")).ok()?;
    let status = String::from_utf8_lossy(&status);
    // The second field is the program's name in brackets, and may hold any character.
    let fields = status.rsplit_once(')')?.1.split_whitespace();
    let ticks: u64 = fields.skip(16 - 3).take(2).flat_map(str::parse::<u64>).sum();
    // SAFETY: the call takes no pointer.
    let ticks_a_second = unsafe { libc::sysconf(libc::_SC_CLK_TCK) };
    Duration::from_secs(ticks).checked_div(ticks_a_second as u32)
}
