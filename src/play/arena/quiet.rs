//! Playing out the pending captures of a position, since a static score means little before them.

use crate::games::definition::Definition;
use crate::games::{Game, registry};

/// A position whose exchanges need more nodes than this is too wild to learn from.
const MOST_NODES: u32 = 400;
/// In pawns, and beyond all material.
const MATE: i32 = 1000;

/// Where the best captures and escapes from check lead, by material alone. `None` if they end the
/// game.
pub fn settled(position: &dyn Game) -> Option<Box<dyn Game>> {
    let mut search = Search { rules: registry::definition(&position.name()), nodes: 0 };
    let (_, end) = search.best(dyn_clone::clone_box(position), -2 * MATE, 2 * MATE);
    end.filter(|end| search.nodes <= MOST_NODES && end.outcome().is_none())
}

struct Search {
    rules: &'static Definition,
    nodes: u32,
}

impl Search {
    /// What the side to move can gain, by alpha-beta, and the position in which it then stops.
    fn best(
        &mut self,
        position: Box<dyn Game>,
        alpha: i32,
        beta: i32,
    ) -> (i32, Option<Box<dyn Game>>) {
        self.nodes += 1;
        let may_stop = !(self.rules.is_in_check)(&*position);
        let (mut best, mut end) = (if may_stop { 0 } else { -MATE }, None);
        if best < beta && self.nodes <= MOST_NODES {
            let gain = |mv| ((self.rules.capture_gain)(&*position, mv), mv);
            let mut moves = Vec::from_iter(position.moves().into_iter().map(gain));
            moves.sort_by_key(|&(gain, _)| -gain);
            for (gain, mv) in moves {
                let alpha = alpha.max(best);
                if best >= beta || (may_stop && gain <= alpha.max(0)) {
                    break;
                }
                let (reply, reached) = self.best(position.after(&[mv]), gain - beta, gain - alpha);
                if gain - reply > best {
                    (best, end) = (gain - reply, Some(reached));
                }
            }
        }
        (best, end.unwrap_or(may_stop.then_some(position)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::play::player::GameType;

    fn men(game: &str, fen: &str) -> Option<String> {
        let position = GameType::named(game).unwrap().position(Some(fen)).unwrap();
        settled(&*position).map(|end| end.position_text().split(' ').next().unwrap().into())
    }

    #[test]
    fn captures_that_pay_are_played_and_checks_are_left() {
        for (fen, expected) in [
            // The queen hangs, and the pawn does not.
            ("4k3/8/8/3q4/4P3/8/8/4K3 w - - 0 1", Some("4k3/8/8/3P4/8/8/8/4K3")),
            ("4k3/8/2p5/3p4/8/8/3Q4/4K3 w - - 0 1", Some("4k3/8/2p5/3p4/8/8/3Q4/4K3")),
            // A rook for a knight, a pawn in passing, and a promotion.
            ("4k3/8/2p5/3r4/8/4N3/7P/4K3 w - - 0 1", Some("4k3/8/8/3p4/8/8/7P/4K3")),
            ("4k3/8/8/3pP3/8/8/8/4K3 w - d6 0 1", Some("4k3/8/3P4/8/8/8/8/4K3")),
            ("8/P7/8/7k/8/8/8/4K3 w - - 0 1", Some("Q7/8/8/7k/8/8/8/4K3")),
            ("4k3/8/8/8/8/8/4r2P/4K3 w - - 0 1", Some("4k3/8/8/8/8/8/4K2P/8")),
            ("3r2k1/5ppp/8/8/8/8/8/3RK3 w - - 0 1", None),
        ] {
            assert_eq!(men("chess", fen).as_deref(), expected, "{fen}");
        }
        let taken = men("xiangqi", "3k5/9/9/n8/9/9/9/9/9/R3K4 w - - 0 1");
        assert_eq!(taken.as_deref(), Some("3k5/9/9/R8/9/9/9/9/9/4K4"));
    }
}
