//! Chains and loops that stand alone, and the value of an endgame made of nothing else.

use super::board::{Edges, Layout};
use super::captures::{Captures, best_plan};
use super::chains::Chains;
use super::mask::Mask;

/// The chains and loops that touch no other box. Only their lengths matter.
///
/// Chains of `a` and `b` boxes, both four or more, are worth the same as one of `a + b - 4`, and
/// likewise loops of eight or more, so one of each stands for all.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(C, align(8))]
pub struct Loose {
    /// How many chains have one, two and three boxes.
    chains: [u8; 3],
    /// How many loops have four and six boxes.
    loops: [u8; 2],
    big_chain: u8,
    big_loop: u8,
    boxes: u8,
}

/// A loose chain or loop given to the opponent.
#[derive(Clone, Copy, Debug)]
pub struct Handout {
    pub taken: i32,
    pub declined: i32,
    pub rest: Loose,
}

impl Loose {
    #[inline(always)]
    fn add(&mut self, length: u8, is_loop: bool) {
        self.boxes += length;
        let (big, overlap) = match (is_loop, length) {
            (false, ..=3) => return self.chains[usize::from(length - 1)] += 1,
            (true, ..=6) => return self.loops[usize::from(length == 6)] += 1,
            (false, _) => (&mut self.big_chain, 4),
            (true, _) => (&mut self.big_loop, 8),
        };
        let overlap = if *big == 0 { 0 } else { overlap };
        *big += length - overlap;
        self.boxes -= overlap;
    }

    /// Two chains of one box, or two of two, are worth nothing: whoever is given one opens the other.
    #[inline(always)]
    pub fn without_twins(mut self) -> Self {
        let [singles, pairs, threes] = self.chains;
        self.boxes -= (singles & !1) + 2 * (pairs & !1);
        Self { chains: [singles & 1, pairs & 1, threes], ..self }
    }

    #[inline(always)]
    fn word(self) -> u64 {
        let Self { chains: [a, b, c], loops: [d, e], big_chain, big_loop, boxes } = self;
        u64::from_le_bytes([a, b, c, d, e, big_chain, big_loop, boxes])
    }

    #[inline(always)]
    fn hand_out(mut self, taken: u8, declined: i32) -> Option<Handout> {
        self.boxes -= taken;
        (taken > 0).then_some(Handout { taken: taken.into(), declined, rest: self })
    }

    /// The shortest chain of one or two boxes, opened so that it cannot be declined.
    #[inline(always)]
    pub fn open_short_chain(mut self) -> Option<Handout> {
        let index = usize::from(self.chains[0] == 0);
        self.chains[index] = self.chains[index].checked_sub(1)?;
        self.hand_out(index as u8 + 1, 0)
    }

    /// The shortest long chain; opening a longer one is never better.
    #[inline(always)]
    pub fn open_long_chain(mut self) -> Option<Handout> {
        if self.chains[2] > 0 {
            self.chains[2] -= 1;
            return self.hand_out(3, 2);
        }
        Self { big_chain: 0, ..self }.hand_out(self.big_chain, 2)
    }

    /// The shortest loop.
    #[inline(always)]
    pub fn open_loop(mut self) -> Option<Handout> {
        let index = usize::from(self.loops[0] == 0);
        if self.loops[index] > 0 {
            self.loops[index] -= 1;
            return self.hand_out(4 + 2 * index as u8, 4);
        }
        Self { big_loop: 0, ..self }.hand_out(self.big_loop, 4)
    }

    /// The mover's margin when nothing else is left. The short chains go first, in turn.
    #[inline(always)]
    fn value(self) -> i32 {
        let mut value = -self.controller_margin();
        if self.chains[1] % 2 == 1 {
            value = -2 - value;
        }
        if self.chains[0] % 2 == 1 {
            value = -1 - value;
        }
        value
    }

    /// What the long chains and loops are worth to the player who need not open them, by the
    /// closed form in Daniel Allcock, "Best play in Dots and Boxes endgames" (2019).
    #[inline(always)]
    fn controller_margin(self) -> i32 {
        let [singles, pairs, threes] = self.chains.map(i32::from);
        let [fours, sixes] = self.loops.map(i32::from);
        let size = i32::from(self.boxes) - singles - 2 * pairs;
        let chains = threes + i32::from(self.big_chain > 0);
        let loops = fours + sixes + i32::from(self.big_loop > 0);
        let bonus = match (chains, loops) {
            (0, 0) => return 0,
            (0, _) => 8,
            (_, 1..) if self.big_chain == 0 => 6,
            _ => 4,
        };
        let controlled = size - 4 * chains - 8 * loops + bonus;
        if controlled >= 2 {
            controlled
        } else if controlled == 0 && fours > 0 && (fours, threes, size) != (1, 2, 10) {
            0
        } else if threes > 1 || threes == 1 && size % 4 != 3 {
            2 - size % 2
        } else if controlled + 4 * fours >= 2 {
            4 - (controlled.rem_euclid(8) - 4).abs()
        } else {
            let swing = if fours % 2 == 1 { -1 } else { 1 };
            2 + swing * [2, 1, 0, 1][size as usize % 4]
        }
    }
}

