//! Games played on by simple rules, as fast as they go.

use std::mem::MaybeUninit;

use rand::Rng as _;

use super::board::{Edges, Layout};
use super::captures::{Captures, best_plan};
use super::endgame::{cheapest_opening, play_out_chains};
use super::features::View;
use super::mask::Mask;
use crate::base::seed::Rng;
use crate::games::MAX_MOVES;

/// Items to be drawn in random order, on the stack.
struct Urn<T> {
    items: [MaybeUninit<T>; MAX_MOVES],
    len: usize,
}

/// Each draw uses at most 8 bits of a random word, so this many leave a bias below 2^-16, and
/// below 2^-28 on 5x5.
const DRAWS_PER_WORD: usize = 6;

impl<T: Copy> Urn<T> {
    #[inline(always)]
    fn new() -> Self {
        Self { items: [const { MaybeUninit::uninit() }; MAX_MOVES], len: 0 }
    }

    #[inline(always)]
    fn put<B: Mask>(&mut self, mut set: B, item: impl Fn(B) -> T) {
        let mut len = self.len;
        while set.any() {
            self.items[len].write(item(set.lowest()));
            (set, len) = (set.rest(), len + 1);
        }
        self.len = len;
    }

    /// Draws an item from an urn that is not empty, using up the high bits of `entropy`.
    #[inline(always)]
    fn draw(&mut self, entropy: &mut u64) -> T {
        let product = u128::from(*entropy) * self.len as u128;
        *entropy = product as u64;
        self.len = self.len.checked_sub(1).expect("the urn is not empty");
        let (index, last) = ((product >> 64) as usize % MAX_MOVES, self.len % MAX_MOVES);
        let item = self.items[index];
        self.items[index] = self.items[last];
        // SAFETY: `index` is below the old length, and all items below it have been written.
        unsafe { item.assume_init() }
    }
}

/// The mover's future margin when both sides play uniformly at random.
///
/// The game is drawn backwards: a box then falls to the first of its sides to come up, and once
/// every box has fallen only the number of the remaining moves matters.
#[inline(always)]
pub fn random_margin<B: Mask>(layout: &Layout<B>, free: Edges<B>, rng: &mut Rng) -> i32 {
    let mut urn = Urn::new();
    urn.put(free.horizontal, |edge| edge | edge >> layout.stride);
    urn.put(free.vertical, |edge| edge | edge >> 1);
    let boxes = layout.beside(free);
    // `other` has all bits set while the player to move is not the one who makes the last move.
    let (mut open, mut other, mut others_boxes) = (boxes, B::NONE, B::NONE);
    while open.any() {
        let mut entropy = rng.next_u64();
        for _ in 0..DRAWS_PER_WORD.min(urn.len) {
            let closed = urn.draw(&mut entropy) & open;
            open ^= closed;
            others_boxes |= closed & other;
            other ^= B::all_if(!closed.any());
        }
    }
    let last_movers_margin = boxes.count() - 2 * others_boxes.count();
    if other.any() == (urn.len % 2 == 1) { last_movers_margin } else { -last_movers_margin }
}

/// The mover's future margin when both sides take what is offered, make random safe moves, then
/// open the shortest chain and keep control when that pays.
#[inline(always)]
pub fn greedy_margin<B: Mask>(layout: &Layout<B>, free: Edges<B>, rng: &mut Rng) -> i32 {
    let Captures { taken, declined, rest: mut free, .. } = Captures::of(layout, free);
    let degrees = layout.degrees(free);
    let safe = layout.safe(free, &degrees);
    let mut urn = Urn::new();
    urn.put(safe.horizontal, |horizontal| Edges { horizontal, ..Edges::NONE });
    urn.put(safe.vertical, |vertical| Edges { vertical, ..Edges::NONE });
    let (mut joints, mut untouched, mut sign) = (degrees.joints(), degrees.four, 1);
    while urn.len > 0 {
        let mut entropy = rng.next_u64();
        for _ in 0..DRAWS_PER_WORD.min(urn.len) {
            let edge = urn.draw(&mut entropy);
            let touched = layout.beside(edge);
            let still_safe = !(touched & !joints).any();
            let played = B::all_if(still_safe);
            joints &= !(touched & played) | untouched;
            untouched &= !(touched & played);
            free = free ^ edge & Edges { horizontal: played, vertical: played };
            sign *= 1 - 2 * i32::from(still_safe);
        }
    }
    best_plan(taken, declined, sign * play_out_chains(layout, free))
}

