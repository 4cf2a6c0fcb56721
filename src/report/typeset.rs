//! A study's statistics as text, CSV, Markdown and LaTeX.

use super::differences::{Finding, Measure, MeasuredSetUp, Statistics};
use super::frame::TextTable;
use super::language::Language;
use super::latex;
use crate::base::error::Result;
use crate::base::files::{csv_rows, csv_text};
use crate::base::words::{count, markdown_text};
use crate::tuning::study::{Arm, Axis};

/// The columns that hold numbers. Before them stands the name, and after them the finding.
const NUMBERS: std::ops::Range<usize> = 1..8;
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
    pub const FILES: [(&str, Self); 4] =
        [("txt", Self::Text), ("csv", Self::Csv), ("md", Self::Markdown), ("tex", Self::Latex)];

    pub fn write(self, measures: &[Measure], grid: &[Axis]) -> Result<String> {
        let each = |write: fn(&TextTable, Language) -> String| {
            Vec::from_iter(measures.iter().map(|it| write(&table(it), it.lang))).join("\n")
        };
        Ok(match self {
            Self::Text => each(|table, _| table.text()),
            Self::Markdown => each(|table, _| markdown(table)),
            Self::Latex => latex::with_definitions(each(latex_table)),
            Self::Csv => {
                let rows = measures.iter().flat_map(|Measure { measure, rows, .. }| {
                    rows.iter().map(move |row| (row.arm, (row.statistics, measure)))
                });
                arms_csv(&format!("{},measure", Statistics::COLUMNS), grid, rows)?
            }
        })
    }
}

/// Each row begins with its set-up's name, and ends with its value of each of the grid's keys.
pub fn arms_csv<'a>(
    columns: &str,
    grid: &[Axis],
    rows: impl Iterator<Item = (&'a Arm, impl serde::Serialize)>,
) -> Result<String> {
    // The column `games` counts those played so far, so a grid over `games` needs another title.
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

pub(super) fn table(Measure { measure, caption, comparisons, rows, lang }: &Measure) -> TextTable {
    let decimals = if *measure == "cpu_seconds" { 2 } else { 1 };
    let width = if *comparisons == 0 { OWN_COLUMNS } else { NUMBERS.end + 1 };
    let number = |value: f64| format!("{value:.decimals$}");
    let range = |(low, high)| format!("[{}, {}]", number(low), number(high));
    let row = |&MeasuredSetUp { name, statistics: it, .. }: &MeasuredSetUp| {
        let finding = it.finding.map(|finding| match (finding, it.seeds_needed) {
            (Finding::Baseline, _) => lang.baseline(),
            (Finding::Higher, _) => lang.higher(),
            (Finding::Lower, _) => lang.lower(),
            (Finding::NoEffect, _) => lang.no_effect(),
            (Finding::Open, Some(seeds)) => lang.needs_seeds(count(seeds as u64)),
            (Finding::Open, None) if it.p.is_some() => lang.too_small(),
            (Finding::Open, None) => lang.needs_more_seeds(),
        });
        let cells = [
            Some(name.into()),
            Some(it.seeds.to_string()),
            Some(number(it.mean)),
            it.deviation.map(number),
            it.low.zip(it.high).map(range),
            it.difference.map(|lead| format!("{lead:+.decimals$}")),
            it.difference_low.zip(it.difference_high).map(range),
            it.p_corrected.map(|p| if p < 0.001 { "<0.001".into() } else { format!("{p:.3}") }),
            finding,
        ];
        cells.map(Option::unwrap_or_default)[..width].to_vec()
    };
    let columns = lang.measure_columns()[..width].to_vec();
    TextTable { caption: caption.clone(), ..TextTable::new(columns, rows.iter().map(row)) }
}

/// Each column's alignment, in the notation of a format.
fn alignments<'a>(table: &TextTable, left: &'a str, right: &'a str) -> Vec<&'a str> {
    (0..table.columns.len()).map(|at| if NUMBERS.contains(&at) { right } else { left }).collect()
}

fn markdown(table: &TextTable) -> String {
    let line = |line: &Vec<String>| {
        let rest = line[1..].join(" | ").replace('<', "&lt;");
        format!("| {} | {rest} |\n", markdown_text(&line[0]))
    };
    let (caption, rule) =
        (markdown_text(&table.caption), alignments(table, "---", "--:").join("|"));
    let rows = String::from_iter(table.rows.iter().map(line));
    format!("{caption}\n\n{}|{rule}|\n{rows}", line(&table.columns))
}

fn latex_table(table: &TextTable, lang: Language) -> String {
    // Mathematics gives the measured numbers true minus signs.
    let cell = |(column, text): (usize, &String)| match column {
        2..8 if !text.is_empty() => format!("${text}$"),
        _ => latex::text(text, lang),
    };
    let line = |cells: Vec<String>| cells.join(" & ") + " \\\\\n";
    let rows = table.rows.iter().map(|row| line(row.iter().enumerate().map(cell).collect()));
    format!(
        "\\begin{{table}}\n\\centering\\footnotesize\\setlength{{\\tabcolsep}}{{4pt}}\n\\caption{{{}}}\n\
         \\begin{{tabular}}{{{}}}\n\\hline\n{}\\hline\n{}\\hline\n\\end{{tabular}}\n\\end{{table}}\n",
        latex::text(&table.caption, lang),
        alignments(table, "l", "r").concat(),
        line(table.columns.iter().map(|column| latex::text(column, lang)).collect()),
        String::from_iter(rows)
    )
}
