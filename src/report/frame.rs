//! What every `report.html` is made of.

use std::path::Path;

use askama::Template;

use super::chart::Chart;
use super::language::Language;
use crate::base::date::now;
use crate::base::error::{Error, Result};
use crate::base::files::write_atomically;
use crate::base::words::aligned;

#[derive(Default, Template)]
#[template(path = "report.html")]
pub struct Page {
    pub lang: Language,
    pub title: String,
    /// The header's CSS class. A page that is `running` reloads itself.
    pub tone: &'static str,
    pub headline: String,
    pub remarks: Vec<String>,
    /// Names and values.
    pub facts: Vec<(String, String)>,
    pub tables: Vec<TextTable>,
    /// Each with the name of its file.
    pub charts: Vec<(&'static str, Chart)>,
    /// Finished HTML, in which users' text has been escaped.
    pub sections: Vec<String>,
    pub command: String,
}

impl Page {
    pub fn add_facts(&mut self, names: Vec<String>, values: impl IntoIterator<Item = String>) {
        self.facts.extend(names.into_iter().zip(values));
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
