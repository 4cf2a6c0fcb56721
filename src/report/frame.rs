//! What every `report.html` is made of.

use askama::Template;

use super::language::Language;
use super::section::Section;
use crate::base::date::now;
use crate::base::error::{Error, Result};
use crate::base::words::aligned;

#[derive(Default, Template)]
#[template(path = "report.html")]
pub struct Page {
    pub title: String,
    /// The header's CSS class. A page that is `running` reloads itself.
    pub tone: &'static str,
    pub headline: String,
    pub remarks: Vec<String>,
    pub facts: Vec<(&'static str, String)>,
    pub tables: Vec<Table>,
    /// SVG, in which all text is escaped.
    pub charts: Vec<String>,
    pub lang: Language,
    pub sections: Vec<Section>,
    pub command: String,
}

impl Page {
    pub fn html(&self) -> Result<String> {
        self.render().map_err(Error::failed)
    }
}

pub struct Table {
    pub caption: String,
    pub columns: Vec<String>,
    pub rows: Vec<Vec<String>>,
}

impl Table {
    pub fn new(
        columns: impl IntoIterator<Item = impl Into<String>>,
        rows: Vec<Vec<String>>,
    ) -> Self {
        Self {
            caption: String::new(),
            columns: columns.into_iter().map(Into::into).collect(),
            rows,
        }
    }

    pub fn text(&self) -> String {
        let cells = |row: &Vec<String>| {
            Vec::from_iter(row.iter().map(|cell| cell.replace(char::is_control, " ")))
        };
        aligned(&String::from_iter(
            [&self.columns].into_iter().chain(&self.rows).map(|row| cells(row).join("\t") + "\n"),
        ))
    }
}
