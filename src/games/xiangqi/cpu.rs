//! Chooses at run time between a plain build of a routine and one for newer processors.
//! Both come from the same integer code, so their results are identical.

/// Knows whether this processor has the bit instructions of 2013 and later.
#[derive(Clone, Copy)]
pub struct Cpu {
    #[cfg(target_arch = "x86_64")]
    is_modern: bool,
}

impl Cpu {
    pub fn detect() -> Self {
        Self {
            #[cfg(target_arch = "x86_64")]
            is_modern: is_x86_feature_detected!("popcnt")
                && is_x86_feature_detected!("bmi1")
                && is_x86_feature_detected!("bmi2"),
        }
    }

    #[cfg(test)]
    pub const fn plain() -> Self {
        Self {
            #[cfg(target_arch = "x86_64")]
            is_modern: false,
        }
    }

    /// Only what is inlined into `work` gains. Arguments are passed apart to stay in registers.
    #[inline(always)]
    pub fn run<A, B, R>(self, a: A, b: B, work: impl FnOnce(A, B) -> R) -> R {
        #[cfg(target_arch = "x86_64")]
        if self.is_modern {
            #[target_feature(enable = "popcnt,bmi1,bmi2")]
            fn modern<A, B, R>(a: A, b: B, work: impl FnOnce(A, B) -> R) -> R {
                work(a, b)
            }
            // SAFETY: `is_modern` is set only after these three features were detected.
            return unsafe { modern(a, b, work) };
        }
        #[inline(never)]
        fn plain<A, B, R>(a: A, b: B, work: impl FnOnce(A, B) -> R) -> R {
            work(a, b)
        }
        plain(a, b, work)
    }
}
