//! The evaluation's look at how a game would end.

use std::cell::Cell;

use super::board::{Edges, Layout};
use super::endgame::play_out_chains;
use super::mask::Mask;
use crate::base::cpu::with_bit_instructions;

/// The mover's margin, with nothing on offer, if both sides make the safe moves in a fixed order
/// and then play out the chains. While safe moves remain it is the sum of two such games, which
/// make them in opposite orders.
pub fn forecast<B: Mask>(layout: &Layout<B>, free: Edges<B>) -> i32 {
    with_bit_instructions(
        #[inline(always)]
        move || {
            let mut sum = 0;
            for backwards in [false, true] {
                let (mut rest, mut sign) = (free, 1);
                loop {
                    let safe = layout.safe(rest, &layout.degrees(rest));
                    if !safe.any() {
                        break;
                    }
                    rest = rest ^ if backwards { safe.highest() } else { safe.lowest() };
                    sign = -sign;
                }
                sum += sign * ending(layout, rest);
                if rest == free {
                    break;
                }
            }
            sum
        },
    )
}

const ENDING_BITS: u32 = 11;

thread_local! {
    /// Recent endings with their margins. These do not depend on the weights, so all players on a
    /// thread share them.
    static ENDINGS: [Cell<([u64; 3], i32)>; 1 << ENDING_BITS] =
        const { [const { Cell::new(([0; 3], 0)) }; 1 << ENDING_BITS] };
}

/// [`play_out_chains`], remembered: most positions of one search lead to a few endings.
#[inline(always)]
fn ending<B: Mask>(layout: &Layout<B>, free: Edges<B>) -> i32 {
    let board = (layout.grid.rows << 8 | layout.grid.cols) as u64;
    let key = [free.horizontal.word(), free.vertical.word(), board];
    let scattered = (key[0] ^ key[1].rotate_left(29)).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    let slot = (scattered >> (64 - ENDING_BITS)) as usize;
    let (known, margin) = ENDINGS.with(|endings| endings[slot].get());
    if known == key {
        return margin;
    }
    let margin = play_out_chains(layout, free);
    ENDINGS.with(|endings| endings[slot].set((key, margin)));
    margin
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::games::dots::captures::Captures;
    use crate::games::dots::reference::random_positions;

    #[test]
    fn a_remembered_ending_is_the_one_played_out_on_any_board() {
        let mut endings = 0;
        for game in random_positions(3000, 0..=25) {
            let (layout, free) = (&game.layout, Captures::of(&game.layout, game.free).rest);
            if !layout.safe(free, &layout.degrees(free)).any() {
                let played = play_out_chains(layout, free);
                assert_eq!([ending(layout, free), ending(layout, free)], [played; 2], "{game:?}");
                endings += 1;
            }
        }
        assert!(endings > 1000);
    }
}
