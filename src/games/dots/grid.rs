//! A board's size, and the ways to name its edges.

use crate::base::error::{Result, refuse};
use crate::games::Move;

/// Notations name a line of dots by one letter.
const MAX_SIDE: usize = 25;

/// The bits of the widest mask.
const MAX_DOTS: usize = u128::BITS as usize;

/// The size of a board, in boxes.
///
/// Moves number the horizontal edges row by row from the top, and then the vertical ones.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Grid {
    pub rows: usize,
    pub cols: usize,
}

/// An edge, named by its left or upper dot, counted from 0 at the top left.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Edge {
    pub is_horizontal: bool,
    pub row: usize,
    pub col: usize,
}

/// The rows and columns of boxes in `dots` (5x5) or `dots:RxC`.
pub fn parse_size(name: &str) -> Result<Grid> {
    if name == "dots" {
        return Ok(Grid::USUAL);
    }
    let number = |text: &str| {
        let digits = !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit());
        digits.then(|| text.parse().ok()).flatten()
    };
    let sides = name.strip_prefix("dots:").and_then(|size| size.split_once(['x', 'X', '×']));
    let Some((rows, cols)) = sides.and_then(|(rows, cols)| number(rows).zip(number(cols))) else {
        refuse!("`{name}` is not a board size; write rows and columns of boxes, as in `dots:5x5`");
    };
    Grid::new(rows, cols)
}

impl Grid {
    /// The championship's board.
    pub const USUAL: Self = Self { rows: 5, cols: 5 };

    /// A size within the limits.
    pub fn new(rows: usize, cols: usize) -> Result<Self> {
        let sides = 1..=MAX_SIDE;
        if !sides.contains(&rows) || !sides.contains(&cols) || (rows + 1) * (cols + 1) > MAX_DOTS {
            refuse!(
                "a board of {rows}x{cols} boxes is out of range; use 1 to {MAX_SIDE} boxes a side \
                 and at most {MAX_DOTS} dots, as in `dots:10x10`"
            );
        }
        Ok(Self { rows, cols })
    }

    pub fn boxes(self) -> usize {
        self.rows * self.cols
    }

    pub fn edges(self) -> usize {
        self.horizontals() + self.rows * (self.cols + 1)
    }

    pub(super) fn horizontals(self) -> usize {
        (self.rows + 1) * self.cols
    }

    /// Every move on the empty board.
    pub fn moves(self) -> impl Iterator<Item = Move> {
        (0..self.edges() as u16).map(Move)
    }

    pub fn edge(self, mv: Move) -> Edge {
        let index = usize::from(mv.0);
        let (is_horizontal, index, width) = match index.checked_sub(self.horizontals()) {
            None => (true, index, self.cols),
            Some(index) => (false, index, self.cols + 1),
        };
        Edge { is_horizontal, row: index / width, col: index % width }
    }

    /// The move that draws an edge, if the edge is on the board.
    pub fn move_at(self, Edge { is_horizontal, row, col }: Edge) -> Option<Move> {
        let (first, height, width) = match is_horizontal {
            true => (0, self.rows + 1, self.cols),
            false => (self.horizontals(), self.rows, self.cols + 1),
        };
        (row < height && col < width).then(|| Move((first + row * width + col) as u16))
    }

    /// The top, bottom, left and right sides of a box.
    pub fn sides(self, row: usize, col: usize) -> [Move; 4] {
        let top = row * self.cols + col;
        let left = self.horizontals() + row * (self.cols + 1) + col;
        [top, top + self.cols, left, left + 1].map(|index| Move(index as u16))
    }

    /// Championship coordinates such as `a2h`: the left or lower dot, from the bottom left.
    pub fn move_text(self, mv: Move) -> String {
        let Edge { is_horizontal, row, col } = self.edge(mv);
        let (file, rank) = (char::from(b'a' + col as u8), self.rows - row);
        if is_horizontal { format!("{file}{}h", rank + 1) } else { format!("{file}{rank}v") }
    }

