//! `evoply bench`.

use std::fmt;
use std::hint::black_box;
use std::path::Path;
use std::sync::atomic::AtomicBool;
use std::time::{Duration, Instant};

use serde::Serialize;

use super::output::Output;
use crate::base::error::{Error, Result, refuse};
use crate::base::seed::Seed;
use crate::games::dots::SmallDots;
use crate::games::{Cursor, Policy, Searchable};
use crate::play::player::{GameType, MoveRequest, PlayerSpec, signature};
use crate::weights::starts;

/// Measure throughput on one thread, and print the node-count signature
#[derive(clap::Args)]
#[command(after_help = "Example:\n  evoply bench --seconds 2")]
pub struct Args {
    /// How long each measurement runs
    #[arg(long, default_value_t = 1.0)]
    seconds: f64,
}

#[derive(Serialize)]
struct Throughput {
    dots_playouts_per_s: u64,
    dots_uct_simulations_per_s: u64,
    dots_nodes_per_s: u64,
    xiangqi_nodes_per_s: u64,
    signature: u64,
}

pub fn run(args: Args, output: Output) -> Result<()> {
    if !(0.001..=3600.0).contains(&args.seconds) {
        refuse!("--seconds must be from 0.001 to 3600");
    }
    let time = Duration::from_secs_f64(args.seconds);
    let throughput = Throughput {
        dots_playouts_per_s: playout_rate(time)?,
        dots_uct_simulations_per_s: simulation_rate(time)?,
        dots_nodes_per_s: node_rate("dots", "alphabeta:depth=4", time)?,
        xiangqi_nodes_per_s: node_rate("xiangqi", "alphabeta:nodes=200000", time)?,
        signature: signature(),
    };
    output.result(&throughput, &throughput)
}

/// Repeats `work`, which says how much it did, until the time is up.
fn rate(time: Duration, mut work: impl FnMut() -> Result<u64>) -> Result<u64> {
    let began = Instant::now();
    let mut done = work()?;
    while began.elapsed() < time {
        done += work()?;
    }
    Ok((done as f64 / began.elapsed().as_secs_f64()) as u64)
}

/// Whole random games from the empty 5x5 board.
fn playout_rate(time: Duration) -> Result<u64> {
    const BATCH: u64 = 1000;
    let game = SmallDots::new(5, 5)?;
    let evaluator = game.evaluator(&starts(&game.parameters()));
    let (mut cursor, mut rng) = (game.cursor(&evaluator), Seed(1).rng());
    rate(time, || {
        for _ in 0..BATCH {
            black_box(cursor.playout(Policy::Random, u32::MAX, &mut rng));
        }
        Ok(BATCH)
    })
}

/// Searches of the empty 5x5 board, where playouts are longest.
fn simulation_rate(time: Duration) -> Result<u64> {
    const PLAYOUTS: u64 = 20_000;
    let game_type = GameType::named("dots")?;
    let text = format!("uct:playout=random,playouts={PLAYOUTS}");
    let spec = PlayerSpec::parse(&text, &game_type, Path::new(""))?;
    let (mut player, game, stop) =
        (game_type.player(&spec, &[])?, game_type.start(), AtomicBool::new(false));
    rate(time, || {
        let choice = player.choose(&MoveRequest::at(&*game, spec.limit, &stop));
        choice.map(|_| PLAYOUTS).map_err(|fault| Error::failed(fault.detail))
    })
}

/// The moves of self-play games, one after another.
fn node_rate(game: &str, player: &str, time: Duration) -> Result<u64> {
    let game_type = GameType::named(game)?;
    let spec = PlayerSpec::parse(player, &game_type, Path::new(""))?;
    let (mut player, mut game, stop) =
        (game_type.player(&spec, &[])?, game_type.start(), AtomicBool::new(false));
    let mut games = 0;
    rate(time, || {
        if game.outcome().is_some() {
            (game, games) = (game_type.start(), games + 1);
            player.new_game(None, Seed(games))?;
        }
        let choice = player.choose(&MoveRequest::at(&*game, spec.limit, &stop));
        let choice = choice?;
        game.play(choice.mv);
        Ok(choice.nodes)
    })
}

impl fmt::Display for Throughput {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (what, count) in [
            ("Dots 5x5 random playouts a second", self.dots_playouts_per_s),
            ("Dots 5x5 UCT simulations a second", self.dots_uct_simulations_per_s),
            ("Dots 5x5 alpha-beta nodes a second", self.dots_nodes_per_s),
            ("Xiangqi alpha-beta nodes a second", self.xiangqi_nodes_per_s),
            ("Signature", self.signature),
        ] {
            writeln!(f, "{what:<36}{count:>12}")?;
        }
        Ok(())
    }
}
