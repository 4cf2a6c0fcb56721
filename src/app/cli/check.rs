//! `evoply check`.

use std::path::PathBuf;

use super::aim::Aim;
use super::compute::Threads;
use super::output::{self, Output};
use crate::base::error::Result;
use crate::base::words::{aligned, count, duration};
use crate::play::arena::Arena;
use crate::tuning::config::Config;
use crate::tuning::cost::{Cost, Part};

/// Validate a config, try its engine, and say how the time will be shared
#[derive(clap::Args)]
#[command(after_help = "Example:\n  evoply check configs/dots.toml --hours 1")]
pub struct Args {
    config: PathBuf,
    #[command(flatten)]
    aim: Aim,
    #[command(flatten)]
    local: Threads,
}

pub fn run(args: Args, output: Output) -> Result<()> {
    crate::base::interrupt::catch_signals();
    let mut config = Config::read(&args.config)?;
    args.aim.apply_to(&mut config)?;
    let plan = config.resolve(&mut output::warn)?;
    let cost = Cost::measure(&plan, &mut Arena::local(args.local.threads)?)?;
    let Cost { game, weights, frozen, games, target, threads, usable_cores, showable_gain, .. } =
        &cost;
    let line = |Part { name, games, seconds }: &Part| {
        format!("  {name}\t{} games\t{}\n", count(*games), duration(*seconds))
    };
    let text = format!(
        "{} is good: {game}, {weights} weights to tune and {frozen} frozen, {games} games\n\
         Target: {target}\n\
         Ladder: {}\n\
         Learner: {}\n\
         Time:   about {} on {threads} threads\n{}\
         Gain:   the verdict is likely to show one of about {showable_gain:.0} Elo or more\n\
         Cores:  it can keep up to {usable_cores} cores busy; `cores` under [ga] or a larger budget can use more",
        args.config.display(),
        cost.ladder.join(", "),
        cost.learner,
        duration(cost.estimated_seconds),
        aligned(&String::from_iter(cost.parts.iter().map(line))),
    );
    output.result(&cost, text)
}