    /// The edge at championship coordinates, drawn or not.
    pub fn parse_move(self, text: &str) -> Option<Move> {
        self.moves().find(|&mv| self.move_text(mv).eq_ignore_ascii_case(text))
    }

    /// The SAU protocol's three letters: `A`, row, column, or `B`, column, row.
    pub fn sau_text(self, mv: Move) -> String {
        let Edge { is_horizontal, row, col } = self.edge(mv);
        let numbers = if is_horizontal { [0, row, col] } else { [1, col, row] };
        numbers.iter().map(|&number| char::from(b'A' + number as u8)).collect()
    }

    /// The edge that three SAU letters name, drawn or not.
    pub fn parse_sau(self, text: &str) -> Option<Move> {
        self.moves().find(|&mv| self.sau_text(mv).eq_ignore_ascii_case(text))
    }

    /// How many symmetries the board has, the identity (number 0) included.
    pub fn symmetries(self) -> usize {
        if self.rows == self.cols { 8 } else { 4 }
    }

    /// A move's image under a symmetry. The number's bits, from the lowest, say whether to mirror
    /// left to right, mirror top to bottom, and then swap rows with columns.
    pub fn transform(self, symmetry: usize, mv: Move) -> Move {
        let Edge { is_horizontal, mut row, mut col } = self.edge(mv);

        if symmetry & 1 != 0 {
            col = self.cols - usize::from(is_horizontal) - col;
        }
        if symmetry & 2 != 0 {
            row = self.rows - usize::from(!is_horizontal) - row;
        }
        let image = match symmetry & 4 {
            0 => Edge { is_horizontal, row, col },
            _ => Edge { is_horizontal: !is_horizontal, row: col, col: row },
        };
        self.move_at(image).expect("a symmetry maps the board onto itself")
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    #[test]
    fn notations_start_from_their_own_corners() {
        let grid = Grid::new(5, 5).unwrap();
        for (index, text, sau) in
            [(0, "a6h", "AAA"), (7, "c5h", "ABC"), (31, "b5v", "BBA"), (59, "f1v", "BFE")]
        {
            let mv = Move(index);
            assert_eq!((grid.move_text(mv), grid.sau_text(mv)), (text.into(), sau.into()));
            assert_eq!((grid.parse_move(text), grid.parse_sau(sau)), (Some(mv), Some(mv)));
        }
        for text in ["f1h", "a6v", "a0h", "AAF", "BAF", "", "é"] {
            assert_eq!((grid.parse_move(text), grid.parse_sau(text)), (None, None));
        }
    }

    #[test]
    fn sizes_are_read_within_their_limits() {
        assert_eq!(parse_size("dots"), Grid::new(5, 5));
        assert_eq!(parse_size("dots:10x3"), Grid::new(10, 3));
        for size in ["", "5", "0x3", "+2x2", "2x2x2", "11x10", "26x1", "99999999999999999999x1"] {
            assert!(parse_size(&format!("dots:{size}")).is_err(), "{size}");
        }
    }

    #[test]
    fn symmetries_map_boxes_to_boxes_and_can_be_undone() {
        for grid in [Grid { rows: 3, cols: 3 }, Grid { rows: 2, cols: 4 }] {
            let boxes = |symmetry| -> BTreeSet<BTreeSet<Move>> {
                let sides = (0..grid.boxes()).map(|n| grid.sides(n / grid.cols, n % grid.cols));
                sides.map(|sides| sides.map(|mv| grid.transform(symmetry, mv)).into()).collect()
            };
            for symmetry in 0..grid.symmetries() {
                assert_eq!(boxes(symmetry), boxes(0));
                let images: BTreeSet<Move> =
                    grid.moves().map(|mv| grid.transform(symmetry, mv)).collect();
                assert_eq!(images, grid.moves().collect());
            }
        }
    }
}
