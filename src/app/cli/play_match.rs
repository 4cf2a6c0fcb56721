//! `evoply match`.

use super::event::{DEFAULT_PAIRS, EventArgs};
use super::output::Output;
use super::stats::SprtArgs;
use crate::base::error::Result;
use crate::event::{Kind, MOST_PAIRS, Terms};
use crate::tuning::config::game_of_players;

/// Play one player against another
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  evoply match run:runs/dots run:runs/dots,weights=start --sprt 0,5\n  evoply match --game chess engine:./new,clock=10+0.1 engine:./old,clock=10+0.1 --sprt 0,5 --out runs/new"
)]
pub struct Args {
    /// dots, dots:RxC, xiangqi, chess or chess960 [default: that of a run:DIR player]
    #[arg(long)]
    game: Option<String>,
    /// The player whose results are shown, such as alphabeta:depth=4, engine:PATH,nodes=10000 or run:DIR
    a: String,
    /// Its opponent
    b: String,
    /// Colour-swapped pairs of games [default: 100, or with --sprt until it decides]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..=MOST_PAIRS))]
    pairs: Option<u64>,
    #[command(flatten)]
    test: SprtArgs,
    #[command(flatten)]
    event: EventArgs,
}

pub fn run(args: Args, output: Output) -> Result<()> {
    let sprt = args.test.sprt()?;
    let pairs = args.pairs.unwrap_or(if sprt.is_some() { MOST_PAIRS } else { DEFAULT_PAIRS });
    let players = vec![args.a, args.b];
    let game = game_of_players(args.game, &players)?;
    let terms = args.event.terms(Kind::Match, game, players, pairs)?;
    args.event.play(Terms { sprt, ..terms }, output)
}
