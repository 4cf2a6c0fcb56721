//! Variable-length search: at the nominal depth, one of each group of siblings goes further.

use serde::{Deserialize, Serialize};

use crate::base::seed::mix;
use crate::games::{Cursor, Move, RankedList};

/// Which sibling is searched beyond the nominal depth.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Variable {
    #[default]
    Off,
    /// The one with the highest dispersion.
    Dispersion,
    /// Any one: the control that shows whether dispersion matters.
    Random,
}

impl Variable {
    /// The move that is searched further. Only moves that end the turn compete, since the others
    /// cost no depth anyway. Ties are broken by a hash of `salt` and the child's key, so that a
    /// position has the same favourite on every path to it.
    pub(super) fn favourite(self, cursor: &mut impl Cursor, salt: u64) -> Move {
        if self == Self::Off {
            return Move::NONE;
        }
        let mut moves = RankedList::new();
        cursor.noisy_moves(&mut moves);
        cursor.quiet_moves(&mut moves);
        let mover = cursor.to_move();
        let mut favourite = (Move::NONE, (f32::NEG_INFINITY, 0));
        for ranked in &moves {
            if cursor.make(ranked.mv) {
                let dispersion = if self == Self::Dispersion { cursor.dispersion() } else { 0.0 };
                let merit = (dispersion, mix(cursor.key() ^ salt));
                if cursor.to_move() != mover && merit > favourite.1 {
                    favourite = (ranked.mv, merit);
                }
                cursor.unmake(ranked.mv);
            }
        }
        favourite.0
    }
}
