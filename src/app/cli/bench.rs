//! `evoply bench`.

use std::time::{Duration, Instant};

use super::output::Output;
use crate::base::error::{Result, refuse};
use crate::base::seed::Seed;
use crate::base::words::aligned;
use crate::games::definition::Work;
use crate::games::registry::GAMES;
use crate::play::player::{GameType, SelfPlayer, signature};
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
                Work::Playouts(play) => rate(time, &mut || Ok(play())),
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
fn rate(time: Duration, work: &mut dyn FnMut() -> Result<u64>) -> Result<u64> {
    let began = Instant::now();
    let mut done = work()?;
    while began.elapsed() < time {
        done += work()?;
    }
    Ok((done as f64 / began.elapsed().as_secs_f64()) as u64)
}

fn simulation_rate(game: &str, time: Duration) -> Result<u64> {
    const PLAYOUTS: u64 = 20_000;
    let mut alone = SelfPlayer::new(game, &format!("uct:playout=random,playouts={PLAYOUTS}"))?;
    rate(time, &mut || alone.new_game(Seed(0)).and_then(|()| alone.play()).map(|_| PLAYOUTS))
}

fn evaluation_rate(game: &str, is_scalar: bool, time: Duration) -> Result<u64> {
    let game_type = GameType::named(game)?;
    let (game_type, weights) = game_type.as_seen_by(&game_type.spec("best")?)?;
    let start = game_type.start();
    let opened = |seed| start.after(&start.random_opening(&mut Seed(seed).rng()));
    let seen = game_type.observe(&Vec::from_iter((0..100).map(opened)), &weights);
    let Some((network, shape)) = game_type.network().zip(game_type.shape()) else {
        refuse!("{game} ships no network")
    };
    let evaluate = if is_scalar { Network::evaluate_slowly } else { Network::evaluate };
    rate(time, &mut || {
        let scores = seen.iter().flatten().map(|it| evaluate(network, shape, &it.inputs));
        Ok(scores.map(std::hint::black_box).fold(0, |count, _| count + 1))
    })
}

/// The nodes a second in games of self-play, one after another.
fn node_rate(game: &str, player: &str, time: Duration) -> Result<u64> {
    let (mut alone, mut games) = (SelfPlayer::new(game, player)?, 0);
    rate(time, &mut || {
        if alone.position.outcome().is_some() {
            games += 1;
            alone.new_game(Seed(games))?;
        }
        alone.play()
    })
}
