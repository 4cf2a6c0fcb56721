//! Chains and loops: runs of boxes with two free sides.

use super::board::{Degrees, Edges, Layout};
use super::mask::Mask;

/// The chains and loops of a position with nothing on offer.
#[derive(Clone, Copy, Debug)]
pub struct Chains<B> {
    /// Free edges between two boxes of one run.
    pub links: Edges<B>,
    /// The first and last boxes of chains of two or more.
    pub ends: B,
    /// Chains of one box.
    pub singles: B,
    /// The middle edge of each chain of two.
    pub pairs: Edges<B>,
    /// The boxes of loops and of chains of three or more.
    pub long: B,
}

impl<B: Mask> Chains<B> {
    /// `two` holds the boxes with two free sides.
    #[inline(always)]
    pub fn of(layout: &Layout<B>, free: Edges<B>, two: B) -> Self {
        let links = free & layout.between(two);
        let linked = layout.beside(links);
        let ends = layout.degrees(links).one;
        let pairs = links & layout.between(ends);
        Self { links, ends, singles: two & !linked, pairs, long: linked & !layout.beside(pairs) }
    }

    /// One edge that opens each chain of one box. Its other edge has the same effect.
    #[inline(always)]
    pub fn single_openings(&self, layout: &Layout<B>, free: Edges<B>) -> Edges<B> {
        let by_top = self.singles & free.horizontal;
        let by_bottom = (self.singles ^ by_top) & free.horizontal >> layout.stride;
        let by_left = self.singles ^ by_top ^ by_bottom;
        Edges { horizontal: by_top | by_bottom << layout.stride, vertical: by_left }
    }

    /// One edge that opens a long chain or loop. All of its edges have the same effect.
    #[inline(always)]
    pub fn opening(&self, layout: &Layout<B>, run: B) -> Edges<B> {
        (self.links & layout.around(run)).lowest()
    }
}

impl<B: Mask> Layout<B> {
    /// The boxes that can be reached from `seeds` across `links`, which must be inner edges.
    #[inline(always)]
    pub fn flood(&self, seeds: B, links: Edges<B>) -> B {
        let step = |boxes: B| {
            let vertically =
                boxes << self.stride & links.horizontal | (boxes & links.horizontal) >> self.stride;
            boxes | vertically | boxes << 1 & links.vertical | (boxes & links.vertical) >> 1
        };
        let mut reached = seeds;
        loop {
            // Two steps a round, since a mispredicted exit costs more than a step.
            let next = step(reached);
            reached = step(next);
            if reached == next {
                return reached;
            }
        }
    }

    /// Splits the boxes into the groups that `links` hold together.
    #[inline(always)]
    pub fn groups(&self, boxes: B, links: Edges<B>) -> Groups<'_, B> {
        Groups { layout: self, boxes, links }
    }

    /// The safe moves, but only one of a corner box's outer sides, since they have the same effect.
    #[inline(always)]
    pub fn distinct_safe(&self, free: Edges<B>, degrees: &Degrees<B>) -> Edges<B> {
        let outer = free.without(self.between(self.boxes));
        let flat = self.beside(Edges { vertical: B::NONE, ..outer });
        let repeats = Edges {
            horizontal: (outer.horizontal & self.boxes) << self.stride,
            vertical: self.around(flat).vertical | (outer.vertical & self.boxes) << 1,
        };
        self.safe(free, degrees).without(outer & repeats)
    }
}

/// See [`Layout::groups`].
pub struct Groups<'a, B> {
    layout: &'a Layout<B>,
    boxes: B,
    links: Edges<B>,
}

impl<B: Mask> Iterator for Groups<'_, B> {
    type Item = B;

    #[inline(always)]
    fn next(&mut self) -> Option<B> {
        if !self.boxes.any() {
            return None;
        }
        let group = self.layout.flood(self.boxes.lowest(), self.links);
        self.boxes &= !group;
        Some(group)
    }
}
