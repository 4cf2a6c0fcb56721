//! Pictures and HTML, built from run folders alone.

mod boards;
pub mod chart;
pub mod comparison;
mod curves;
mod differences;
mod event;
mod figures;
mod frame;
pub mod language;
mod latex;
mod page;
mod pictures;
pub mod ranking;
mod section;
mod study;
pub mod summary;
pub mod typeset;

use std::collections::BTreeMap;
use std::fs::File;
use std::path::{Path, PathBuf};

use crate::base::error::{Result, refuse, suggestion};
use crate::base::files::{excerpt, fold_key, write_atomically, write_error};
use crate::event::Standings;
use crate::tuning::run::{EVENT, RunData};
use crate::tuning::study::{Manifest, StudyData};
use chart::{Chart, Look};
use comparison::Comparison;
use frame::Page;
use language::Language;
use ranking::Ranking;

pub const REPORT: &str = "report.html";

/// The palette has no more colours, and a reader no more patience.
const MOST_RUNS: usize = 10;

/// What runs along a picture's x axis.
#[derive(Clone, Copy, Default, PartialEq, clap::ValueEnum)]
pub enum Abscissa {
    #[default]
    Games,
    #[value(alias = "generations")]
    Generation,
    /// CPU seconds of tuning
    #[value(alias = "cpu-time", alias = "cpu_time", alias = "cpu_seconds", alias = "time")]
    Cpu,
}

impl Abscissa {
    fn label(self) -> &'static str {
        match self {
            Self::Games => "games played in tuning",
            Self::Generation => "generation",
            Self::Cpu => "CPU seconds",
        }
    }
}

/// Writes the pictures and the report of a run or a study into its folder.
pub fn write_all(folder: &Path) -> Result<()> {
    let subject = Subject::read(&[folder.into()], folder, Look::default(), Abscissa::Games)?;
    subject.write_pictures(&[])?;
    Subject { look: report_look(folder), ..subject }.write_report(&folder.join(REPORT))
}

/// A folder's report stays in the language that it was last given.
fn report_look(folder: &Path) -> Look {
    Look::speaking(Language::of_report(&folder.join(REPORT)))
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
    let look = &Look::default();
    charts.iter().try_for_each(|(name, chart)| chart.write(folder, name, look).map(drop))?;
    write_html(page, charts, &report_look(folder), &folder.join(REPORT))
}

fn write_html(page: Page, charts: &[(&str, Chart)], look: &Look, path: &Path) -> Result<()> {
    let charts = charts.iter().map(|(_, chart)| chart.svg(look)).collect::<Result<_>>()?;
    write_atomically(path, Page { charts, lang: look.lang, ..page }.html()?.as_bytes())
}

/// What is drawn and reported on.
pub struct Subject {
    content: Content,
    out: PathBuf,
    look: Look,
    abscissa: Abscissa,
    _turn: Option<File>,
}

enum Content {
    /// One run, or several to overlay.
    Runs(Vec<Run>),
    /// The first release kept only the comparison, without a study behind it.
    Study(Comparison, Option<Box<StudyData>>),
    Event(Box<Standings>, PathBuf),
}

struct Run {
    /// Empty for a run that is shown alone, whose pictures must not depend on its folder's name.
    label: String,
    data: RunData,
    abscissa: Abscissa,
    /// Up to each generation.
    cpu_seconds: BTreeMap<u64, f64>,
}

impl Content {
    fn read(folders: &[PathBuf], abscissa: Abscissa) -> Result<Self> {
        let is_no_run = |folder: &&PathBuf| {
            folder.join(EVENT).is_file() || Manifest::is_in(folder) || Comparison::is_in(folder)
        };
        match (folders, folders.iter().find(is_no_run)) {
            ([_], Some(folder)) if folder.join(EVENT).is_file() => {
                Ok(Self::Event(Standings::read(folder)?.into(), folder.clone()))
            }
            ([_], Some(folder)) if Manifest::is_in(folder) => {
                let study = StudyData::read(folder)?;
                Ok(Self::Study(Comparison::of(&study), Some(study.into())))
            }
            ([_], Some(folder)) => Ok(Self::Study(Comparison::read(folder)?, None)),
            (_, Some(folder)) => {
                refuse!("{}: only tuning runs can be overlaid; name it alone", folder.display())
            }
            _ if folders.len() > MOST_RUNS => {
                refuse!("at most {MOST_RUNS} runs can be overlaid; for more, use `evoply compare`")
            }
            _ => {
                let run = |(folder, label): (&PathBuf, _)| {
                    let (data, mut sum) = (RunData::read(folder)?, 0.0);
                    let cpu_seconds = BTreeMap::from_iter(data.timings.iter().map(|row| {
                        sum += row.game_cpu_seconds + row.optimiser_cpu_seconds;
                        (row.generation, sum)
                    }));
                    Ok(Run { label, data, abscissa, cpu_seconds })
                };
                folders.iter().zip(labels(folders)).map(run).collect::<Result<_>>().map(Self::Runs)
            }
        }
    }

