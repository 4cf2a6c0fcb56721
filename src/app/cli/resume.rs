//! `evoply resume`.

use std::path::PathBuf;

use super::compare::StudyFlags;
use super::compute::Compute;
use super::output::Output;
use crate::base::error::{Result, refuse};
use crate::base::folder::{Work, WorkFolder};
use crate::event::{Changes, Event, ExperimentResults, MOST_PAIRS, Results, Terms};
use crate::tuning::run::Run;

/// Continue or extend a run, a match, a tournament, an experiment or a study
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  evoply resume runs/dots --games 400000\n  evoply resume runs/cup --add alphabeta:depth=5"
)]
pub struct Args {
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// A new budget for the whole run, games already played included
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(2..))]
    games: Option<u64>,
    /// For a tuning run, so many more hours, its new verdict included
    #[arg(long, value_name = "H", conflicts_with = "games")]
    hours: Option<f64>,
    /// For a match or a tournament, the same in pairs for each two who meet
    #[arg(long, value_name = "N", conflicts_with = "games", value_parser = clap::value_parser!(u64).range(1..=MOST_PAIRS))]
    pairs: Option<u64>,
    /// A player who joins a tournament
    #[arg(long, value_name = "PLAYER")]
    add: Vec<String>,
    /// The name of a player who leaves a tournament, with all of its games
    #[arg(long, value_name = "NAME")]
    drop: Vec<String>,
    /// A tournament's new anchor; repeat it for several
    #[arg(long, value_name = "NAME")]
    anchor: Vec<String>,
    /// Go on although an engine or the referee has changed; the report will say so
    #[arg(long)]
    rebuilt: bool,
    #[command(flatten)]
    compute: Compute,
    #[command(flatten)]
    study: StudyFlags,
}

pub fn run(args: Args, output: Output) -> Result<()> {
    args.compute.begin()?;
    let folder = args.folder.display();
    match Work::find_in(&args.folder) {
        Some(Work::Event) => event(&args, output),
        Some(Work::Study) => study(&args, output),
        Some(Work::Ratings) => ratings(&args, output),
        Some(Work::Run) => tuning_run(&args, output),
        None if ExperimentResults::from_table(&args.folder)?.is_some() => refuse!(
            "{folder}: this experiment has its table but not its pairs, so it cannot go on; `evoply report` shows it"
        ),
        None => refuse!("{folder}: no run here; give a folder that evoply wrote"),
    }
}

impl Args {
    /// Refuses the flags that are for another kind of folder.
    fn allow(&self, kind: &str, flags: &[&str]) -> Result<()> {
        let given = [
            ("--games", self.games.is_some()),
            ("--hours", self.hours.is_some()),
            ("--pairs", self.pairs.is_some()),
            ("--add", !self.add.is_empty()),
            ("--drop", !self.drop.is_empty()),
            ("--anchor", !self.anchor.is_empty()),
            ("study flags", self.study != StudyFlags::default()),
        ];
        match given.iter().find(|(flag, is_given)| *is_given && !flags.contains(flag)) {
            Some((flag, _)) => refuse!(
                "{} holds {kind}, which takes no {flag}; it takes {}",
                self.folder.display(),
                flags.join(", ")
            ),
            None => Ok(()),
        }
    }
}

fn event(args: &Args, output: Output) -> Result<()> {
    match Terms::read(&args.folder)?.noun() {
        "match" => args.allow("a match", &["--games", "--pairs"]),
        "experiment" => args.allow("an experiment", &["--games", "--pairs"]),
        _ => args.allow("a tournament", &["--games", "--pairs", "--add", "--drop", "--anchor"]),
    }?;
    let arena = args.compute.arena(&Default::default())?;
    let changes = Changes {
        pairs: args.pairs,
        games: args.games,
        joining: &args.add,
        leaving: &args.drop,
        anchors: &args.anchor,
        rebuilt: args.rebuilt,
    };
    super::event::finish(Event::resume(&args.folder, &changes)?, arena, output)
}

fn ratings(args: &Args, output: Output) -> Result<()> {
    args.allow("a list of ratings", &["--anchor"])?;
    let (_owner, mut results) = (WorkFolder::open(&args.folder)?, Results::read(&args.folder)?);
    if !args.anchor.is_empty() {
        results.anchors.clone_from(&args.anchor);
    }
    super::tournament::show_ratings(results, Some(&args.folder), output)
}

fn study(args: &Args, output: Output) -> Result<()> {
    args.allow("a study", &["--games", "study flags"])?;
    args.study.resume(&args.folder, args.games, args.rebuilt, &args.compute, output)
}

fn tuning_run(args: &Args, output: Output) -> Result<()> {
    args.allow("a tuning run", &["--games", "--hours"])?;
    let run =
        Run::resume(&args.folder, (args.games, args.hours), args.rebuilt, Default::default())?;
    run.require_optimiser()?;
    let arena = args.compute.arena(&run.config.cluster)?;
    super::tune::finish(run, arena, &args.folder, output)
}