/// A position with nothing on offer, with its loose chains and loops taken off the board.
#[derive(Clone, Copy, Debug, Default)]
pub struct Reduced<B> {
    /// The free edges of the parts that still hold a box with three or four free sides.
    pub core: Edges<B>,
    pub loose: Loose,
}

impl<B: Mask> Reduced<B> {
    /// Splits the `free` edges into the core and the chains and loops that stand alone, which are
    /// added to `loose`.
    #[inline(always)]
    pub fn new(layout: &Layout<B>, free: Edges<B>, mut loose: Loose) -> Self {
        let degrees = layout.degrees(free);
        let inner = free & layout.between(layout.boxes);
        let detached = degrees.two & !layout.flood(degrees.joints(), inner);
        let outer = layout.beside(free ^ inner);
        for run in layout.groups(detached, inner) {
            loose.add(run.count() as u8, !(run & outer).any());
        }
        Self { core: free.without(layout.around(detached)), loose }
    }

    /// The number of open boxes. No margin can exceed it, and every margin has its parity.
    #[inline(always)]
    pub fn boxes(&self, layout: &Layout<B>) -> i32 {
        layout.beside(self.core).count() + i32::from(self.loose.boxes)
    }

    #[inline(always)]
    pub fn key(&self) -> u64 {
        self.core.hash(self.loose.word())
    }

    /// The mover's margin, if only loose chains and loops are left.
    #[inline(always)]
    pub fn closed_form(&self) -> Option<i32> {
        if self.core.any() { None } else { Some(self.loose.value()) }
    }
}

/// The mover's margin in a position without safe moves, if each player opens the shortest chain
/// and the other keeps control when that pays. It is exact where no chains meet.
#[inline(always)]
pub fn play_out_chains<B: Mask>(layout: &Layout<B>, mut free: Edges<B>) -> i32 {
    let mut handouts = arrayvec::ArrayVec::<(u8, u8), 128>::new();
    loop {
        let degrees = layout.degrees(free);
        if !degrees.joints().any() {
            break;
        }
        let edge = cheapest_opening(layout, free, degrees.two);
        let captures = Captures::of(layout, free ^ edge);
        handouts.push((captures.taken as u8, captures.declined as u8));
        free = captures.rest;
    }
    let mut value = Reduced::new(layout, free, Loose::default()).loose.value();
    for &(taken, declined) in handouts.iter().rev() {
        value = -best_plan(taken.into(), declined.into(), value);
    }
    value
}

/// The edge that opens the chain or loop which costs least to give away.
#[inline(always)]
pub fn cheapest_opening<B: Mask>(layout: &Layout<B>, free: Edges<B>, two: B) -> Edges<B> {
    let chains = Chains::of(layout, free, two);
    if chains.singles.any() {
        return (free & layout.around(chains.singles.lowest())).lowest();
    }
    if chains.pairs.any() {
        return chains.pairs.lowest();
    }
    let mut cheapest = (i32::MAX, B::NONE);
    for run in layout.groups(chains.long, chains.links) {
        let price_of_control = if (run & chains.ends).any() { 4 } else { 8 };
        cheapest = cheapest.min((run.count() - price_of_control, run));
    }
    chains.opening(layout, cheapest.1)
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use rand::RngExt;

    use super::*;
    use crate::base::seed::Seed;

    type Runs = Vec<(u8, bool)>;

    fn by_trying_every_order(runs: &Runs, known: &mut BTreeMap<Runs, i32>) -> i32 {
        if let Some(&value) = known.get(runs) {
            return value;
        }
        let open = |index| {
            let mut rest = runs.clone();
            let (length, is_loop) = rest.remove(index);
            let declined = if is_loop { 4 } else { 2 * i32::from(length > 2) };
            -best_plan(length.into(), declined, by_trying_every_order(&rest, known))
        };
        let value = (0..runs.len()).map(open).max().unwrap_or(0);
        known.insert(runs.clone(), value);
        value
    }

    #[test]
    fn the_closed_form_equals_trying_every_order() {
        let chains = [1, 2, 3, 3, 3, 4, 5, 6, 9].map(|length| (length, false));
        let loops = [4, 4, 4, 6, 6, 6, 8, 10].map(|length| (length, true));
        let kinds = [&chains[..], &loops].concat();
        let (mut rng, mut known) = (Seed(1).rng(), BTreeMap::new());
        for _ in 0..4000 {
            let count = rng.random_range(0..10);
            let mut runs: Runs =
                (0..count).map(|_| kinds[rng.random_range(0..kinds.len())]).collect();
            runs.sort_unstable();
            let mut loose = Loose::default();
            runs.iter().for_each(|&(length, is_loop)| loose.add(length, is_loop));
            assert_eq!(loose.value(), by_trying_every_order(&runs, &mut known), "{runs:?}");
        }
    }
}
