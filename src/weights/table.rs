//! Tables of weights: their shapes, mirror images and entries' names.

use std::collections::BTreeSet;
use std::sync::Arc;

use minijinja::syntax::SyntaxConfig;
use minijinja::{Environment, UndefinedBehavior, context};
use serde::{Deserialize, Serialize};

use crate::base::error::{Error, Result, refuse};
use crate::base::files::excerpt;

/// The most weights that a config may list, and so a table hold.
pub const MAX_LISTED: usize = 10_000;

const MOST_DIMENSIONS: usize = 6;

/// Which entries of a table share a value.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Mirror {
    /// The last column is the first one.
    Columns,
    /// The last row is the first one.
    Rows,
    Both,
}

/// Weights that follow each other in a list, row by row.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct WeightTable {
    pub name: String,
    /// The last two sizes are those of a board; any before them count boards.
    pub shape: Vec<usize>,
    pub mirror: Option<Mirror>,
    /// The pattern of the entries' names, unless it is `NAME_{i}`.
    pub option: Option<String>,
}

/// A weight's place in a table.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Cell {
    pub table: Arc<WeightTable>,
    pub index: usize,
}

impl WeightTable {
    pub fn new(
        name: &str,
        shape: &[usize],
        mirror: Option<Mirror>,
        option: Option<String>,
    ) -> Result<Self> {
        if !(1..=MOST_DIMENSIONS).contains(&shape.len()) || shape.contains(&0) {
            refuse!("a shape has 1 to {MOST_DIMENSIONS} sizes above 0, such as [8, 8]");
        }
        if shape.iter().fold(1, |count: usize, &size| count.saturating_mul(size)) > MAX_LISTED {
            refuse!("the shape {shape:?} has more than {MAX_LISTED} weights; tune fewer at a time");
        }
        if shape.len() == 1 && mirror.is_some_and(|mirror| mirror != Mirror::Columns) {
            refuse!("the shape {shape:?} has no rows to mirror; give rows and columns, as [8, 8]");
        }
        Ok(Self { name: name.into(), shape: shape.into(), mirror, option })
    }

    pub fn size(&self) -> usize {
        self.shape.iter().product()
    }

    /// The rows and columns of one board.
    pub fn board(&self) -> [usize; 2] {
        [1, 0].map(|from_end| self.shape.iter().nth_back(from_end).map_or(1, |&size| size))
    }

    /// An entry's board, row and column.
    fn place(&self, index: usize) -> [usize; 3] {
        let [rows, columns] = self.board();
        [index / columns / rows, index / columns % rows, index % columns]
    }

    /// The first of the entries that share this one's value.
    pub fn original(&self, index: usize) -> usize {
        let ([rows, columns], [board, mut row, mut column]) = (self.board(), self.place(index));
        if matches!(self.mirror, Some(Mirror::Rows | Mirror::Both)) {
            row = row.min(rows - 1 - row);
        }
        if matches!(self.mirror, Some(Mirror::Columns | Mirror::Both)) {
            column = column.min(columns - 1 - column);
        }
        (board * rows + row) * columns + column
    }

    /// The name of each entry, which is its option's.
    pub fn names(&self) -> Result<Vec<String>> {
        let Some(pattern) = &self.option else {
            return Ok((0..self.size()).map(|index| format!("{}_{index}", self.name)).collect());
        };
        let unusable = |cause: &dyn std::fmt::Display| {
            Error::input(format!(
                "the option pattern `{}` {cause}; use {{i}}, or {{board}}, {{row}} and {{column}} \
                 or {{file}}",
                excerpt(pattern)
            ))
        };
        let names = self
            .filled(pattern)
            .map_err(|error| unusable(&format!("cannot be filled in ({})", error.kind())))?;
        let mut seen = BTreeSet::new();
        match names.iter().find(|&name| !seen.insert(name)) {
            Some(twice) => Err(unusable(&format!("names two entries `{}`", excerpt(twice)))),
            None => Ok(names),
        }
    }

