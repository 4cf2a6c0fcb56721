//! One number that changes whenever the built-in players would play differently.

use std::sync::OnceLock;
use std::sync::atomic::AtomicBool;

use super::{GameType, MoveRequest};
use crate::base::seed::Seed;
use crate::games::registry::GAMES;

/// The nodes searched in a fixed set of short games. A change for speed alone must keep it, and
/// builds that differ in it must not share a run.
pub fn signature() -> u64 {
    static SIGNATURE: OnceLock<u64> = OnceLock::new();
    *SIGNATURE.get_or_init(nodes_in_all_games)
}

/// The nanoseconds that those games take here: the middle of several tries.
pub fn pace() -> u64 {
    let mut times = [(); 7].map(|()| {
        let began = std::time::Instant::now();
        std::hint::black_box(nodes_in_all_games());
        began.elapsed().as_nanos() as u64
    });
    times.sort_unstable();
    times[times.len() / 2]
}

fn nodes_in_all_games() -> u64 {
    let games = GAMES.iter().flat_map(|game| game.signature_games);
    games.map(|&(game, player, moves)| nodes_in_self_play(game, player, moves)).sum()
}

fn nodes_in_self_play(game: &str, player: &str, moves: usize) -> u64 {
    const SOUND: &str = "the samples name built-in games and players";
    let game_type = GameType::named(game).expect(SOUND);
    let spec = game_type.spec(player).expect(SOUND);
    let mut player = game_type.player(&spec, &[]).expect(SOUND);
    player.new_game(None, Seed(1)).expect(SOUND);
    let (mut game, mut nodes, stop) = (game_type.start(), 0, AtomicBool::new(false));
    for _ in 0..moves {
        if game.outcome().is_some() {
            break;
        }
        let choice = player.choose(&MoveRequest::at(&*game, spec.limit, &stop)).expect(SOUND);
        nodes += choice.nodes;
        game.play(choice.mv);
    }
    nodes
}

#[cfg(test)]
mod tests {
    /// Update this only with a change that is meant to alter play.
    #[test]
    fn the_signature_is_unchanged() {
        assert_eq!(super::signature(), 61_661);
    }
}
