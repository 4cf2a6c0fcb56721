//! The config's tables of weights, drawn as boards.

use crate::base::words::{decimal, signed};
use crate::weights::{Parameter, tables};

pub struct Board {
    pub name: String,
    pub caption: String,
    pub columns: usize,
    pub squares: Vec<Square>,
}

pub struct Square {
    pub text: String,
    pub tooltip: String,
    /// The value as a share of the table's largest, from -1 to 1.
    pub shade: f64,
}

/// Each board of each table, followed by its change if any of the table's weights has moved.
pub fn boards(parameters: &[Parameter], values: &[f64]) -> Vec<Board> {
    let mut boards = Vec::new();
    for (first, table) in tables(parameters) {
        let own = first..first + table.size();
        let (weights, values) = (&parameters[own.clone()], &values[own]);
        let changes = Vec::from_iter(weights.iter().zip(values).map(|(p, value)| value - p.start));
        let largest = |numbers: &[f64]| numbers.iter().fold(0.0, |most, n| n.abs().max(most));
        let mut views =
            vec![("value", values, decimal as fn(f64, usize) -> String, largest(values))];
        let most = largest(&changes);
        views.extend((most > 0.0).then_some(("change", &changes[..], signed as _, most)));
        let [rows, columns] = table.board();
        for (board, start) in (0..table.size()).step_by(rows * columns).enumerate() {
            let place = if table.shape.len() > 2 { format!("board {board}, ") } else { "".into() };
            for &(view, numbers, written, scale) in &views {
                let square = |at: usize| Square {
                    text: written(numbers[at], 4),
                    tooltip: format!(
                        "{}: {} → {}",
                        weights[at].name, weights[at].start, values[at]
                    ),
                    shade: numbers[at] / scale.max(f64::MIN_POSITIVE),
                };
                let squares = (start..start + rows * columns).map(square).collect();
                let (name, caption) = (table.name.clone(), format!("{place}{view}"));
                boards.push(Board { name, caption, columns, squares });
            }
        }
    }
    boards
}
