//! `evoply bench`.

use std::sync::atomic::AtomicBool;
use std::time::{Duration, Instant};

use super::output::Output;
use crate::base::error::{Error, Result, refuse};
use crate::base::seed::Seed;
use crate::base::words::aligned;
use crate::games::definition::Work;
use crate::games::registry::GAMES;
use crate::play::player::{GameType, MoveRequest, signature};
use crate::weights::network::Network;

/// Measure throughput on one thread, and print the node-count signature
#[derive(clap::Args)]
#[command(after_help = "Example:\n  evoply bench --seconds 2")]
pub struct Args {
    /// How long each measurement runs
    #[arg(long, default_value_t = 1.0)]
    seconds: f64,
}

pub fn run(args: Args, output: Output) -> Result<()> {
    if !(0.001..=3600.0).contains(&args.seconds) {
        refuse!("--seconds must be from 0.001 to 3600");
    }
    let time = Duration::from_secs_f64(args.seconds);
    let (mut json, mut text) = (serde_json::Map::new(), String::new());
    let mut games = GAMES.to_vec();
    games.sort_by_key(|game| game.names);
    for game in games {
        for (key, label, work) in game.benchmarks {
            let rate = match work {
                Work::Playouts(prepare) => playout_rate(&mut prepare()?, time),
                Work::Simulations => simulation_rate(game.names[0], time),
                Work::Evaluations { is_scalar } => evaluation_rate(game.names[0], *is_scalar, time),
                Work::Nodes(player) => node_rate(game.names[0], player, time),
            }?;
            json.insert((*key).into(), rate.into());
            text += &format!("{label} a second\t{rate:>12}\n");
        }
    }
    json.insert("signature".into(), signature().into());
    output.result(&json, aligned(&format!("{text}Signature\t{:>12}\n", signature())))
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

fn playout_rate(play: &mut dyn FnMut(u64), time: Duration) -> Result<u64> {
    const BATCH: u64 = 1000;
    rate(time, || {
        play(BATCH);
        Ok(BATCH)
    })
}

fn simulation_rate(game: &str, time: Duration) -> Result<u64> {
    const PLAYOUTS: u64 = 20_000;
    let game_type = GameType::named(game)?;
    let text = format!("uct:playout=random,playouts={PLAYOUTS}");
    let spec = game_type.spec(&text)?;
    let (mut player, game, stop) =
        (game_type.player(&spec, &[])?, game_type.start(), AtomicBool::new(false));
    rate(time, || {
        let choice = player.choose(&MoveRequest::at(&*game, spec.limit, &stop));
        choice.map(|_| PLAYOUTS).map_err(Error::from)
    })
}

fn evaluation_rate(game: &str, is_scalar: bool, time: Duration) -> Result<u64> {
    let game_type = GameType::named(game)?;
    let best = game_type.spec("best")?;
    let (game_type, start) = (game_type.with_network(best.network)?, game_type.start());
    let positions = Vec::from_iter(
        (0..100).map(|seed| start.after(&start.random_opening(&mut Seed(seed).rng()))),
    );
    let seen = Vec::from_iter(
        game_type.observe(&positions, &best.weights.unwrap_or_default()).into_iter().flatten(),
    );
    let Some((network, shape)) = game_type.network().zip(game_type.shape()) else {
        refuse!("{game} ships no network")
    };
    let evaluate = if is_scalar { Network::evaluate_slowly } else { Network::evaluate };
    rate(time, || {
        Ok(seen
            .iter()
            .map(|it| std::hint::black_box(evaluate(network, shape, &it.inputs)))
            .fold(0, |count, _| count + 1))
    })
}

/// The moves of self-play games, one after another.
fn node_rate(game: &str, player: &str, time: Duration) -> Result<u64> {
    let game_type = GameType::named(game)?;
    let spec = game_type.spec(player)?;
    let (mut player, mut game, stop) =
        (game_type.player(&spec, &[])?, game_type.start(), AtomicBool::new(false));
    let mut games = 0;
    rate(time, || {
        if game.outcome().is_some() {
            (game, games) = (game_type.start(), games + 1);
            player.new_game(None, Seed(games))?;
        }
        let choice = player.choose(&MoveRequest::at(&*game, spec.limit, &stop))?;
        game.play(choice.mv);
        Ok(choice.nodes)
    })
}
