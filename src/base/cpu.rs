//! Chooses at run time between a plain build of a routine and one for newer processors.
//! Both come from the same integer code, so their results are identical.

/// Knows whether this processor has the bit and vector instructions of 2013 and later.
#[derive(Clone, Copy)]
pub struct Cpu {
    #[cfg(target_arch = "x86_64")]
    is_modern: bool,
}

#[cfg(target_arch = "x86_64")]
static IS_MODERN: std::sync::LazyLock<bool> = std::sync::LazyLock::new(|| {
    is_x86_feature_detected!("popcnt")
        && is_x86_feature_detected!("lzcnt")
        && is_x86_feature_detected!("bmi1")
        && is_x86_feature_detected!("bmi2")
        && is_x86_feature_detected!("avx2")
});

impl Cpu {
    #[inline(always)]
    pub fn detect() -> Self {
        Self {
            #[cfg(target_arch = "x86_64")]
            is_modern: *IS_MODERN,
        }
    }

    #[cfg(test)]
    pub const fn plain() -> Self {
        Self {
            #[cfg(target_arch = "x86_64")]
            is_modern: false,
        }
    }

    /// Runs `work` with the newer instructions if the processor has them. They reach only code that
    /// is inlined into `work`, hence the games' many `#[inline(always)]`. The arguments are passed
    /// apart from the closure so that they stay in registers.
    #[inline(always)]
    pub fn run<A, B, R>(self, a: A, b: B, work: impl FnOnce(A, B) -> R) -> R {
        #[cfg(target_arch = "x86_64")]
        if self.is_modern {
            #[target_feature(enable = "popcnt,lzcnt,bmi1,bmi2,avx2")]
            fn modern<A, B, R>(a: A, b: B, work: impl FnOnce(A, B) -> R) -> R {
                work(a, b)
            }
            // SAFETY: `is_modern` is set only after all these features were detected.
            return unsafe { modern(a, b, work) };
        }
        #[inline(never)]
        fn plain<A, B, R>(a: A, b: B, work: impl FnOnce(A, B) -> R) -> R {
            work(a, b)
        }
        plain(a, b, work)
    }
}

/// Starts to load an address into the cache.
#[inline(always)]
pub fn prefetch<T>(_address: *const T) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: a prefetch reads nothing that the program sees, and every x86-64 CPU has it.
    unsafe {
        std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(_address.cast());
    }
}

/// A simpler [`Cpu::run`], for work so long that the cost of passing its arguments does not matter.
#[inline(always)]
pub fn with_bit_instructions<R>(work: impl FnOnce() -> R) -> R {
    Cpu::detect().run(
        work,
        (),
        #[inline(always)]
        |work, ()| work(),
    )
}
