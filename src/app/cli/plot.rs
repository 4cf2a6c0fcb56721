//! `evoply plot`.

use std::path::{Path, PathBuf};

use super::output::Output;
use crate::base::error::{Result, refuse, suggestion};
use crate::base::files::{excerpt, fold_key, refuse_foreign, write_atomically};
use crate::base::folder::is_claimed;
use crate::report::Subject;
use crate::report::chart::{Look, SIGNATURE};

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
    #[command(flatten)]
    look: Look,
}

pub fn run(args: Args, output: Output) -> Result<()> {
    let out = destination(&args.folders, args.out)?;
    let subject = Subject::read(&args.folders, &out, &args.look)?;
    let charts = subject.charts(&args.look);
    let names = Vec::from_iter(charts.iter().map(|chart| chart.0));
    let only = Vec::from_iter(args.only.iter().map(|name| fold_key(name)));
    if let Some(unknown) = only.iter().find(|name| !names.contains(&name.as_str())) {
        refuse!("there is no picture `{}` here; {}", excerpt(unknown), suggestion(unknown, names));
    }
    let mut files = Vec::new();
    for (name, chart) in &charts {
        if only.is_empty() || only.iter().any(|wanted| wanted == name) {
            files.extend(chart.files(name, &args.look)?);
        }
    }
    // Nothing is written unless everything can be. A folder's standard pictures need no signature.
    let is_signed = |old: &[u8]| String::from_utf8_lossy(old).contains(SIGNATURE);
    let is_standard = |name: &str| names.iter().any(|own| name.split('.').next() == Some(own));
    let is_home = is_own(&args.folders, &out);
    for (name, _) in files.iter().filter(|(name, _)| !(is_home && is_standard(name))) {
        refuse_foreign(&out.join(name), "one of evoply's pictures", is_signed)?;
    }
    files.iter().try_for_each(|(name, bytes)| write_atomically(&out.join(name), bytes))?;
    let paths = Vec::from_iter(files.iter().map(|file| out.join(&file.0).display().to_string()));
    output.result(&serde_json::json!({"files": paths}), paths.join("\n"))
}

/// The folder to write to, which must not be a run whose own pictures would be replaced by others.
pub fn destination(folders: &[PathBuf], out: Option<PathBuf>) -> Result<PathBuf> {
    let own = if let [only] = folders { Some(only) } else { None };
    let out = out.or(own.cloned()).unwrap_or_else(|| "overlay".into());
    if !is_own(folders, &out) && (is_claimed(&out) || out.join("checkpoint.json").exists()) {
        refuse!("{}: this would overwrite a run's own files; choose another --out", out.display());
    }
    Ok(out)
}

/// Whether `out` is the very folder that is drawn.
fn is_own(folders: &[PathBuf], out: &Path) -> bool {
    matches!(folders, [only] if only.canonicalize().ok() == out.canonicalize().ok())
}
