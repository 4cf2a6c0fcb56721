//! `evoply report`.

use std::path::PathBuf;

use super::output::Output;
use super::plot::destination;
use crate::base::error::Result;
use crate::base::files::refuse_foreign;
use crate::report::chart::Look;
use crate::report::language::Language;
use crate::report::{REPORT, Subject};

/// Write one self-contained HTML page on runs, a study, a match or a tournament, finished or not
#[derive(clap::Args)]
#[command(after_help = "Example:\n  evoply report runs/dots")]
pub struct Args {
    /// Run folders, which are overlaid, or one other folder
    #[arg(required = true, value_name = "DIR")]
    folders: Vec<PathBuf>,
    /// A folder or an .html file [default: the run's folder, or `overlay` for several runs]
    #[arg(long, value_name = "PATH")]
    out: Option<PathBuf>,
    /// The language of evoply's own words [default: that of the page so far, or en]
    #[arg(long, value_enum, ignore_case = true, alias = "language")]
    lang: Option<Language>,
}

pub fn run(args: Args, output: Output) -> Result<()> {
    let path = match args.out {
        Some(file) if file.extension().is_some_and(|end| end.eq_ignore_ascii_case("html")) => file,
        folder => destination(&args.folders, folder)?.join(REPORT),
    };
    let is_report = |old: &[u8]| String::from_utf8_lossy(old).contains("<title>evoply: ");
    refuse_foreign(&path, "one of evoply's reports", is_report)?;
    let out = path.parent().filter(|folder| *folder != "").unwrap_or(".".as_ref());
    let lang = args.lang.unwrap_or_else(|| Language::of_report(&path));
    let subject = Subject::read(&args.folders, out, &Look::default())?;
    subject.page(lang)?.write(&path)?;
    output.result(&serde_json::json!({"files": [path.to_string_lossy()]}), path.display())
}
