//! `evoply compare`.

use std::path::PathBuf;

use super::compute::Compute;
use super::output::Output;
use crate::base::error::{Error, Result};
use crate::base::files;
use crate::base::progress::Progress;
use crate::base::words::shell_word;
use crate::optimise::Method;
use crate::report::comparison::{Arm, Comparison};
use crate::report::summary::Summary;
use crate::tuning::config::Config;
use crate::tuning::run::{Lock, unused_folder};
use crate::tuning::trials::Variant;

/// Compare optimisers, or a config's [[variant]] tables, over several seeds on one budget
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  evoply compare configs/dots.toml --optimisers ga,spsa --seeds 5"
)]
pub struct Args {
    config: PathBuf,
    /// Instead of the config's [[variant]] tables
    #[arg(long, value_name = "A,B", value_delimiter = ',', alias = "optimizers")]
    optimisers: Vec<Method>,
    /// How many seeds, counting up from the config's
    #[arg(long, value_name = "N", default_value_t = 5, value_parser = clap::value_parser!(u64).range(1..=1000))]
    seeds: u64,
    /// The budget of each run
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(2..))]
    games: Option<u64>,
    /// Replace a key of the config, written as TOML: --set surface.weights=40
    #[arg(long, value_name = "KEY=VALUE")]
    set: Vec<String>,
    /// The gain for which the table gives the games and time needed [default: 3/4 of the best]
    #[arg(long, value_name = "ELO", value_parser = clap::value_parser!(u32).range(1..))]
    target: Option<u32>,
    /// A new folder for the tables and pictures [default: runs/ and the config's name]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    #[command(flatten)]
    compute: Compute,
}

pub fn run(args: Args, output: Output) -> Result<()> {
    args.compute.begin()?;
    let config = configure(&args)?;
    let variants = Variant::all(&config, &args.optimisers)?;
    let plan = Variant::check(&variants, config.seed)?;
    let mut arena = args.compute.arena(&config.cluster)?;
    let folder = args.out.unwrap_or_else(|| unused_folder(&args.config));
    let _lock = Lock::on_new(&folder)?;

    let target = args.target.map(f64::from);
    let mut results = Comparison {
        format: files::FORMAT,
        game: plan.game.clone(),
        games: 2 * plan.pairs,
        command: command_line(),
        arms: variants.iter().map(|v| Arm { label: v.name.clone(), trials: Vec::new() }).collect(),
    };
    let total = results.games * args.seeds * variants.len() as u64;
    let mut progress = Progress::new("starting", 0, total);
    for seed in (config.seed..).take(args.seeds as usize) {
        for (variant, Arm { trials, .. }) in variants.iter().zip(&mut results.arms) {
            progress.status = format!("{}, seed {seed}", variant.name);
            trials.push(variant.try_seed(seed, &mut arena, &mut progress)?);
        }
        // A comparison that is stopped keeps the seeds that every variant has finished.
        results.write_tables(&folder, target)?;
    }
    drop(progress);
    results.cpu_chart().write(&folder, "cpu_time")?;
    crate::report::write_all(&folder)?;
    let summary = Summary::of(&results, target);
    output.result(&summary, format!("{summary}\nSee {}.", folder.join("report.html").display()))
}

fn configure(args: &Args) -> Result<Config> {
    let mut config = Config::read(&args.config)?;
    let variant = config.variant.clone();
    for setting in &args.set {
        let at_flag = |error: Error| error.at(format!("--set {}", files::excerpt(setting)));
        // A shell eats the quotes of a word, so a value that is not TOML is taken as text.
        let quoted = setting
            .split_once('=')
            .map(|(key, text)| format!("{key}={}", serde_json::Value::from(text)));
        let table = files::parse_toml(setting)
            .or_else(|error| quoted.ok_or(error).and_then(|line| files::parse_toml(&line)));
        config = table.and_then(|table| config.overridden(table)).map_err(at_flag)?;
    }
    Ok(Config { variant, games: args.games.or(config.games), ..config })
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
