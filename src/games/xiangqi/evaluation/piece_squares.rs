//! Piece-square weights. Left and right share a weight, as do red and black.

use super::terms::LAYOUT;
use crate::games::Side;
use crate::games::xiangqi::{Kind, Piece, Square};
use crate::weights::Parameter;

/// Middle-game and endgame values for files a to e, drawn as red sees them: rank 9 on top.
/// Tables of pieces that stay at home leave out the upper ranks.
type SquareValues = &'static [[[i8; 5]; 2]];

#[rustfmt::skip]
const KING: SquareValues = &[
    [[  0,   0,   0, -30, -30], [  0,   0,   0, -16,  -8]],
    [[  0,   0,   0, -15, -25], [  0,   0,   0,  -6,   0]],
    [[  0,   0,   0,   0,   0], [  0,   0,   0,   0,   6]],
];

#[rustfmt::skip]
const ADVISOR: SquareValues = &[
    [[  0,   0,   0, -10,   0], [  0,   0,   0,   0,   0]],
    [[  0,   0,   0,   0,  14], [  0,   0,   0,   0,   8]],
    [[  0,   0,   0,   0,   0], [  0,   0,   0,   0,   0]],
];

#[rustfmt::skip]
const ELEPHANT: SquareValues = &[
    [[  0,   0,  -8,   0,   0], [  0,   0,   0,   0,   0]],
    [[  0,   0,   0,   0,   0], [  0,   0,   0,   0,   0]],
    [[-16,   0,   0,   0,  22], [ -8,   0,   0,   0,  12]],
    [[  0,   0,   0,   0,   0], [  0,   0,   0,   0,   0]],
    [[  0,   0,   0,   0,   0], [  0,   0,   0,   0,   0]],
];

#[rustfmt::skip]
const HORSE: SquareValues = &[
    [[-15, -10,  -5,   5, -15], [-15,  -5,   0,   5,  -5]],
    [[ -5,  15,  55,  25,   0], [ -5,  10,  28,  20,  10]],
    [[  5,  25,  35,  50,  20], [  0,  16,  28,  32,  26]],
    [[  5,  40,  30,  42,  30], [  0,  22,  26,  30,  28]],
    [[  0,  22,  28,  32,  32], [  0,  14,  22,  26,  26]],
    [[  0,  14,  26,  28,  28], [ -4,  10,  18,  22,  22]],
    [[  0,   8,  14,  12,  16], [ -8,   4,  10,  14,  14]],
    [[  4,   2,  16,  12,   2], [-12,  -2,   4,   6,   6]],
    [[-20, -10,   0,   0, -10], [-20, -10,  -4,  -2,  -4]],
    [[-30, -14, -10, -18, -25], [-30, -18, -12, -12, -14]],
];

#[rustfmt::skip]
const ROOK: SquareValues = &[
    [[ 14,  18,  14,  26,  20], [  6,   6,   6,  10,  10]],
    [[ 14,  22,  18,  36,  40], [  6,   8,   8,  14,  18]],
    [[ 10,  16,  14,  28,  26], [  4,   6,   6,  10,  14]],
    [[ 14,  26,  26,  34,  34], [  6,  10,  10,  14,  18]],
    [[ 14,  22,  22,  30,  30], [  6,   8,   8,  12,  18]],
    [[ 16,  26,  24,  32,  30], [  6,   8,   8,  12,  18]],
    [[  6,  16,  10,  24,  24], [  2,   4,   4,   8,  14]],
    [[ -4,  14,   8,  22,  14], [  0,   2,   2,   6,  10]],
    [[  2,  14,  10,  24,  -5], [  0,   2,   2,   6,   4]],
    [[ -6,  14,   6,  20,  -5], [ -2,   0,   0,   4,   2]],
];

