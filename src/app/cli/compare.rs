//! `evoply compare`, and `evoply resume` on its folder.

use std::path::{Path, PathBuf};

use rayon::prelude::*;

use super::compute::Compute;
use super::output::{self, Output};
use crate::app::library::play_study;
use crate::base::error::{Error, Result};
use crate::base::files;
use crate::base::folder::{WorkFolder, unused_folder};
use crate::base::words::shell_word;
use crate::optimise::Method;
use crate::play::arena::Arena;
use crate::report::language::Language;
use crate::report::summary::Summary;
use crate::report::typeset::Format;
use crate::tuning::study::{MOST_SEEDS, Request, Study, Terms};

/// Compare optimisers, a config's [[variant]] tables or a grid of its keys, over several seeds
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  evoply compare configs/dots.toml --optimisers ga,spsa --seeds 5\n  \
    evoply compare configs/dots.toml --grid ga.population=16,64 --grid ga.learn=true,false"
)]
pub struct Args {
    config: PathBuf,
    /// The budget of each run
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(2..))]
    games: Option<u64>,
    /// Replace a key of the config, written as TOML: --set surface.weights=40
    #[arg(long, value_name = "KEY=VALUE")]
    set: Vec<String>,
    /// A new folder for the study [default: runs/ and the config's name]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    #[command(flatten)]
    compute: Compute,
    #[command(flatten)]
    study: StudyFlags,
}

#[derive(clap::Args, Default, PartialEq)]
#[command(next_help_heading = "Study")]
pub struct StudyFlags {
    /// Optimisers to try, instead of the config's [[variant]] tables
    #[arg(long, value_name = "A,B", value_delimiter = ',', alias = "optimizers")]
    optimisers: Vec<Method>,
    /// Values to try for a key of the config; several keys give every combination
    #[arg(long, value_name = "KEY=V1,V2")]
    grid: Vec<String>,
    /// How many seeds in all, counting up from the config's [default: 5]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..=MOST_SEEDS))]
    seeds: Option<u64>,
    /// The set-up that the others are compared with [default: the first]
    #[arg(long, value_name = "NAME")]
    baseline: Option<String>,
    /// The gain for which the table gives the games and time needed [default: 3/4 of the best]
    #[arg(long, value_name = "ELO", value_parser = clap::value_parser!(u32).range(1..))]
    target: Option<u32>,
    /// Print only the statistics, in this form; the folder gets every form
    #[arg(long, ignore_case = true)]
    format: Option<Format>,
    /// The language of the printed tables and of the report; the folder gets the tables in both
    #[arg(long, value_enum, ignore_case = true, alias = "language")]
    lang: Option<Language>,
    /// Draw each trial's own pictures and report too
    #[arg(long)]
    pictures: bool,
}

impl StudyFlags {
    fn request(&self) -> Request {
        Request {
            optimisers: self.optimisers.clone(),
            grid: self.grid.clone(),
            seeds: self.seeds,
            baseline: self.baseline.clone(),
            target: self.target,
            ..Request::default()
        }
    }

    pub fn resume(
        &self,
        folder: &Path,
        games: Option<u64>,
        rebuilt: bool,
        compute: &Compute,
        output: Output,
    ) -> Result<()> {
        let ready = |cluster: &_| compute.arena(cluster);
        let (study, arena) = Study::resume(folder, &self.request(), games, rebuilt, &ready)?;
        self.finish(study, arena, folder, output)
    }

    /// Plays a study to its end and prints its tables, or says how to go on.
    fn finish(&self, study: Study, mut arena: Arena, folder: &Path, output: Output) -> Result<()> {
        let manifest = study.manifest.clone();
        let data = play_study(study, &mut arena, folder, self.lang).inspect_err(|_| {
            output::note(format!(
                "the tables hold the finished trials; go on with `evoply resume {}`",
                shell_word(folder)
            ));
            if manifest.extending.is_some() {
                let games = manifest.budget(&manifest.arms[0]);
                output::note(format!(
                    "add `--games {games}` to that to call off the larger budget"
                ));
            }
        })?;
        if self.pictures {
            let _owner = WorkFolder::open(folder)?;
            let folders =
                data.manifest.trials().map(|(arm, seed)| data.manifest.arms[arm].folder(seed));
            let draw = |trial: &PathBuf| {
                crate::base::interrupt::check()?;
                crate::report::write_all(&folder.join(trial))
            };
            let folders = Vec::from_iter(folders);
            arena.pool().install(|| folders.par_iter().try_for_each(draw))?;
        }
        let summary = Summary::of(&data, self.lang.unwrap_or_default());
        summary.warnings.iter().for_each(output::warn);
        let format = self.format.unwrap_or(Format::Text);
        let mut text = format.write(&summary.tables, &data.manifest.terms.grid)?;
        if self.format.is_none() {
            text = format!("{summary}\n{text}\nSee {}.", folder.join("report.html").display());
        }
        output.result(&summary, text)
    }
}

pub fn run(args: Args, output: Output) -> Result<()> {
    args.compute.begin()?;
    let config = files::read_text(&args.config)?;
    let path = std::path::absolute(&args.config).map_err(Error::input)?;
    let config_path = path.to_string_lossy().into_owned();
    let terms = Terms { config_path, config, set: args.set, games: args.games, ..Terms::default() };
    let folder = args.out.unwrap_or_else(|| unused_folder(&args.config));
    let (request, ready) = (args.study.request(), |cluster: &_| args.compute.arena(cluster));
    let (study, arena) = Study::create(terms, &request, command_line(), &folder, &ready)?;
    args.study.finish(study, arena, &folder, output)
}

/// This command as typed, less its folder, which a repeat could not use again.
fn command_line() -> String {
    let mut words = vec!["evoply".to_owned()];
    let mut typed = std::env::args_os().skip(1).map(|word| shell_word(word.as_ref()));
    while let Some(word) = typed.next() {
        if word == "--out" {
            typed.next();
        } else if !word.trim_start_matches('\'').starts_with("--out=") {
            words.push(word);
        }
    }
    words.join(" ")
}
