//! `evoply engine`.

use super::output::Output;
use crate::app::engine::serve;
use crate::base::error::{Result, refuse};
use crate::base::seed::Seed;
use crate::games::protocol::Protocol;
use crate::play::player::GameType;
use crate::tuning::config::parse_player;

/// Be an engine for a GUI, a tournament or the SAU platform
#[derive(clap::Args)]
#[command(after_help = "Example:\n  \
    evoply engine --game xiangqi --player alphabeta:weights=runs/xiangqi/weights.json\n  \
    evoply engine --game dots --protocol sau --player best:ms=5000")]
pub struct Args {
    /// xiangqi, dots or dots:RxC
    #[arg(long)]
    game: String,
    /// [default: sau for Dots and Boxes; else uci or ucci, as greeted]
    #[arg(long, ignore_case = true)]
    protocol: Option<Protocol>,
    /// Who plays. Its limit holds unless `go` gives one
    #[arg(long, value_name = "SPEC", default_value = "best:ms=1000")]
    player: String,
    /// Decides between equal moves
    #[arg(long, default_value_t = 1)]
    seed: u64,
}

pub fn run(args: Args, output: Output) -> Result<()> {
    if output.json {
        refuse!("an engine speaks its protocol, not JSON; leave out --json");
    }
    let game_type = GameType::named(&args.game)?;
    let spec = parse_player(&args.player, &game_type, "".as_ref())?;
    serve(game_type, spec, args.protocol, Seed(args.seed))
}
