//! Bit-counting instructions, chosen at run time. Results are the same with and without them.

/// Runs `work` compiled for the CPU's bit instructions, if it has them.
///
/// This reaches only code that is inlined into `work`, hence the many `#[inline(always)]`.
#[inline(always)]
pub fn with_bit_instructions<R>(work: impl FnOnce() -> R) -> R {
    #[cfg(target_arch = "x86_64")]
    if is_x86_feature_detected!("popcnt")
        && is_x86_feature_detected!("bmi1")
        && is_x86_feature_detected!("bmi2")
    {
        #[target_feature(enable = "popcnt,bmi1,bmi2")]
        fn run<R>(work: impl FnOnce() -> R) -> R {
            work()
        }
        // SAFETY: the CPU has just been found to have all three features.
        return unsafe { run(work) };
    }

    #[inline(never)]
    fn run_portably<R>(work: impl FnOnce() -> R) -> R {
        work()
    }
    run_portably(work)
}
