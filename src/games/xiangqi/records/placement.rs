//! Games given as points, as in XQF and DhtmlXQ: one for each piece, and two for each move.

use super::with_other_mover;
use crate::base::error::{Result, refuse};
use crate::games::records::replay::Replay;
use crate::games::xiangqi::{Square, fen};
use crate::games::{Game, Side};

pub const PIECES: usize = 32;
/// The order in which both formats list the pieces.
const LETTERS: &[u8; PIECES] = b"RNBAKABNRCCPPPPPrnbakabnrccppppp";

/// Replays from a placement. The first move shows who starts, more reliably than `mover` does.
pub fn replay(
    game: &dyn Game,
    placement: &[Option<Square>; PIECES],
    mover: Side,
    line: &[[Option<Square>; 2]],
) -> Result<Replay> {
    let pieces =
        placement.iter().zip(LETTERS).filter_map(|(&point, &letter)| Some((point?, letter)));
    let first_moved = line.first().and_then(|[from, _]| placement.iter().position(|p| p == from));
    let side = first_moved.map_or(mover.index(), |piece| piece / (PIECES / 2));
    replay_from(game, &format!("{} {}", board(pieces)?, ["w", "b"][side]), line)
}

pub fn replay_from(game: &dyn Game, fen: &str, line: &[[Option<Square>; 2]]) -> Result<Replay> {
    let mut replay = Replay::from_position(game, Some(fen)).or_else(|error| {
        // With no move to show it, the side in check must be the one to move.
        let other = with_other_mover(fen).filter(|_| line.is_empty());
        other.and_then(|fen| Replay::from_position(game, Some(&fen)).ok()).ok_or(error)
    })?;
    for &points in line {
        let [Some(from), Some(to)] = points else {
            refuse!("{}: it leaves the board", replay.next_move_name("Red"));
        };
        let mv = replay.game.position.parse_move(&format!("{from}{to}"));
        replay.game.play(mv.map_err(|error| error.at(replay.next_move_name("Red")))?);
    }
    Ok(replay)
}

/// The first field of a FEN, from each piece's point and letter.
pub fn board(pieces: impl IntoIterator<Item = (Square, u8)>) -> Result<String> {
    let mut letters = std::collections::BTreeMap::new();
    for (point, letter) in pieces {
        if letters.insert(point, letter).is_some() {
            refuse!("two pieces start on {point}");
        }
    }
    Ok(fen::board_text(|point| letters.get(&point).copied()))
}