    fn labels(&mut self) -> Vec<&mut String> {
        match self {
            Self::Runs(runs) => runs.iter_mut().map(|run| &mut run.label).collect(),
            Self::Study(comparison, _) => {
                comparison.arms.iter_mut().map(|arm| &mut arm.label).collect()
            }
            Self::Event(standings, _) => standings.terms.names.iter_mut().collect(),
        }
    }
}

impl Subject {
    /// Waits for its turn to draw into `out`, so that no older state is drawn over a newer one.
    /// This lock is apart from a run's own, since a run that is going may be drawn too.
    pub fn read(folders: &[PathBuf], out: &Path, look: Look, abscissa: Abscissa) -> Result<Self> {
        let take_turn = || crate::base::os::lock_folder(out).ok();
        let (turn, mut content) = (take_turn(), Content::read(folders, abscissa)?);
        let (labels, given) = (content.labels(), look.labels.len());
        if ![0, labels.len()].contains(&given) {
            let names = Vec::from_iter(labels.iter().map(|label| format!("`{label}`")));
            refuse!(
                "--labels gives {given} names, but {} are needed, for {}",
                names.len(),
                excerpt(&names.join(", "))
            );
        }
        labels.into_iter().zip(&look.labels).for_each(|(label, new)| label.clone_from(new));
        make_folder(out)?;
        Ok(Self { content, out: out.into(), look, abscissa, _turn: turn.or_else(take_turn) })
    }

    fn charts(&self) -> Vec<(&'static str, Chart)> {
        match &self.content {
            Content::Runs(runs) => pictures::charts(runs),
            Content::Study(comparison, study) => {
                curves::charts(comparison, study.as_deref(), self.abscissa)
            }
            Content::Event(standings, _) => event::charts(standings),
        }
    }

    /// Writes those of these names, or else all, and returns the files' paths.
    pub fn write_pictures(&self, only: &[String]) -> Result<Vec<PathBuf>> {
        let (mut charts, mut paths) = (self.charts(), Vec::new());
        let only = Vec::from_iter(only.iter().map(|name| fold_key(name)));
        if let Some(unknown) = only.iter().find(|&name| charts.iter().all(|chart| chart.0 != name))
        {
            refuse!(
                "there is no picture `{}` here; {}",
                excerpt(unknown),
                suggestion(unknown, charts.iter().map(|chart| chart.0))
            );
        }
        charts.retain(|chart| only.is_empty() || only.iter().any(|name| name == chart.0));
        for (name, chart) in charts {
            paths.extend(chart.write(&self.out, name, &self.look).map_err(|error| error.at(name))?);
        }
        Ok(paths)
    }

    pub fn write_report(&self, path: &Path) -> Result<()> {
        let mut charts = self.charts();
        let page = match &self.content {
            Content::Runs(runs) => page::of_runs(runs)?,
            Content::Study(comparison, study) => {
                charts.retain(|chart| chart.0 != "learning_curve");
                study::page(comparison, study.as_deref())
            }
            Content::Event(standings, folder) => event::page(standings, folder),
        };
        write_html(page, &charts, &self.look, path)
    }
}

fn make_folder(folder: &Path) -> Result<()> {
    if folder.is_file() {
        refuse!("{}: this is a file; name a folder", folder.display());
    }
    std::fs::create_dir_all(folder).map_err(|cause| write_error(folder, &cause))
}

/// The folders' names, or their paths where names are alike.
fn labels(folders: &[PathBuf]) -> Vec<String> {
    if folders.len() == 1 {
        return vec![String::new()];
    }
    let label = |folder: &PathBuf| {
        let namesakes = folders.iter().filter(|other| other.file_name() == folder.file_name());
        let name = folder.file_name().filter(|_| namesakes.count() == 1);
        name.unwrap_or(folder.as_os_str()).display().to_string()
    };
    folders.iter().map(label).collect()
}
