//! The integers that serve as sets of boxes or edges.

use std::fmt::Debug;
use std::ops::{BitAnd, BitAndAssign, BitOr, BitOrAssign, BitXor, BitXorAssign, Not, Shl, Shr};

/// A set with one bit for each dot of the board.
pub trait Mask:
    'static
    + Copy
    + Debug
    + Default
    + Ord
    + Send
    + Sync
    + BitAnd<Output = Self>
    + BitOr<Output = Self>
    + BitXor<Output = Self>
    + Not<Output = Self>
    + BitAndAssign
    + BitOrAssign
    + BitXorAssign
    + Shl<u32, Output = Self>
    + Shr<u32, Output = Self>
{
    /// How many members there is room for.
    const BITS: u32;
    const NONE: Self;

    fn bit(place: u32) -> Self;
    fn count(self) -> i32;
    /// The place of the lowest member.
    fn first(self) -> u32;
    /// The lowest member alone.
    fn lowest(self) -> Self;
    /// The highest member alone.
    fn highest(self) -> Self;
    /// All but the lowest member.
    fn rest(self) -> Self;
    /// Everything or nothing, without a branch.
    fn all_if(condition: bool) -> Self;
    /// A word for hashing: the set itself where it fits.
    fn word(self) -> u64;

    #[inline(always)]
    fn any(self) -> bool {
        self != Self::NONE
    }

    /// Each member alone, from the lowest.
    #[inline(always)]
    fn members(mut self) -> impl Iterator<Item = Self> {
        std::iter::from_fn(move || {
            let member = self.any().then(|| self.lowest());
            self = self.rest();
            member
        })
    }
}

macro_rules! implement_mask {
    ($integer:ty, $word:expr) => {
        impl Mask for $integer {
            const BITS: u32 = <$integer>::BITS;
            const NONE: Self = 0;

            #[inline(always)]
            fn bit(place: u32) -> Self {
                1 << place
            }
            #[inline(always)]
            fn count(self) -> i32 {
                self.count_ones() as i32
            }
            #[inline(always)]
            fn first(self) -> u32 {
                self.trailing_zeros()
            }
            #[inline(always)]
            fn lowest(self) -> Self {
                self & self.wrapping_neg()
            }
            #[inline(always)]
            fn highest(self) -> Self {
                self & 1 << (self | 1).ilog2()
            }
            #[inline(always)]
            fn rest(self) -> Self {
                self & self.wrapping_sub(1)
            }
            #[inline(always)]
            fn all_if(condition: bool) -> Self {
                Self::from(condition).wrapping_neg()
            }
            #[inline(always)]
            fn word(self) -> u64 {
                $word(self)
            }
        }
    };
}

implement_mask!(u64, |set| set);
implement_mask!(u128, |set| set as u64 ^ crate::base::seed::mix((set >> 64) as u64));
