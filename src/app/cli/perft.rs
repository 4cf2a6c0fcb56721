//! `evoply perft`.

use serde_json::json;

use super::analyse::PositionArgs;
use super::output::Output;
use crate::base::error::{Result, refuse};
use crate::base::seed::Seed;
use crate::games::Game;

/// Count the move sequences of a given length, to check the rules and their speed
#[derive(clap::Args)]
#[command(after_help = "Example:\n  evoply perft --game xiangqi --depth 4")]
pub struct Args {
    #[command(flatten)]
    position: PositionArgs,
    /// The length of the sequences
    #[arg(long, value_parser = clap::value_parser!(u32).range(0..=64))]
    depth: u32,
    /// Also give the count after each first move
    #[arg(long)]
    divide: bool,
}

/// About an hour of counting.
const MOST_LEAVES: f64 = 1e12;

pub fn run(args: Args, output: Output) -> Result<()> {
    let game = args.position.replay(|_| {})?.1.position;
    let estimate = estimate_leaves(&*game, args.depth);
    if estimate > MOST_LEAVES {
        refuse!(
            "depth {} has about {estimate:.0e} leaves, and the limit is {MOST_LEAVES:e}; \
             lower --depth",
            args.depth
        );
    }
    if !args.divide || args.depth == 0 {
        let nodes = game.perft(args.depth);
        return output.result(&json!({"nodes": nodes, "depth": args.depth}), nodes);
    }
    let (mut nodes, mut moves, mut text) = (0, serde_json::Map::new(), String::new());
    for mv in game.moves() {
        let (name, count) = (game.move_text(mv), game.after(&[mv]).perft(args.depth - 1));
        nodes += count;
        text += &format!("{name} {count}\n");
        moves.insert(name, count.into());
    }
    let count = json!({"nodes": nodes, "depth": args.depth, "moves": moves});
    output.result(&count, format!("{text}{nodes}"))
}

/// Knuth's estimate of the widest level: the product of the move counts along random lines.
fn estimate_leaves(start: &dyn Game, depth: u32) -> f64 {
    use rand::seq::IndexedRandom;
    const LINES: u32 = 8;
    let mut rng = Seed(0).rng();
    let along_a_line = |_| {
        let (mut game, mut leaves) = (dyn_clone::clone_box(start), 1.0);
        for _ in 0..depth {
            let moves = game.moves();
            let Some(&mv) = moves.choose(&mut rng) else { break };
            leaves *= moves.len() as f64;
            game.play(mv);
        }
        leaves
    };
    (0..LINES).map(along_a_line).sum::<f64>() / f64::from(LINES)
}
