//! The tables and the picture of an experiment.

use std::path::Path;

use super::chart::{Chart, Look, Panel, Point, Series};
use super::frame::{Page, TextTable};
use super::language::Language;
use crate::base::error::Result;
use crate::base::files::{csv_rows, csv_text, write_atomically};
use crate::base::words::{aligned, markdown_text};
use crate::event::{CellResult, ExperimentResults};
use crate::stats::open_ended;

/// In Markdown, which also lines up in a terminal.
pub fn text(results: &ExperimentResults) -> String {
    let (title, lang) = (markdown_text(&results.title), Language::En);
    let TextTable { columns, rows, .. } = table(results, lang, markdown_text);
    let rule = vec!["---".into(); columns.len()];
    let lines = [columns, rule]
        .into_iter()
        .chain(rows)
        .map(|cells| format!("| {}\t|\n", cells.join("\t| ")));
    format!(
        "{title}\n\n{} {}\n\n{}",
        results.size,
        lang.experiment_terms(),
        aligned(&String::from_iter(lines))
    )
}

pub(super) fn write_tables(results: &ExperimentResults, folder: &Path) -> Result<()> {
    let as_text = |cell: &CellResult| {
        let [name, a, b] = [&cell.name, &cell.a, &cell.b].map(|text| csv_text(text));
        CellResult { name, a, b, ..cell.clone() }
    };
    write_atomically(
        &folder.join("experiment.csv"),
        &csv_rows(true, results.cells.iter().map(as_text))?,
    )?;
    write_atomically(&folder.join("experiment.md"), text(results).as_bytes())
}

pub(super) fn charts(results: &ExperimentResults, look: &Look) -> Vec<(&'static str, Chart)> {
    let (mut panels, mut note) = (panels(&results.cells, look.lang), look.lang.experiment_note());
    // Each panel needs about twice the room of a weight's. A small picture keeps only those of Elo.
    if 2 * panels.len() > look.room_for_panels() {
        panels.retain(|panel| panel.shows_elo);
        note.clear();
    }
    vec![("experiment", Chart::new(&results.title, note, panels))]
}

pub(super) fn page(results: &ExperimentResults, lang: Language) -> Page {
    Page {
        lang,
        title: results.title.clone(),
        headline: results.title.clone(),
        remarks: vec![lang.experiment_terms()],
        tables: vec![table(results, lang, str::to_owned)],
        ..Page::default()
    }
}

fn table(results: &ExperimentResults, lang: Language, name: fn(&str) -> String) -> TextTable {
    let row = |cell: &CellResult| {
        let setting = cell.varies.as_ref().zip(cell.value);
        let [low, high] =
            [cell.elo_low, cell.elo_high].map(|end| format!("{:+.0}", open_ended(end)));
        vec![
            name(&cell.name),
            setting.map_or(String::new(), |(key, value)| format!("{key} {value}")),
            cell.wins.to_string(),
            cell.draws.to_string(),
            cell.losses.to_string(),
            format!("{:+.0} ({})", cell.elo, lang.range(low, high)),
            format!("{:.0}", cell.nodes_a),
            format!("{:.0}", cell.nodes_b),
            format!("{:.3}", cell.ms_a),
            format!("{:.3}", cell.ms_b),
        ]
    };
    TextTable::new(lang.experiment_columns(), results.cells.iter().map(row))
}

/// Elo, results, nodes and time, for each of the options that the matches vary.
fn panels(rows: &[CellResult], lang: Language) -> Vec<Panel> {
    let mut panels = Vec::new();
    for varies in distinct(rows.iter().map(|row| row.varies.as_deref())) {
        let rows: Vec<&CellResult> =
            rows.iter().filter(|row| row.varies.as_deref() == varies).collect();
        let mut values = distinct(rows.iter().map(|row| row.value));
        values.sort_unstable();
        let names = distinct(rows.iter().map(|row| row.name.as_str()));
        let points = |name: &str, point: &dyn Fn(f64, &CellResult) -> Point| {
            let x = |row: &CellResult| values.partition_point(|&value| value < row.value) as f64;
            rows.iter().filter(|row| row.name == name).map(|row| point(x(row), row)).collect()
        };
        let panel = |y_label: &str, series| Panel {
            categories: values.iter().map(|v| v.map_or(String::new(), |v| v.to_string())).collect(),
            ..Panel::new(lang.limit(varies.unwrap_or("")), y_label, series)
        };
        let both = |y_label: &str, measure: fn(&CellResult) -> [f64; 2]| {
            let series = names.iter().flat_map(|&name| {
                let side = |side: usize| points(name, &|x, row| Point::new(x, measure(row)[side]));
                [
                    Series::faint(name, side(1)),
                    Series::line(name, side(0)),
                    Series::points(name, side(0)),
                ]
            });
            panel(y_label, series.collect())
        };
        let elo = |x, row: &CellResult| {
            Point::new(x, row.elo).within(open_ended(row.elo_low), open_ended(row.elo_high))
        };
        let elo_series =
            names.iter().map(|&name| Series::points(name, points(name, &elo))).collect();
        panels.extend([
            Panel {
                wide: true,
                shows_elo: true,
                ..panel(&lang.elo_of_a(), elo_series).over_zero()
            },
            both(&lang.games_won(), |row| [row.wins as f64, row.losses as f64]),
            both(&lang.nodes_a_move(), |row| [row.nodes_a, row.nodes_b]),
            both(&lang.ms_a_move(), |row| [row.ms_a, row.ms_b]),
        ]);
    }
    panels
}

/// In the order of first appearance.
fn distinct<T: PartialEq>(items: impl Iterator<Item = T>) -> Vec<T> {
    items.fold(Vec::new(), |mut seen, item| {
        if !seen.contains(&item) {
            seen.push(item);
        }
        seen
    })
}
