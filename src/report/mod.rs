//! Pictures and HTML, built from run folders alone.

mod boards;
pub mod chart;
mod comparison;
mod curves;
mod differences;
mod event;
pub mod experiment;
mod frame;
pub mod language;
mod latex;
mod learning;
mod messages;
pub mod overview;
mod page;
mod pictures;
pub mod ranking;
mod section;
mod study;
pub mod summary;
pub mod typeset;
mod verdict;

use std::collections::BTreeMap;
use std::fs::File;
use std::path::{Path, PathBuf};

use crate::base::error::{Result, refuse};
use crate::base::files::{excerpt, write_error};
use crate::base::folder::Work;
use crate::event::{ExperimentResults, Results, Standings, StoredEvent};
use crate::tuning::run::RunData;
use crate::tuning::run::rows::GenerationRow;
use crate::tuning::study::StudyData;
use chart::{Abscissa, Chart, Look};
use comparison::Comparison;
use frame::Page;
use language::Language;
use ranking::Ranking;

pub const REPORT: &str = "report.html";

/// The palette has no more colours, and a reader no more patience.
const MOST_RUNS: usize = 10;

/// Writes the pictures and the report of a folder into it.
pub fn write_all(folder: &Path) -> Result<()> {
    write_all_in(folder, None)
}

/// The same, with a new language for the report.
pub fn write_all_in(folder: &Path, new: Option<Language>) -> Result<()> {
    let subject = Subject::read(&[folder.into()], folder, &Look::default())?;
    redraw(folder, &subject.charts(&Look::default()), &|old| subject.page(new.unwrap_or(old)))
}

/// The same for an event that is at hand, if it has a folder.
pub fn write_event(standings: Standings) -> Result<()> {
    let Some(folder) = standings.folder else { return Ok(()) };
    ExperimentResults::of(standings).map_or(Ok(()), |it| experiment::write_tables(&it, folder))?;
    redraw(folder, &event::charts(standings, &Look::default()), &|lang| {
        Ok(event::page(standings, lang))
    })
}

/// A folder's report stays in the language that it was last given.
fn redraw(
    folder: &Path,
    charts: &[(&str, Chart)],
    page: &dyn Fn(Language) -> Result<Page>,
) -> Result<()> {
    charts.iter().try_for_each(|(name, chart)| chart.write(folder, name, &Look::default()))?;
    let path = folder.join(REPORT);
    page(Language::of_report(&path))?.write(&path)
}

/// What is drawn and reported on.
pub struct Subject {
    content: Content,
    /// A lock on the folder that is drawn into, so that no older state is drawn over a newer one.
    _turn: Option<File>,
}

enum Content {
    /// One run, or several to overlay.
    Runs(Vec<Run>),
    /// A folder may hold the comparison alone.
    Study(Comparison, Option<Box<StudyData>>),
    Event(Box<StoredEvent>),
    Ratings(Results),
    /// Without its pairs.
    Experiment(ExperimentResults),
}

struct Run {
    /// Empty for a run that is shown alone, whose pictures must not depend on its folder's name.
    label: String,
    data: RunData,
    abscissa: Abscissa,
    /// The time spent up to each generation.
    cpu_seconds: BTreeMap<u64, f64>,
}

impl Run {
    fn read(folder: &Path, label: String, abscissa: Abscissa) -> Result<Self> {
        let (data, mut sum) = (RunData::read(folder)?, 0.0);
        let cpu_seconds = BTreeMap::from_iter(data.timings.iter().map(|row| {
            sum += row.cpu_seconds();
            (row.generation, sum)
        }));
        Ok(Self { label, data, abscissa, cpu_seconds })
    }

    fn x(&self, row: &GenerationRow) -> f64 {
        let seconds = self.cpu_seconds.range(..=row.generation).next_back().map_or(0.0, |at| *at.1);
        self.abscissa.of(row.games, row.generation, seconds)
    }
}

impl Content {
    fn read(folders: &[PathBuf], abscissa: Abscissa) -> Result<Self> {
        for folder in folders {
            match Self::read_other_work(folder)? {
                Some(content) if folders.len() == 1 => return Ok(content),
                Some(_) => {
                    refuse!("{}: only tuning runs can be overlaid; name it alone", folder.display())
                }
                None => {}
            }
        }
        if folders.len() > MOST_RUNS {
            refuse!("at most {MOST_RUNS} runs can be overlaid; for more, use `evoply compare`");
        }
        let run = |folder: &PathBuf| Run::read(folder, label(folder, folders), abscissa);
        folders.iter().map(run).collect::<Result<_>>().map(Self::Runs)
    }

