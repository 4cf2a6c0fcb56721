//! `evoply worker`.

use super::compute::Threads;
use super::output::Output;
use crate::base::error::Result;
use crate::play::arena;

/// Play batches of games from stdin; `--cluster` starts one on each node
#[derive(clap::Args)]
#[command(after_help = "Example:\n  evoply worker < /dev/null    # prints this build's handshake")]
pub struct Args {
    #[command(flatten)]
    local: Threads,
    /// Only keep the enclosing allocation until stdin ends
    #[arg(long, hide = true)]
    hold: bool,
}

pub fn run(args: Args, _output: Output) -> Result<()> {
    if args.hold { arena::hold_allocation() } else { arena::serve(args.local.threads) }
}
