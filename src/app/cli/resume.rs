//! `evoply resume`.

use std::path::PathBuf;

use super::compute::Compute;
use super::output::Output;
use crate::base::error::{Result, refuse};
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

type Resume = fn(&Args, Output) -> Result<()>;

/// Each kind of folder, by the file that shows it. The first that fits is taken.
const KINDS: &[(&str, Resume)] = &[("config.toml", tuning_run)];

pub fn run(args: Args, output: Output) -> Result<()> {
    args.compute.begin()?;
    let kind = KINDS.iter().find(|(file, _)| args.folder.join(file).is_file());
    let Some((_, resume)) = kind else {
        let (folder, files) = (args.folder.display(), KINDS.iter().map(|kind| kind.0));
        let files = Vec::from_iter(files).join(" or ");
        refuse!("{folder}: no run here (it has no {files}); give a folder that evoply wrote");
    };
    resume(&args, output)
}

fn tuning_run(args: &Args, output: Output) -> Result<()> {
    let run = Run::resume(&args.folder, args.games, args.rebuilt, None)?;
    let arena = args.compute.arena(&run.config.cluster)?;
    super::tune::finish(run, arena, &args.folder, output)
}
