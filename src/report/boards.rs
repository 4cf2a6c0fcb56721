//! The config's tables of weights, drawn as boards.

use super::language::Language;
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
pub fn boards(parameters: &[Parameter], values: &[f64], lang: Language) -> Vec<Board> {
    let mut boards = Vec::new();
    for (first, table) in tables(parameters) {
        let own = first..first + table.size();
        let (weights, values) = (&parameters[own.clone()], &values[own]);
        let changes = Vec::from_iter(weights.iter().zip(values).map(|(p, value)| value - p.start));
        let mut views = vec![(lang.value(), values, decimal as fn(f64, usize) -> String)];
        if changes.iter().any(|&change| change != 0.0) {
            views.push((lang.change(), &changes, signed));
        }
        let [rows, columns] = table.board();
        for (board, start) in (0..table.size()).step_by(rows * columns).enumerate() {
            for (view, numbers, written) in &views {
                let largest = numbers.iter().fold(f64::MIN_POSITIVE, |most, n| n.abs().max(most));
                let square = |at: usize| Square {
                    text: written(numbers[at], 4),
                    tooltip: format!(
                        "{}: {} → {}",
                        weights[at].name, weights[at].start, values[at]
                    ),
                    shade: numbers[at] / largest,
                };
                let squares = (start..start + rows * columns).map(square).collect();
                let caption =
                    if table.shape.len() > 2 { lang.on_board(board, view) } else { view.clone() };
                boards.push(Board { name: table.name.clone(), caption, columns, squares });
            }
        }
    }
    boards
}
