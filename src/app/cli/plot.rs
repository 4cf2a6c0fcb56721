//! `evoply plot`.

use std::path::PathBuf;

use super::output::Output;
use crate::base::error::{Result, refuse};
use crate::report::Subject;
use crate::tuning::run::is_claimed;

/// Draw the learning curve, fitness, diversity and weights of runs, in PNG and SVG
#[derive(clap::Args)]
#[command(after_help = "Example:\n  evoply plot runs/dots runs/dots-2 --out both")]
pub struct Args {
    /// Run folders, which are overlaid, or the folder of a comparison
    #[arg(required = true, value_name = "DIR")]
    folders: Vec<PathBuf>,
    /// Where to write [default: the run's folder, or `overlay` for several runs]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
}

pub fn run(args: Args, output: Output) -> Result<()> {
    let out = destination(&args.folders, args.out)?;
    let paths = Subject::read(&args.folders, &out)?.write_pictures()?;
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
