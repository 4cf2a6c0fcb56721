//! The parameter rows of OpenBench and fishtest, and tables with a header.

use super::{Kind, Listed, note_unused};
use crate::base::error::Result;
use crate::base::files::{CsvFile, CsvRow, excerpt};
use crate::weights::Parameter;
use crate::weights::read::{is_sum, names_a_total};

const NAME: &[&str] = &["name", "parameter", "param", "option"];
/// The current value is preferred, so that a tune which is copied midway goes on from where it is.
const START: &[&str] = &["curr", "current", "value", "start", "default", "initial"];
const MIN: &[&str] = &["min", "minimum", "min_value"];
const MAX: &[&str] = &["max", "maximum", "max_value"];

#[derive(Clone, Copy)]
struct Columns {
    name: usize,
    kind: Option<usize>,
    numbers: [usize; 3],
    /// Step, c_end and r_end.
    settings: [Option<usize>; 3],
    /// OpenBench's digest has no types, but writes only a real weight's bounds with decimals.
    is_digest: bool,
}

pub fn parse(text: &str, notes: &mut Vec<String>) -> Result<Vec<Parameter>> {
    let mut table = CsvFile::parse(text)?;
    let titled = table.take_header(&[NAME, START, MIN, MAX])?.map(|row| by_title(&row, notes));
    // A decimal comma gives a row a seventh cell too, but leaves no rate in the sixth.
    let is_rate = |rate: f64| 0.0 < rate && rate < 1.0;
    let has_seventh = |row: &CsvRow| {
        row.cells.len() == 7 && !has_type(row) && table.number(row, 5).is_ok_and(is_rate)
    };
    if titled.is_none() && table.rows.iter().any(has_seventh) {
        notes.push("the seventh column, which is for a simulator, is not used".into());
    }
    let mut parameters: Vec<Parameter> = Vec::new();
    for row in &table.rows {
        let name = row.cell(titled.map_or(0, |columns| columns.name));
        let mut skip = |what| {
            let text = excerpt(&row.cells.join(", "));
            notes.push(format!("line {} is skipped as {what}: `{text}`", row.line));
        };
        if titled.is_none() && parameters.is_empty() && is_title(row) {
            skip("a title");
        } else if names_a_total(name) && is_total(&table, row, &parameters) {
            skip("a total");
        } else {
            let columns = titled.map_or_else(|| by_position(row, has_seventh(row)), Ok)?;
            let read = listed(&table, row, columns)?.read(notes);
            parameters.push(read.map_err(|cause| row.error(cause))?);
        }
    }
    Ok(parameters)
}

/// Whether a row is a title. One with a type or two numbers is data, however badly typed.
fn is_title(row: &CsvRow) -> bool {
    let is_numeric = |cell: &&String| {
        cell.trim_start_matches(['-', '+', '−', '.']).starts_with(char::is_numeric)
    };
    is_whole(row.cell(1)).is_none() && row.cells[1..].iter().filter(is_numeric).count() < 2
}

/// Whether a row named like a total is one. It is a weight only if it has a type and its number is
/// not the sum of the rows above.
fn is_total(table: &CsvFile, row: &CsvRow, above: &[Parameter]) -> bool {
    let mut numbers = (0..row.cells.len()).filter_map(|at| table.number(row, at).ok());
    !row.cells.iter().any(|cell| is_whole(cell).is_some())
        || numbers.next().is_some_and(|first| is_sum(first, above.iter().map(|p| p.start)))
}

fn is_whole(kind: &str) -> Option<bool> {
    match kind.to_lowercase().as_str() {
        "int" | "integer" => Some(true),
        "float" | "real" | "double" => Some(false),
        _ => None,
    }
}

fn by_title(header: &CsvRow, notes: &mut Vec<String>) -> Columns {
    let required = |names| header.column(names).unwrap_or_default();
    let (name, numbers) = (required(NAME), [START, MIN, MAX].map(required));
    let kind = header.column(&["type", "kind"]);
    let mut settings = ["step", "c_end", "r_end"].map(|title| header.column(&[title]));
    // Under weather-factory's titles, `step` has weather-factory's meaning.
    if header.column(&["min_value"]).is_some() && settings[1].is_none() {
        settings.swap(0, 1);
    }
    let is_used = |at| {
        at == name || numbers.contains(&at) || kind == Some(at) || settings.contains(&Some(at))
    };
    let unused =
        header.cells.iter().enumerate().filter(|&(at, title)| !is_used(at) && !title.is_empty());
    note_unused("columns", unused.map(|(_, title)| title), notes);
    Columns { name, kind, numbers, settings, is_digest: header.column(&["curr"]).is_some() }
}

fn has_type(row: &CsvRow) -> bool {
    row.cell(1).starts_with(char::is_alphabetic)
}

fn by_position(row: &CsvRow, has_seventh: bool) -> Result<Columns> {
    let kind = has_type(row).then_some(1);
    let start = 1 + usize::from(kind.is_some());
    if ![start + 3, start + 5].contains(&row.cells.len()) && !has_seventh {
        let layout = if kind.is_some() { "name, type" } else { "name" };
        return Err(row.error(format!(
            "{} cells, where `{layout}, start, min, max, c_end, r_end` has {}; a type must be \
             int or float in the second cell, and decimals need a point",
            row.cells.len(),
            start + 5
        )));
    }
    let numbers = [start, start + 1, start + 2];
    let settings = [None, Some(start + 3), Some(start + 4)];
    Ok(Columns { name: 0, kind, numbers, settings, is_digest: false })
}

fn listed<'a>(table: &CsvFile, row: &'a CsvRow, columns: Columns) -> Result<Listed<'a>> {
    let filled = |column: Option<usize>| column.filter(|&at| !row.cell(at).is_empty());
    let has_decimals = |&at: &usize| {
        // A lone `.0` does not count, since other programs save any integer so.
        row.cell(at).rsplit_once(['.', ',']).is_some_and(|(_, rest)| rest != "0")
    };
    let kind = match filled(columns.kind).map(|at| row.cell(at)) {
        Some(kind) => {
            let unknown = || row.error(format!("`{}` is neither int nor float", excerpt(kind)));
            Kind::Stated { is_whole: is_whole(kind).ok_or_else(unknown)? }
        }
        None if columns.is_digest && columns.numbers[1..].iter().any(has_decimals) => {
            Kind::Stated { is_whole: false }
        }
        None if columns.is_digest || filled(columns.settings[1]).is_some() => Kind::Rounded,
        None => Kind::Unstated,
    };
    let [start, min, max] = columns.numbers.map(|at| table.number(row, at));
    let [step, c_end, r_end] =
        columns.settings.map(|column| filled(column).map(|at| table.number(row, at)).transpose());
    let (name, numbers) = (row.cell(columns.name), [start?, min?, max?]);
    Ok(Listed { name, numbers, kind, step: step?, c_end: c_end?, r_end: r_end? })
}
