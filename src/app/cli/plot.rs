//! `evoply plot`.

use std::path::PathBuf;

use super::output::Output;
use crate::base::error::{Result, refuse};
use crate::report::chart::Look;
use crate::report::{Abscissa, Subject};
use crate::tuning::run::is_claimed;

/// Draw runs, a study, a match or a tournament, as PNG, SVG or PDF
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  evoply plot runs/dots runs/dots-2 --out both\n  evoply plot runs/study --only learning_curve --style print --size 9x6cm --format pdf --out paper"
)]
pub struct Args {
    /// Run folders, which are overlaid, or one other folder
    #[arg(required = true, value_name = "DIR")]
    folders: Vec<PathBuf>,
    /// Where to write [default: the run's folder, or `overlay` for several runs]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// The pictures to draw, by their files' names [default: all]
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    only: Vec<String>,
    /// What runs along the x axis
    #[arg(long, value_enum, default_value_t, ignore_case = true, alias = "by")]
    x: Abscissa,
    #[command(flatten)]
    look: Look,
}

pub fn run(args: Args, output: Output) -> Result<()> {
    let out = destination(&args.folders, args.out)?;
    let paths =
        Subject::read(&args.folders, &out, args.look, args.x)?.write_pictures(&args.only)?;
    let paths: Vec<String> = paths.iter().map(|path| path.display().to_string()).collect();
    output.result(&serde_json::json!({"files": paths}), paths.join("\n"))
}

/// The folder to write to, which must not be a run whose own pictures would be replaced by others.
pub fn destination(folders: &[PathBuf], out: Option<PathBuf>) -> Result<PathBuf> {
    let own = if let [only] = folders { Some(only) } else { None };
    let out = out.or(own.cloned()).unwrap_or_else(|| "overlay".into());
    let is_own = own.is_some_and(|own| own.canonicalize().ok() == out.canonicalize().ok());
    if !is_own && (is_claimed(&out) || out.join("checkpoint.json").exists()) {
        refuse!("{}: this would overwrite a run's own files; choose another --out", out.display());
    }
    Ok(out)
}
