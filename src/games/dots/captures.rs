//! Boxes on offer, and the choice between taking them all and double-dealing.
//!
//! Taking a box is at least as good as any move that takes none, unless it would turn that move
//! into a capture too. So the mover has at most two plans: take everything and move again, or take
//! all but the last two boxes of a chain (four of a loop) and make the opponent move after those.

use super::board::{Edges, Layout};
use super::mask::Mask;

/// What comes of taking every box that can be taken in this turn.
#[derive(Clone, Copy, Debug)]
pub struct Captures<B> {
    /// The boxes to be had.
    pub taken: i32,
    /// The boxes that a double-deal would leave to the opponent: 2 or 4, or 0 if there is none.
    pub declined: i32,
    /// The edges that would double-deal.
    deals: Edges<B>,
    /// The edges that stay free, with nothing on offer.
    pub rest: Edges<B>,
}

/// The mover's margin from the better of two plans: taking all `taken` boxes, or leaving the last
/// `declined` of them. `rest` is the margin of whoever has to move once they are gone.
#[inline(always)]
pub fn best_plan(taken: i32, declined: i32, rest: i32) -> i32 {
    taken + if declined == 0 { rest } else { rest.max(-2 * declined - rest) }
}

impl<B: Mask> Captures<B> {
    #[inline(always)]
    pub fn of(layout: &Layout<B>, free: Edges<B>) -> Self {
        let (mut rest, mut offered) = (free, layout.degrees(free).one);
        if !offered.any() {
            return Self { taken: 0, declined: 0, deals: Edges::NONE, rest };
        }
        while offered.any() {
            rest = rest.without(layout.around(offered));
            offered = layout.degrees(rest).one;
        }
        // The boxes taken form trees, each with at most one edge that leads out of it.
        let drawn = free ^ rest;
        let taken = layout.beside(drawn) & !layout.beside(rest);
        let inner = drawn & layout.between(taken);
        let exits = (drawn ^ inner) & layout.around(layout.beside(inner));
        let (declined, deals) = if exits.any() {
            (2, exits)
        } else {
            let middles = inner & layout.between(taken & !layout.degrees(inner).one);
            (4 * i32::from(middles.any()), middles)
        };
        Self { taken: taken.count(), declined, deals, rest }
    }

    /// A best capture, and the double-deal if the time to choose has come.
    #[inline(always)]
    pub fn moves(&self, layout: &Layout<B>, free: Edges<B>) -> (Edges<B>, Edges<B>) {
        let deal = self.deals.lowest();
        let mut reserved = deal;
        for kept in (layout.beside(deal) & !layout.beside(self.rest)).members() {
            reserved = reserved | (layout.around(kept) & free).without(deal).lowest();
        }
        let captures = free & layout.around(layout.degrees(free).one);
        let forced = captures.without(reserved);
        if forced.any() { (forced.lowest(), Edges::NONE) } else { (captures.lowest(), deal) }
    }
}