/// One of the edges, of which there must be some, with equal chance.
#[inline(always)]
pub fn random_edge<B: Mask>(edges: Edges<B>, rng: &mut Rng) -> Edges<B> {
    let index = ((u128::from(rng.next_u64()) * edges.count() as u128) >> 64) as i32;
    let flat = edges.horizontal.count();
    let is_flat = index < flat;
    let (mut set, skipped) =
        if is_flat { (edges.horizontal, index) } else { (edges.vertical, index - flat) };
    for _ in 0..skipped {
        set = set.rest();
    }
    let horizontal = set.lowest() & B::all_if(is_flat);
    Edges { horizontal, vertical: set.lowest() ^ horizontal }
}

/// One move in the manner of [`greedy_margin`], for playouts that are cut short.
#[inline(always)]
pub fn greedy_edge<B: Mask>(layout: &Layout<B>, free: Edges<B>, rng: &mut Rng) -> Edges<B> {
    let degrees = layout.degrees(free);
    if degrees.one.any() {
        let (capture, deal) = Captures::of(layout, free).moves(layout, free);
        return if deal.any() && View::of(layout, free, 0).sign < 0 { deal } else { capture };
    }
    let safe = layout.safe(free, &degrees);
    if safe.any() { random_edge(safe, rng) } else { cheapest_opening(layout, free, degrees.two) }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::seed::Seed;
    use crate::games::Game;
    use crate::games::dots::reference::{Plain, random_positions};

    #[test]
    fn random_playouts_average_the_exact_expectation() {
        const PLAYOUTS: i32 = 4000;
        let mut rng = Seed(2).rng();
        for game in random_positions(60, 1..=14) {
            let margins = (0..PLAYOUTS).map(|_| random_margin(&game.layout, game.free, &mut rng));
            let (sum, squares) = margins.fold((0, 0), |(a, b), m| (a + m, b + m * m));
            let error = f64::from(sum) / f64::from(PLAYOUTS) - Plain::of(&game).random_margin();
            let deviation = f64::from(squares).sqrt() / f64::from(PLAYOUTS);
            assert!(error.abs() <= 4.5 * deviation + 1e-9, "off by {error} in {game:?}");
        }
    }

    #[test]
    fn greedy_playouts_are_perfect_where_no_chains_meet() {
        let (mut rng, mut tried) = (Seed(3).rng(), 0);
        for game in random_positions(500, 1..=13) {
            if game.layout.degrees(game.free).joints() == 0 {
                let margin = greedy_margin(&game.layout, game.free, &mut rng);
                assert_eq!(margin, Plain::of(&game).minimax(), "{game:?}");
                tried += 1;
            }
        }
        assert!(tried > 100);
    }

    #[test]
    fn greedy_moves_beat_random_ones() {
        let mut rng = Seed(4).rng();
        for _ in 0..20 {
            let mut game = crate::games::dots::SmallDots::new(5, 5).unwrap();
            while game.outcome().is_none() {
                let edge = match game.to_move().index() {
                    0 => greedy_edge(&game.layout, game.free, &mut rng),
                    _ => random_edge(game.free, &mut rng),
                };
                game.play(game.layout.move_of(edge));
            }
            assert!(game.margin() > Some(0.0));
        }
    }
}
