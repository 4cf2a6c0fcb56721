//! The seed tree: every random stream derives from the run's seed, a purpose and an index.

use rand::SeedableRng;
use serde::{Deserialize, Serialize};

/// The generator used everywhere; its stream is the same on every platform.
pub type Rng = rand::rngs::Xoshiro256PlusPlus;

/// A seed, from which further independent seeds are derived by name or by number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Seed(pub u64);

impl Seed {
    /// The branch for a named purpose.
    pub fn purpose(self, name: &str) -> Self {
        name.bytes().fold(self, |seed, byte| seed.index(byte.into()))
    }

    /// The branch for a numbered item.
    pub fn index(self, index: u64) -> Self {
        Self(mix(mix(self.0) ^ index))
    }

    pub fn rng(self) -> Rng {
        Rng::seed_from_u64(self.0)
    }
}

/// One step of SplitMix64: a bijection that spreads every input bit over the output.
pub const fn mix(value: u64) -> u64 {
    let value = value.wrapping_add(0x9e37_79b9_7f4a_7c15);
    let value = (value ^ (value >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let value = (value ^ (value >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    value ^ (value >> 31)
}

#[cfg(test)]
mod tests {
    use super::*;
    use rand::Rng as _;

    /// Stored runs resume only while these streams stay as they are.
    #[test]
    fn streams_are_pinned() {
        assert_eq!(mix(0), 0xe220_a839_7b1d_cdaf);
        assert_eq!(Seed(0).rng().next_u64(), 0x5317_5d61_490b_23df);
        assert_eq!(Seed(7).purpose("a").index(3), Seed(mix(mix(mix(mix(7) ^ 97)) ^ 3)));
    }
}
