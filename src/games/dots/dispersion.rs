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
        let parts = Chains::of(layout, free, marked);
        // By Euler's formula, since holes are fewer and smaller than regions.
        let count = marked.count() - parts.links.count() + holes(layout, parts.links);
        let large = count - parts.singles.count() - parts.pairs.count();
        Self { marked: marked.count(), count, large }
    }

    /// From 0 to 1.
    #[inline(always)]
    pub fn dispersion(self) -> f32 {
        self.count as f32 / self.marked.max(1) as f32
    }
}

/// The groups of dots that the links, as paths from box to box, cut off from the border.
#[inline(always)]
fn holes<B: Mask>(layout: &Layout<B>, links: Edges<B>) -> i32 {
    let walls = layout.edges.without(links);
    // A flood of dots, unlike one of boxes, goes along edges and not across them.
    let ways =
        Edges { horizontal: walls.vertical << layout.stride, vertical: walls.horizontal << 1 };
    let inner = layout.boxes & layout.boxes << (layout.stride + 1);
    let enclosed = inner & !layout.flood(!inner, ways);
    let joined = ways.horizontal | ways.vertical | walls.horizontal | walls.vertical;
    (enclosed & !joined).count() + layout.groups(enclosed & joined, ways).count() as i32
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
