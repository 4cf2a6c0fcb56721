//! Pictures and HTML, built from run folders alone.

mod boards;
pub mod chart;
pub mod comparison;
mod event;
mod figures;
mod frame;
mod page;
mod pictures;
pub mod ranking;
mod section;
pub mod summary;

use std::fs::File;
use std::path::{Path, PathBuf};

use crate::base::error::{Result, refuse};
use crate::base::files::{read_text, write_atomically, write_error};
use crate::event::Standings;
use crate::tuning::run::{EVENT, RunData};
use chart::Chart;
use comparison::Comparison;
use frame::Page;
use ranking::Ranking;

pub const REPORT: &str = "report.html";

/// The palette has no more colours, and a reader no more patience.
const MOST_RUNS: usize = 10;

/// Writes the pictures and the report of a run or a comparison into its folder.
pub fn write_all(folder: &Path) -> Result<()> {
    let subject = Subject::read(&[folder.into()], folder)?;
    subject.write_pictures()?;
    subject.write_report(&folder.join(REPORT))
}

/// The same for a match or a tournament.
pub fn write_event(standings: &Standings, folder: &Path) -> Result<()> {
    write_page(event::page(standings, folder), &event::charts(standings), folder)
}

/// The same for ratings of games that were played elsewhere.
pub fn write_ranking(ranking: &Ranking, folder: &Path) -> Result<()> {
    write_page(ranking.page(), &[("ratings", ranking.chart())], folder)
}

fn write_page(page: Page, charts: &[(&str, Chart)], folder: &Path) -> Result<()> {
    charts.iter().try_for_each(|(name, chart)| chart.write(folder, name))?;
    write_html(page, charts, &folder.join(REPORT))
}

fn write_html(page: Page, charts: &[(&str, Chart)], path: &Path) -> Result<()> {
    let charts = charts.iter().map(|(_, chart)| chart.svg()).collect::<Result<_>>()?;
    write_atomically(path, Page { charts, ..page }.html()?.as_bytes())
}

/// What is drawn and reported on.
pub struct Subject {
    content: Content,
    out: PathBuf,
    _turn: Option<File>,
}

enum Content {
    /// One run, or several to overlay.
    Runs(Vec<Run>),
    /// With the SVG of its CPU times, which only `evoply compare` can draw.
    Comparison(Comparison, Option<String>),
    Event(Box<Standings>, PathBuf),
}

struct Run {
    /// Empty for a run that is shown alone, whose pictures must not depend on its folder's name.
    label: String,
    data: RunData,
}

impl Content {
    fn read(folders: &[PathBuf]) -> Result<Self> {
        if let Some(folder) = folders.iter().find(|folder| folder.join(EVENT).is_file()) {
            if folders.len() > 1 {
                refuse!(
                    "{}: a match or a tournament cannot be overlaid; name it alone",
                    folder.display()
                );
            }
            return Ok(Self::Event(Standings::read(folder)?.into(), folder.clone()));
        }
        match (folders, folders.iter().find(|folder| Comparison::is_in(folder))) {
            ([_], Some(folder)) => {
                let cpu_times = read_text(&folder.join("cpu_time.svg")).ok();
                return Ok(Self::Comparison(Comparison::read(folder)?, cpu_times));
            }
            (_, Some(folder)) => {
                refuse!("{}: a comparison cannot be overlaid; name it alone", folder.display())
            }
            _ if folders.len() > MOST_RUNS => {
                refuse!("at most {MOST_RUNS} runs can be overlaid; for more, use `evoply compare`")
            }
            _ => {}
        }
        let run = |(folder, label): (&PathBuf, _)| Ok(Run { label, data: RunData::read(folder)? });
        let runs: Result<_> = folders.iter().zip(labels(folders)).map(run).collect();
        Ok(Self::Runs(runs?))
    }
}

impl Subject {
    /// Waits for its turn to draw into `out`, so that no older state is drawn over a newer one.
    /// This lock is apart from a run's own, since a run that is going may be drawn too.
    pub fn read(folders: &[PathBuf], out: &Path) -> Result<Self> {
        let take_turn = || File::open(out).ok().filter(|folder| folder.lock().is_ok());
        let (turn, content) = (take_turn(), Content::read(folders)?);
        make_folder(out)?;
        Ok(Self { content, out: out.into(), _turn: turn.or_else(take_turn) })
    }

    fn charts(&self) -> Vec<(&'static str, Chart)> {
        match &self.content {
            Content::Runs(runs) => pictures::charts(runs),
            Content::Comparison(comparison, _) => vec![("comparison", comparison.chart())],
            Content::Event(standings, _) => event::charts(standings),
        }
    }

    /// Returns the paths of the files written.
    pub fn write_pictures(&self) -> Result<Vec<PathBuf>> {
        let (folder, mut paths) = (&self.out, Vec::new());
        for (name, chart) in self.charts() {
            chart.write(folder, name)?;
            paths.extend(
                ["png", "svg"].map(|extension| folder.join(name).with_extension(extension)),
            );
        }
        Ok(paths)
    }

    pub fn write_report(&self, path: &Path) -> Result<()> {
        let page = match &self.content {
            Content::Runs(runs) => page::of_runs(runs)?,
            Content::Comparison(comparison, cpu_times) => {
                page::of_comparison(comparison, cpu_times.clone())
            }
            Content::Event(standings, folder) => event::page(standings, folder),
        };
        write_html(page, &self.charts(), path)
    }
}

fn make_folder(folder: &Path) -> Result<()> {
    if folder.is_file() {
        refuse!("{}: this is a file; name a folder", folder.display());
    }
    std::fs::create_dir_all(folder).map_err(|cause| write_error(folder, &cause))
}

/// The folders' names, or their paths where names are alike; numbered if a PNG cannot spell them.
fn labels(folders: &[PathBuf]) -> Vec<String> {
    if folders.len() == 1 {
        return vec![String::new()];
    }
    let label = |folder: &PathBuf| {
        let namesakes = folders.iter().filter(|other| other.file_name() == folder.file_name());
        let name = folder.file_name().filter(|_| namesakes.count() == 1);
        name.unwrap_or(folder.as_os_str()).display().to_string()
    };
    chart::numbered_if_needed(folders.iter().map(label).collect())
}
