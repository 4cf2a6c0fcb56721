//! `evoply experiment`.

use std::path::PathBuf;

use super::compute::Compute;
use super::output::Output;
use crate::base::error::{Error, Result};
use crate::base::files::read_text;
use crate::base::folder::unused_folder;
use crate::event::{Event, ExperimentConfig, pairs_for};

/// Play a table of matches at several depths or budgets, with nodes and time
#[derive(clap::Args)]
#[command(after_help = "Example:\n  evoply experiment configs/experiment-variable-uct.toml")]
pub struct Args {
    /// The game and its [[match]] tables
    config: PathBuf,
    /// A new folder for the tables, the plot, and all that `evoply resume` needs [default: runs/CONFIG]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Games in each cell, instead of the config's
    #[arg(long, value_name = "N")]
    games: Option<u64>,
    /// Instead of the config's
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    #[command(flatten)]
    compute: Compute,
}

pub fn run(args: Args, output: Output) -> Result<()> {
    args.compute.begin()?;
    let (text, path) =
        (read_text(&args.config)?, std::path::absolute(&args.config).map_err(Error::input)?);
    let parsed = ExperimentConfig::parse(&text, path.parent().unwrap_or(&path));
    let (mut terms, cluster) = parsed.map_err(|error| error.in_file(&args.config))?;
    terms.pairs = args.games.map_or(Ok(terms.pairs), pairs_for)?;
    terms.seed = args.seed.unwrap_or(terms.seed);
    let folder = args.out.unwrap_or_else(|| unused_folder(&args.config));
    let arena = args.compute.arena(&cluster)?;
    super::event::finish(Event::create(terms, Some(&folder))?, arena, output)
}
