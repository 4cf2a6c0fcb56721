//! `evoply match`.

use super::event::{DEFAULT_PAIRS, EventArgs};
use super::output::Output;
use super::stats::SprtArgs;
use crate::base::error::Result;
use crate::event::{Kind, MOST_PAIRS, Terms};

/// Play one player against another
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  evoply match --game dots alphabeta:depth=3,weights=runs/dots alphabeta:depth=3 --pairs 500\n  evoply match --game chess engine:./new,clock=10+0.1 engine:./old,clock=10+0.1 --sprt 0,5 --out runs/new"
)]
pub struct Args {
    /// dots, dots:RxC, xiangqi, chess or chess960
    #[arg(long)]
    game: String,
    /// The player whose results are shown, such as alphabeta:depth=4 or engine:PATH,nodes=10000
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
    let terms = args.event.terms(Kind::Match, args.game, vec![args.a, args.b], pairs)?;
    args.event.play(Terms { sprt, ..terms }, output)
}