#[rustfmt::skip]
const CANNON: SquareValues = &[
    [[ 24,  20,   2, -14, -24], [  6,   6,   0,  -4,  -6]],
    [[  8,   8,   0, -12, -18], [  2,   2,   0,  -2,  -4]],
    [[  4,   4,   0, -14,  -8], [  0,   0,   0,  -2,   0]],
    [[  0,   6,   6,   0,  14], [  0,   0,   0,   2,   8]],
    [[  0,   0,   0,   0,  16], [  0,   0,   0,   2,   8]],
    [[ -4,   2,   6,   0,  16], [  0,   0,   0,   2,   8]],
    [[  0,   0,   0,   0,   6], [  0,   0,   0,   4,   8]],
    [[  4,   2,  10,  12,  14], [  0,   0,   2,   8,  12]],
    [[  0,   4,   4,   6,   6], [  0,   0,   2,   8,  12]],
    [[ -4,  -2,   4,   8,   0], [  0,   0,   4,  10,  12]],
];

#[rustfmt::skip]
const PAWN: SquareValues = &[
    [[-50, -45, -35, -20, -10], [-95, -90, -80, -65, -60]],
    [[ -5,  20,  55,  90, 100], [-25,  -5,  15,  40,  45]],
    [[  0,  25,  50,  75,  80], [ -5,  15,  32,  48,  52]],
    [[  0,  22,  38,  50,  58], [ 10,  24,  36,  46,  50]],
    [[-10,   4,  16,  28,  38], [  5,  14,  22,  32,  38]],
    [[ -4,   0,  20,   0,  34], [  0,   0,  12,   0,  20]],
    [[ -8,   0,   0,   0,  30], [ -6,   0,   0,   0,  12]],
    [[  0,   0,   0,   0,   0], [  0,   0,   0,   0,   0]],
    [[  0,   0,   0,   0,   0], [  0,   0,   0,   0,   0]],
    [[  0,   0,   0,   0,   0], [  0,   0,   0,   0,   0]],
];

/// In the order of [`Kind::ALL`].
const TABLES: [SquareValues; 7] = [KING, ADVISOR, ELEPHANT, HORSE, ROOK, CANNON, PAWN];

/// How far tuning may take a weight from its hand-set value.
const LEEWAY: f64 = 60.0;

/// The index of each red kind's middle-game weight on files a to e, or 0 where it cannot stand.
/// The endgame weight comes next.
static INDICES: [[[u16; 5]; 10]; 7] = {
    let mut indices = [[[0; 5]; 10]; 7];
    let (mut entry, mut next) = (0, LAYOUT.1 as u16);
    while entry < 7 * 50 {
        let (kind, rank, file) = (entry / 50, entry / 5 % 10, entry % 5);
        let square = Square::at(file as u8, rank as u8);
        if Piece::new(Side::First, Kind::ALL[kind]).can_stand_on(square) {
            indices[kind][rank][file] = next;
            next += 2;
        }
        entry += 1;
    }
    indices
};

/// The index of the middle-game weight of a red `kind` on `square`, if it can stand there.
pub fn index(kind: Kind, square: Square) -> Option<usize> {
    let file = square.file().min(8 - square.file());
    let index = INDICES[kind as usize - 1][usize::from(square.rank())][usize::from(file)];
    (index != 0).then_some(index.into())
}

pub fn parameters() -> Vec<Parameter> {
    let mut parameters = Vec::new();
    for (kind, table) in Kind::ALL.into_iter().zip(TABLES) {
        let group = format!("pst_{}", kind.name());
        for square in Square::all().filter(|&at| at.file() < 5 && index(kind, at).is_some()) {
            let rows = table[table.len() - 1 - usize::from(square.rank())];
            for (phase, row) in ["mg", "eg"].into_iter().zip(rows) {
                let start = f64::from(row[usize::from(square.file())]);
                let name = format!("{group}_{phase}_{square}");
                let weight = Parameter::new(name, start, start - LEEWAY, start + LEEWAY);
                parameters.push(weight.in_group(&group).frozen());
            }
        }
    }
    parameters
}
