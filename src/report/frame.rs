//! What every `report.html` is made of.

use std::path::Path;

use askama::Template;

use super::chart::Chart;
use super::language::Language;
use crate::base::date::now;
use crate::base::error::{Error, Result};
use crate::base::files::write_atomically;
use crate::base::folder::{Activity, Status};
use crate::base::words::{aligned, count, shell_word};

#[derive(Default, Template)]
#[template(path = "report.html")]
pub struct Page {
    pub lang: Language,
    pub title: String,
    /// The header's CSS class.
    pub tone: &'static str,
    /// Of the work that it shows. The page reloads itself while that is going on.
    pub activity: Activity,
    pub headline: String,
    /// The few plain lines that a newcomer reads first.
    pub overview: Vec<String>,
    pub remarks: Vec<String>,
    /// Names and values.
    pub facts: Vec<(String, String)>,
    pub tables: Vec<TextTable>,
    /// Each with the name of its file.
    pub charts: Vec<(&'static str, Chart)>,
    /// Finished HTML that follows the first chart.
    pub findings: String,
    /// Finished HTML that follows the last chart.
    pub details: String,
    pub command: String,
}

impl Page {
    pub fn add_facts(&mut self, names: Vec<String>, values: impl IntoIterator<Item = String>) {
        self.facts.extend(names.into_iter().zip(values));
    }

    /// Says so if the work in a folder is not finished, and what to do about that.
    pub fn show_activity(&mut self, activity: Activity, folder: &Path, lang: Language) {
        self.activity = activity;
        let remark = match activity {
            Activity::Going => lang.going(now(), shell_word(folder)),
            Activity::Stopped => lang.to_go_on(shell_word(folder)),
            Activity::Finished => return,
        };
        // The colour of a gain or a loss would claim too much yet.
        self.tone = "";
        self.remarks.insert(0, remark);
    }

    /// The same, with how far it has got before the headline. `counted` writes a number with its unit.
    pub fn show_status(
        &mut self,
        status: Status,
        counted: &dyn Fn(u64) -> String,
        folder: &Path,
        lang: Language,
    ) {
        let Status { activity, done, planned } = status;
        if activity != Activity::Finished && planned != Some(done) {
            let progress =
                planned.map_or(counted(done), |all| lang.share(count(done), counted(all)));
            self.headline = lang.unfinished(progress, &self.headline);
        }
        self.show_activity(activity, folder, lang);
    }

    pub fn write(&self, path: &Path) -> Result<()> {
        write_atomically(path, self.render().map_err(Error::failed)?.as_bytes())
    }
}

/// A table whose cells are finished words and numbers, for a page, a terminal or a paper.
pub struct TextTable {
    pub caption: String,
    pub columns: Vec<String>,
    pub rows: Vec<Vec<String>>,
}

impl TextTable {
    pub fn new(columns: Vec<String>, rows: impl Iterator<Item = Vec<String>>) -> Self {
        Self { caption: String::new(), columns, rows: rows.collect() }
    }

    pub fn text(&self) -> String {
        let cell = |text: &String| match text.is_empty() {
            true => "-".into(),
            false => text.replace(char::is_control, " "),
        };
        let line = |row: &Vec<String>| Vec::from_iter(row.iter().map(cell)).join("\t") + "\n";
        let lines =
            aligned(&(line(&self.columns) + &String::from_iter(self.rows.iter().map(line))));
        if self.caption.is_empty() { lines } else { format!("{}\n\n{lines}", cell(&self.caption)) }
    }
}
