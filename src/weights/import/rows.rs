//! The parameter rows of OpenBench and fishtest, which differ only in a column for the type.

use super::{parameter, spsa_setting};
use crate::base::error::Result;
use crate::base::files::excerpt;
use crate::base::files::table::{Row, Table};
use crate::weights::Parameter;

const NAME: &[&str] = &["name", "parameter", "param", "option"];
const START: &[&str] = &["start", "value", "default", "initial", "current"];
const MIN: &[&str] = &["min", "minimum", "min_value"];
const MAX: &[&str] = &["max", "maximum", "max_value"];

struct Columns {
    name: usize,
    kind: Option<usize>,
    numbers: [usize; 3],
    c_end: Option<usize>,
    r_end: Option<usize>,
}

pub fn parse(text: &str) -> Result<Vec<Parameter>> {
    let mut table = Table::parse(text)?;
    let header = table.take_header(&[NAME, START, MIN, MAX])?;
    // Titles, and headers in other words, are rows without a number that precede the data.
    let is_title = |row: &&Row| (1..row.cells.len()).all(|at| !looks_numeric(row.cell(at)));
    let titles = if header.is_some() { 0 } else { table.rows.iter().take_while(is_title).count() };
    let read = |row: &Row| {
        let columns =
            header.as_ref().map_or_else(|| by_position(row), |titles| Ok(by_title(titles)));
        read_row(&table, row, &columns?)
    };
    table.rows[titles..].iter().map(read).collect()
}

fn looks_numeric(cell: &str) -> bool {
    cell.contains(char::is_numeric) && !cell.contains(char::is_alphabetic)
}

fn by_title(header: &Row) -> Columns {
    let required = |names| header.column(names).unwrap_or_default();
    Columns {
        name: required(NAME),
        kind: header.column(&["type", "kind"]),
        numbers: [START, MIN, MAX].map(required),
        c_end: header.column(&["c_end"]),
        r_end: header.column(&["r_end"]),
    }
}

fn by_position(row: &Row) -> Result<Columns> {
    let kind = row.cell(1).starts_with(char::is_alphabetic).then_some(1);
    let start = 1 + usize::from(kind.is_some());
    if ![start + 3, start + 5].contains(&row.cells.len()) {
        let layout = if kind.is_some() { "name, type" } else { "name" };
        return Err(row.error(format!(
            "{} cells, where `{layout}, start, min, max, c_end, r_end` has {}; a type must be \
             int or float in the second cell, and decimals need a point",
            row.cells.len(),
            start + 5
        )));
    }
    let numbers = [start, start + 1, start + 2];
    Ok(Columns { name: 0, kind, numbers, c_end: Some(start + 3), r_end: Some(start + 4) })
}

fn read_row(table: &Table, row: &Row, columns: &Columns) -> Result<Parameter> {
    let is_whole = match columns.kind.map_or("", |at| row.cell(at)).to_lowercase().as_str() {
        "" => None,
        "int" | "integer" => Some(true),
        "float" | "real" | "double" => Some(false),
        other => return Err(row.error(format!("`{}` is neither int nor float", excerpt(other)))),
    };
    let [start, min, max] = columns.numbers.map(|at| table.number(row, at));
    let setting = |what, column: Option<usize>| match column.filter(|&at| !row.cell(at).is_empty())
    {
        Some(at) => spsa_setting(what, table.number(row, at)?).map_err(|cause| row.error(cause)),
        None => Ok(None),
    };
    let (c_end, r_end) = (setting("c_end", columns.c_end)?, setting("r_end", columns.r_end)?);
    let read = parameter(row.cell(columns.name), [start?, min?, max?], is_whole);
    Ok(Parameter { c_end, r_end, ..read.map_err(|cause| row.error(cause))? })
}
