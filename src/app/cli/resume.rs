//! `evoply resume`.

use std::path::PathBuf;

use super::compare::StudyFlags;
use super::compute::Compute;
use super::output::Output;
use crate::base::error::{Result, refuse};
use crate::event::{Anchor, Event, Kind, MOST_PAIRS, Standings, Terms};
use crate::tuning::run::{EVENT, Run};
use crate::tuning::study::MANIFEST;

/// Continue or extend a run, a match, a tournament or a study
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

type Resume = fn(&Args, Output) -> Result<()>;

/// Each kind of folder, by the file that shows it. The first that fits is taken.
const KINDS: &[(&str, Resume)] = &[(EVENT, event), (MANIFEST, study), ("config.toml", tuning_run)];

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

impl Args {
    /// Refuses the flags that are for another kind of folder.
    fn allow(&self, kind: &str, flags: &[&str]) -> Result<()> {
        let given = [
            ("--games", self.games.is_some()),
            ("--hours", self.hours.is_some()),
            ("--pairs", self.pairs.is_some()),
            ("--add", !self.add.is_empty()),
            ("--anchor", !self.anchor.is_empty()),
            ("study flags", self.study != StudyFlags::default()),
        ];
        match given.iter().find(|(flag, is_given)| *is_given && !flags.contains(flag)) {
            Some((flag, _)) => refuse!(
                "{} holds a {kind}, which takes no {flag}; it takes {}",
                self.folder.display(),
                flags.join(", ")
            ),
            None => Ok(()),
        }
    }
}

fn event(args: &Args, output: Output) -> Result<()> {
    match Terms::read(&args.folder)?.kind {
        Kind::Match => args.allow("match", &["--games", "--pairs"])?,
        _ => args.allow("tournament", &["--games", "--pairs", "--add", "--anchor"])?,
    }
    let arena = args.compute.arena(&Default::default())?;
    let is_decided = Standings::read(&args.folder)?.decision.is_some();
    let event = Event::resume(&args.folder, &args.add, args.rebuilt, |terms| {
        let shared_out =
            args.games.map(|games| (games / 2).div_ceil(terms.meetings().len() as u64));
        if let Some(pairs) = args.pairs.or(shared_out) {
            (terms.pairs, terms.plays_on) = (pairs.min(MOST_PAIRS), is_decided);
        }
        if !args.anchor.is_empty() {
            terms.anchor = Some(Anchor::Several(args.anchor.clone()));
        }
    })?;
    super::event::finish(event, arena, output)
}

fn study(args: &Args, output: Output) -> Result<()> {
    args.allow("study", &["--games", "study flags"])?;
    args.study.resume(&args.folder, args.games, args.rebuilt, &args.compute, output)
}

fn tuning_run(args: &Args, output: Output) -> Result<()> {
    args.allow("tuning run", &["--games", "--hours"])?;
    let run =
        Run::resume(&args.folder, (args.games, args.hours), args.rebuilt, Default::default())?;
    let arena = args.compute.arena(&run.config.cluster)?;
    super::tune::finish(run, arena, &args.folder, output)
}
