//! `evoply check`.

use std::path::PathBuf;
use std::time::Duration;

use indicatif::HumanDuration;

use super::compute::Threads;
use super::output::{self, Output};
use crate::base::error::Result;
use crate::play::arena::Arena;
use crate::tuning::config::Config;
use crate::tuning::cost::Cost;

/// Validate a config, try its engine, and estimate the time
#[derive(clap::Args)]
#[command(after_help = "Example:\n  evoply check configs/dots.toml")]
pub struct Args {
    config: PathBuf,
    #[command(flatten)]
    local: Threads,
}

pub fn run(args: Args, output: Output) -> Result<()> {
    crate::base::interrupt::catch_signals();
    let plan = Config::read(&args.config)?.resolve(&mut output::warn)?;
    let cost = Cost::measure(&plan, &mut Arena::local(args.local.threads)?)?;
    let Cost { game, weights, frozen, games, threads, usable_cores, .. } = &cost;
    let time =
        HumanDuration(Duration::try_from_secs_f64(cost.estimated_seconds).unwrap_or_default());
    let text = format!(
        "{} is good: {game}, {weights} weights to tune and {frozen} frozen, {games} games\n\
         Ladder: {}\n\
         Learner: {}\n\
         Time:   about {time} on {threads} threads\n\
         Cores:  it can keep up to {usable_cores} cores busy; a larger population or budget can use more",
        args.config.display(),
        cost.ladder.join(", "),
        cost.learner,
    );
    output.result(&cost, text)
}
