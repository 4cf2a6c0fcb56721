//! Which entries of tables are expected to change alike.
//!
//! A run has too few games to fit each square of a table by itself. But a knight that is good on one
//! square is good on the next, and a queen that is worth more in the ending is worth more before it. So
//! the learner's prior ties the changes of such entries together, and they share what is seen of each.

use std::collections::BTreeMap;

use crate::weights::{Cell, Parameter};

/// The rows and columns of the boards of chess and Xiangqi, whole and halved.
const BOARDS: [[usize; 2]; 4] = [[8, 8], [8, 4], [10, 9], [10, 5]];

/// For each weight, those that it is tied to: its neighbours in a table, and the other half of its pair.
pub fn ties(weights: &[Parameter]) -> Vec<Vec<usize>> {
    let cells = || weights.iter().enumerate().filter_map(|(at, it)| Some((at, it.cell.as_ref()?)));
    let places = BTreeMap::from_iter(cells().map(|(at, it)| ((&*it.table.name, it.index), at)));
    let mut ties = vec![Vec::new(); weights.len()];
    for (one, cell) in cells() {
        let ending = cell.table.name.strip_suffix("_mg").map(|term| format!("{term}_eg"));
        let half = ending.as_deref().map(|table| (table, cell.index));
        let alike = next_entries(cell).map(|index| (&*cell.table.name, index)).chain(half);
        for other in alike.filter_map(|place| places.get(&place).copied()) {
            ties[one].push(other);
            ties[other].push(one);
        }
    }
    ties
}

/// The next entry in a table's row and, on a board, the one below. Source often has a board as one row.
fn next_entries(Cell { table, index }: &Cell) -> impl Iterator<Item = usize> {
    let declared = table.board();
    let board = BOARDS.into_iter().find(|&it| it == declared || it[0] * it[1] == declared[1]);
    let [rows, columns] = board.unwrap_or([1, declared[1]]);
    let right = (index % columns + 1 < columns).then_some(index + 1);
    let below = (index / columns % rows + 1 < rows).then_some(index + columns);
    right.into_iter().chain(below)
}

#[cfg(test)]
pub(super) mod tests {
    use std::sync::Arc;

    use super::*;
    use crate::weights::WeightTable;

    pub fn table(name: &str, shape: &[usize]) -> Vec<Parameter> {
        let table = Arc::new(WeightTable::new(name, shape, None, None).unwrap());
        let entry = |(index, name)| Parameter {
            cell: Some(Cell { table: table.clone(), index }),
            ..Parameter::new(name, 0.0, -200.0, 200.0)
        };
        table.names().unwrap().into_iter().enumerate().map(entry).collect()
    }

    #[test]
    fn squares_are_tied_within_their_board_and_other_entries_within_their_row() {
        for shape in [&[2, 64][..], &[2, 8, 8]] {
            let ties = ties(&table("Pst", shape));
            assert_eq!(ties[9], [1, 8, 10, 17]);
            assert_eq!([&ties[63], &ties[64]], [&[55, 62], &[65, 72]]);
        }
        assert_eq!(ties(&table("Pst", &[90]))[8], [7, 17]);
        assert_eq!(ties(&table("Mobility", &[2, 3]))[1..4], [vec![0, 2], vec![1], vec![4]]);
    }

    #[test]
    fn halves_are_tied_and_single_weights_and_missing_entries_are_not() {
        let mut weights = [table("Passed_mg", &[3]), table("Passed_eg", &[3])].concat();
        weights[1] = Parameter::new("Tempo", 0.0, 0.0, 1.0);
        assert_eq!(ties(&weights)[..4], [vec![3], vec![], vec![5], vec![0, 4]]);
    }
}
