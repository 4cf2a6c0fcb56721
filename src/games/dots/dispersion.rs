//! How scattered the drawn edges are.
//!
//! A box is marked once any side is drawn. Marked boxes join into regions across free edges, and
//! dispersion is regions divided by marked boxes. Joining across drawn edges as well would hardly tell
//! one move from another by the time that the game is decided.

use super::board::{Degrees, Edges, Layout};
use super::chains::Chains;
use super::mask::Mask;

/// The regions of marked boxes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Regions {
    pub marked: i32,
    pub count: i32,
    /// Regions of three boxes or more, which tend to become one long chain each.
    pub large: i32,
}

impl Regions {
    #[inline(always)]
    pub fn of<B: Mask>(layout: &Layout<B>, free: Edges<B>, degrees: &Degrees<B>) -> Self {
        let marked = layout.boxes & !degrees.four;
        // Regions of one or two boxes are found as short chains are, without a flood.
        let parts = Chains::of(layout, free, marked);
        let mut large = 0;
        for _ in layout.groups(parts.long, parts.links) {
            large += 1;
        }
        let count = parts.singles.count() + parts.pairs.count() + large;
        Self { marked: marked.count(), count, large }
    }

    /// From 0 to 1.
    #[inline(always)]
    pub fn dispersion(self) -> f32 {
        self.count as f32 / self.marked.max(1) as f32
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::games::dots::reference::{Plain, random_positions};

    #[test]
    fn floods_agree_with_union_find() {
        for game in random_positions(600, 0..=84) {
            let regions = Regions::of(&game.layout, game.free, &game.layout.degrees(game.free));
            assert_eq!(regions, Plain::of(&game).regions(), "{game:?}");
        }
    }
}