    /// Anything but a tuning run.
    fn read_other_work(folder: &Path) -> Result<Option<Self>> {
        Ok(Some(match Work::find_in(folder) {
            Some(Work::Run) => return Ok(None),
            Some(Work::Event) => Self::Event(StoredEvent::read(folder)?.into()),
            Some(Work::Ratings) => Self::Ratings(Results::read(folder)?),
            Some(Work::Study) => {
                let study = StudyData::read(folder)?;
                Self::Study(Comparison::of(&study), Some(study.into()))
            }
            None if Comparison::is_in(folder) => Self::Study(Comparison::read(folder)?, None),
            None => return Ok(ExperimentResults::from_table(folder)?.map(Self::Experiment)),
        }))
    }

    fn knows_cpu_time(&self) -> bool {
        match self {
            Self::Runs(runs) => {
                runs.iter().all(|it| it.cpu_seconds.values().all(|s| s.is_finite()))
            }
            Self::Study(_, Some(study)) => study.knows_cpu_time(),
            _ => true,
        }
    }

    fn rename(&mut self, new: &[String]) -> Result<()> {
        let labels: Vec<&mut String> = match self {
            Self::Runs(runs) => runs.iter_mut().map(|run| &mut run.label).collect(),
            Self::Study(results, _) => results.arms.iter_mut().map(|arm| &mut arm.label).collect(),
            Self::Event(event) => event.terms.names.iter_mut().collect(),
            Self::Ratings(results) => results.names.iter_mut().collect(),
            Self::Experiment(results) => {
                results.cells.iter_mut().map(|cell| &mut cell.name).collect()
            }
        };
        let (given, needed) = (new.len(), labels.len());
        if ![0, needed].contains(&given) {
            let old = Vec::from_iter(labels.iter().map(|label| format!("`{label}`"))).join(", ");
            refuse!("--labels gives {given} names, but {needed} are needed, for {}", excerpt(&old));
        }
        labels.into_iter().zip(new).for_each(|(label, new)| label.clone_from(new));
        Ok(())
    }
}

impl Subject {
    /// Waits for its turn to draw into `out`. It does not need the run's own lock, so a run can be
    /// drawn while it is going.
    pub fn read(folders: &[PathBuf], out: &Path, look: &Look) -> Result<Self> {
        let take_turn = || crate::base::os::lock_folder(out).ok();
        let (turn, mut content) = (take_turn(), Content::read(folders, look.x)?);
        content.rename(&look.labels)?;
        if matches!(look.x, Abscissa::Cpu) && !content.knows_cpu_time() {
            refuse!("the CPU time of these games was not measured; use --x games");
        }
        if out.is_file() {
            refuse!("{}: this is a file; name a folder", out.display());
        }
        std::fs::create_dir_all(out).map_err(|cause| write_error(out, &cause))?;
        Ok(Self { content, _turn: turn.or_else(take_turn) })
    }

    /// Each with the name of its file.
    pub fn charts(&self, look: &Look) -> Vec<(&'static str, Chart)> {
        match &self.content {
            Content::Runs(runs) => pictures::charts(runs, look),
            Content::Study(results, study) => curves::charts(results, study.as_deref(), look),
            Content::Event(event) => event::charts(event.standings(), look),
            Content::Ratings(results) => {
                Ranking::new(results.clone()).map(|it| it.charts(look.lang)).unwrap_or_default()
            }
            Content::Experiment(results) => experiment::charts(results, look),
        }
    }

    pub fn page(&self, lang: Language) -> Result<Page> {
        let mut charts = self.charts(&Look::speaking(lang));
        let page = match &self.content {
            Content::Runs(runs) => page::of_runs(runs, lang)?,
            Content::Study(comparison, study) => {
                // The picture `comparison` holds the same curve.
                charts.retain(|chart| chart.0 != "learning_curve");
                study::page(comparison, study.as_deref(), lang)
            }
            Content::Event(event) => event::page(event.standings(), lang),
            Content::Ratings(results) => Ranking::new(results.clone())?.page(lang),
            Content::Experiment(results) => experiment::page(results, lang),
        };
        Ok(Page { charts, ..page })
    }
}

/// A run's name among others: that of its folder, or its path where names are alike.
fn label(folder: &Path, all: &[PathBuf]) -> String {
    let namesakes = all.iter().filter(|other| other.file_name() == folder.file_name()).count();
    let name = folder.file_name().filter(|_| namesakes == 1).unwrap_or(folder.as_os_str());
    if all.len() == 1 { String::new() } else { name.display().to_string() }
}
