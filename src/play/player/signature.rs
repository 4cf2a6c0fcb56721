//! One number that changes whenever the built-in players would play differently.

use std::sync::OnceLock;
use std::sync::atomic::AtomicBool;

use super::{GameType, Limit, MoveRequest, Player};
use crate::base::error::Result;
use crate::base::seed::Seed;
use crate::games::Game;
use crate::games::registry::GAMES;

/// A player alone at the board, for counting the nodes that it searches.
pub struct SelfPlayer {
    start: Box<dyn Game>,
    pub position: Box<dyn Game>,
    player: Box<dyn Player>,
    limit: Limit,
}

impl SelfPlayer {
    pub fn new(game: &str, player: &str) -> Result<Self> {
        let game_type = GameType::named(game)?;
        let (spec, start) = (game_type.spec(player)?, game_type.start());
        let player = game_type.player(&spec, &[])?;
        Ok(Self { position: start.clone(), start, player, limit: spec.limit })
    }

    pub fn new_game(&mut self, seed: Seed) -> Result<()> {
        self.position = self.start.clone();
        Ok(self.player.new_game(None, seed)?)
    }

    /// Makes the next move, and returns the nodes that it took.
    pub fn play(&mut self) -> Result<u64> {
        let stop = AtomicBool::new(false);
        let choice = self.player.choose(&MoveRequest::at(&*self.position, self.limit, &stop))?;
        self.position.play(choice.best);
        Ok(choice.nodes)
    }
}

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
    let nodes = games.map(|&(game, player, moves)| {
        let (mut alone, mut nodes) = (SelfPlayer::new(game, player)?, 0);
        alone.new_game(Seed(1))?;
        for _ in 0..moves {
            nodes += if alone.position.outcome().is_none() { alone.play()? } else { 0 };
        }
        Ok(nodes)
    });
    nodes.sum::<Result<u64>>().expect("the signature's games and players are built in")
}