    fn filled(&self, pattern: &str) -> Result<Vec<String>, minijinja::Error> {
        const FUEL_FOR_A_NAME: u64 = 200;
        let mut jinja = Environment::new();
        jinja.set_syntax(SyntaxConfig::builder().variable_delimiters("{", "}").build()?);
        jinja.set_undefined_behavior(UndefinedBehavior::Strict);
        jinja.set_fuel(Some(FUEL_FOR_A_NAME));
        let template = jinja.template_from_str(pattern)?;
        let name = |i| {
            let [board, row, column] = self.place(i);
            let file = ('a'..='z').cycle().nth(column % 26);
            template.render(context! { i, board, row, column, file })
        };
        (0..self.size()).map(name).collect()
    }
}

/// The shape and the plain values of lists within lists, which is how JSON and TOML hold a table.
pub fn flattened(value: &serde_json::Value) -> Result<(Vec<usize>, Vec<&serde_json::Value>)> {
    let (mut shape, mut level) = (Vec::new(), vec![value]);
    while let Some(first) = level.iter().find_map(|item| item.as_array()) {
        let lists = level.iter().map(|item| item.as_array().filter(|l| l.len() == first.len()));
        let Some(lists) = lists.collect::<Option<Vec<_>>>() else {
            refuse!("its rows differ in length; give each the same number of values");
        };
        shape.push(first.len());
        level = lists.into_iter().flatten().collect();
    }
    Ok((shape, level))
}

/// How lists within lists are written.
#[derive(Clone, Copy, Debug)]
pub struct Layout<'a> {
    /// The brackets around each list. Without them, only commas and line breaks are written.
    pub brackets: Option<[char; 2]>,
    /// A line ending and the indentation after it. Without it, all is on one line.
    pub line_break: Option<&'a str>,
}

impl Layout<'_> {
    /// Writes the values in this shape. An empty shape is that of a single value.
    pub fn write(self, shape: &[usize], values: &[String]) -> String {
        let width = self.line_break.and(values.iter().map(String::len).max()).unwrap_or(0);
        self.lists(shape, &Vec::from_iter(values.iter().map(|value| format!("{value:>width$}"))))
    }

    fn lists(self, shape: &[usize], values: &[String]) -> String {
        let [size, inner @ ..] = shape else { return values.concat() };
        let line_break = self.line_break.filter(|_| !inner.is_empty());
        let step = if self.brackets.is_some() { "    " } else { "" };
        let deeper = line_break.map(|line_break| format!("{line_break}{step}"));
        let within = Layout { line_break: deeper.as_deref(), ..self };
        let parts = values.chunks(values.len() / size).map(|part| within.lists(inner, part));
        let body = Vec::from_iter(parts).join(&format!(",{}", within.line_break.unwrap_or(" ")));
        let [first, last] = [within.line_break, line_break].map(Option::unwrap_or_default);
        self.brackets
            .map_or(body.clone(), |[open, close]| format!("{open}{first}{body}{last}{close}"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_board_is_mirrored_by_itself_and_a_middle_line_is_its_own_image() {
        let originals = |shape: &[usize], mirror| {
            let table = WeightTable::new("t", shape, Some(mirror), None).unwrap();
            Vec::from_iter((0..table.size()).map(|index| table.original(index)))
        };
        assert_eq!(originals(&[4], Mirror::Columns), [0, 1, 1, 0]);
        assert_eq!(originals(&[2, 3], Mirror::Columns), [0, 1, 0, 3, 4, 3]);
        assert_eq!(originals(&[3, 2], Mirror::Rows), [0, 1, 2, 3, 0, 1]);
        assert_eq!(originals(&[2, 2, 3], Mirror::Both), [0, 1, 0, 0, 1, 0, 6, 7, 6, 6, 7, 6]);
    }

    #[test]
    fn patterns_name_the_entries() {
        let names = |pattern: &str| {
            let table = WeightTable::new("t", &[2, 2, 2], None, Some(pattern.into()))?;
            table.names().map(|names| names[5].clone())
        };
        for (pattern, name) in [
            ("P_{i}", "P_5"),
            ("P[{board}][{row}][{column}]", "P[1][0][1]"),
            ("{['mg', 'eg'][board]} {file}{8 - row}", "eg b8"),
            ("P{'%02d' | format(i + 1)}", "P06"),
        ] {
            assert_eq!(names(pattern).as_deref(), Ok(name));
        }
        for pattern in ["P", "P{row}", "P{j}", "P{i", "P{}", "{'x' * 99999999}{i}"] {
            assert!(names(pattern).unwrap_err().to_string().contains("use {i}"), "{pattern}");
        }
    }
}
