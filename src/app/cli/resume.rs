//! `evoply resume`.

use std::path::PathBuf;

use super::compute::Compute;
use super::output::Output;
use crate::base::error::Result;
use crate::tuning::run::Run;

/// Continue a stopped run, or extend a finished one
#[derive(clap::Args)]
#[command(after_help = "Example:\n  evoply resume runs/dots --games 400000")]
pub struct Args {
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// A new budget for the whole run, games already played included
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(2..))]
    games: Option<u64>,
    /// Go on although an engine or the referee has changed; the report will say so
    #[arg(long)]
    rebuilt: bool,
    #[command(flatten)]
    compute: Compute,
}

pub fn run(args: Args, output: Output) -> Result<()> {
    args.compute.begin()?;
    let run = Run::resume(&args.folder, args.games, args.rebuilt, None)?;
    let arena = args.compute.arena(&run.config.cluster)?;
    super::tune::finish(run, arena, &args.folder, output)
}
