//! `evoply report`.

use std::path::PathBuf;

use super::output::Output;
use super::plot::destination;
use crate::base::error::Result;
use crate::report::{REPORT, Subject};

/// Write one self-contained HTML page on runs, finished or not, or on a comparison
#[derive(clap::Args)]
#[command(after_help = "Example:\n  evoply report runs/dots")]
pub struct Args {
    /// Run folders, which are overlaid, or the folder of a comparison
    #[arg(required = true, value_name = "DIR")]
    folders: Vec<PathBuf>,
    /// A folder or an .html file [default: the run's folder, or `overlay` for several runs]
    #[arg(long, value_name = "PATH")]
    out: Option<PathBuf>,
}

pub fn run(args: Args, output: Output) -> Result<()> {
    let path = match args.out {
        Some(file) if file.extension().is_some_and(|end| end.eq_ignore_ascii_case("html")) => file,
        folder => destination(&args.folders, folder)?.join(REPORT),
    };
    let out = path.parent().filter(|folder| *folder != "").unwrap_or(".".as_ref());
    Subject::read(&args.folders, out)?.write_report(&path)?;
    output.result(&serde_json::json!({"files": [path.to_string_lossy()]}), path.display())
}
