//! A study's statistics as text, CSV, Markdown and LaTeX.

use super::differences::{Figures, Finding, Table};
use super::{frame, latex};
use crate::base::error::Result;
use crate::base::files::{csv_rows, csv_text};
use crate::base::words::{count, markdown_text};
use crate::tuning::study::{Arm, Axis};

const HEADER: [&str; 9] =
    ["Set-up", "Seeds", "Mean", "SD", "95% interval", "Difference", "95% interval", "p", "Finding"];
/// The columns before the differences.
const OWN_COLUMNS: usize = 5;

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Format {
    #[value(alias = "txt")]
    Text,
    Csv,
    #[value(alias = "md")]
    Markdown,
    #[value(alias = "tex")]
    Latex,
}

impl Format {
    pub fn extension(self) -> &'static str {
        match self {
            Self::Text => "txt",
            Self::Csv => "csv",
            Self::Markdown => "md",
            Self::Latex => "tex",
        }
    }

    pub fn write(self, tables: &[Table], grid: &[Axis]) -> Result<String> {
        let each =
            |write: fn(&Table) -> String| Vec::from_iter(tables.iter().map(write)).join("\n");
        Ok(match self {
            Self::Text => each(text),
            Self::Markdown => each(markdown),
            Self::Latex => latex::with_definitions(each(latex_table)),
            Self::Csv => {
                let rows = tables.iter().flat_map(|table| {
                    let rows = table.rows.iter();
                    rows.map(|row| (row.arm, (row.figures, table.measure)))
                });
                arms_csv(&format!("{},measure", Figures::COLUMNS), grid, rows)?
            }
        })
    }
}

/// Rows between their set-up's name and its value of each of the grid's keys.
pub fn arms_csv<'a>(
    columns: &str,
    grid: &[Axis],
    rows: impl Iterator<Item = (&'a Arm, impl serde::Serialize)>,
) -> Result<String> {
    // The column `games` counts those played so far.
    let title = |axis: &Axis| if axis.path == ["games"] { "budget".into() } else { axis.key() };
    let own = ["name"].into_iter().chain(columns.split(',')).map(String::from);
    let header = Vec::from_iter(own.chain(grid.iter().map(|axis| csv_text(&title(axis)))));
    let cell = |value: &Option<String>| match value.as_deref().unwrap_or_default() {
        number if number.parse().is_ok_and(f64::is_finite) => number.to_owned(),
        text => csv_text(text),
    };
    let row = |(arm, row): (&Arm, _)| {
        (csv_text(&arm.name), row, Vec::from_iter(arm.values.iter().map(cell)))
    };
    let bytes = [csv_rows(false, [header])?, csv_rows(false, rows.map(row))?].concat();
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}

/// The header and the rows, as plain text.
fn cells(table: &Table) -> Vec<Vec<String>> {
    let decimals = table.decimals;
    let number = |value: f64| format!("{value:.decimals$}");
    let range = |low: Option<f64>, high: Option<f64>| {
        low.zip(high).map(|(low, high)| format!("[{}, {}]", number(low), number(high)))
    };
    let mut lines = vec![HEADER.map(String::from).to_vec()];
    for row in &table.rows {
        let it = row.figures;
        let finding = it.finding.map(|finding| match (finding, it.seeds_needed) {
            (Finding::Baseline, _) => "baseline".into(),
            (Finding::Higher, _) => "higher".into(),
            (Finding::Lower, _) => "lower".into(),
            (Finding::NoEffect, _) => "no effect; same runs".into(),
            (Finding::Open, Some(seeds)) => format!("open; needs {} seeds", count(seeds as u64)),
            (Finding::Open, None) if it.p.is_some() => "open; too small to settle".into(),
            (Finding::Open, None) => "open; needs more seeds".into(),
        });
        let line = [
            Some(row.name.into()),
            Some(it.seeds.to_string()),
            Some(number(it.mean)),
            it.deviation.map(number),
            range(it.low, it.high),
            it.difference.map(|lead| format!("{lead:+.decimals$}")),
            range(it.difference_low, it.difference_high),
            it.p_corrected.map(|p| if p < 0.001 { "<0.001".into() } else { format!("{p:.3}") }),
            finding,
        ];
        lines.push(line.map(Option::unwrap_or_default).to_vec());
    }
    if table.comparisons == 0 {
        lines.iter_mut().for_each(|line| line.truncate(OWN_COLUMNS));
    }
    lines
}

/// A piece for each column: one for words, and one for numbers.
fn by_column<'a>(lines: &[Vec<String>], words: &'a str, numbers: &'a str) -> Vec<&'a str> {
    let is_words = |column| column == 0 || column == HEADER.len() - 1;
    (0..lines[0].len()).map(|column| if is_words(column) { words } else { numbers }).collect()
}

/// For a terminal or a page.
pub(super) fn plain(table: &Table) -> frame::Table {
    let mut lines = cells(table);
    lines.iter_mut().flatten().filter(|cell| cell.is_empty()).for_each(|cell| *cell = "-".into());
    frame::Table { caption: table.caption.clone(), columns: lines.remove(0), rows: lines }
}

fn text(table: &Table) -> String {
    format!("{}\n\n{}", table.caption.replace(char::is_control, " "), plain(table).text())
}

fn markdown(table: &Table) -> String {
    let lines = cells(table);
    let line = |line: &Vec<String>| {
        let rest = line[1..].join(" | ").replace('<', "&lt;");
        format!("| {} | {rest} |\n", markdown_text(&line[0]))
    };
    let (rule, rows) = (by_column(&lines, "---", "--:").join("|"), lines[1..].iter().map(line));
    let caption = markdown_text(&table.caption);
    format!("{caption}\n\n{}|{rule}|\n{}", line(&lines[0]), String::from_iter(rows))
}

/// It needs no package.
fn latex_table(table: &Table) -> String {
    let lines = cells(table);
    let cell = |(column, text): (usize, &String)| match column {
        2..8 if text.contains(|sign: char| sign.is_ascii_digit()) && !text.contains('%') => {
            format!("${text}$")
        }
        _ => latex::text(text),
    };
    let line = |line: &Vec<String>| {
        Vec::from_iter(line.iter().enumerate().map(cell)).join(" & ") + " \\\\\n"
    };
    let (columns, rows) = (by_column(&lines, "l", "r").concat(), lines[1..].iter().map(line));
    format!(
        "\\begin{{table}}\n\\centering\\footnotesize\\setlength{{\\tabcolsep}}{{4pt}}\n\\caption{{{}}}\n\
         \\begin{{tabular}}{{{columns}}}\n\\hline\n{}\\hline\n{}\\hline\n\\end{{tabular}}\n\\end{{table}}\n",
        latex::text(&table.caption),
        line(&lines[0]),
        String::from_iter(rows)
    )
}
