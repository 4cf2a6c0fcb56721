//! Pieces, squares and the two ends of a move.

use std::fmt;

use crate::games::{Move, Side};

/// What a piece is, whoever owns it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Kind {
    King = 1,
    Advisor,
    Elephant,
    Horse,
    Rook,
    Cannon,
    Pawn,
}

impl Kind {
    pub const ALL: [Self; 7] = [
        Self::King,
        Self::Advisor,
        Self::Elephant,
        Self::Horse,
        Self::Rook,
        Self::Cannon,
        Self::Pawn,
    ];

    /// The English name, in lower case.
    pub const fn name(self) -> &'static str {
        ["king", "advisor", "elephant", "horse", "rook", "cannon", "pawn"][self as usize - 1]
    }

    /// The kind that a FEN letter of either case names, `h` and `e` included.
    pub fn from_letter(letter: char) -> Option<Self> {
        Some(match letter.to_ascii_lowercase() {
            'k' => Self::King,
            'a' => Self::Advisor,
            'b' | 'e' => Self::Elephant,
            'n' | 'h' => Self::Horse,
            'r' => Self::Rook,
            'c' => Self::Cannon,
            'p' => Self::Pawn,
            _ => return None,
        })
    }
}

/// A kind and its owner. Red is [`Side::First`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Piece {
    pub side: Side,
    pub kind: Kind,
}

impl Piece {
    pub const fn new(side: Side, kind: Kind) -> Self {
        Self { side, kind }
    }

    /// The FEN letter: upper case for red.
    pub fn letter(self) -> char {
        char::from(b" KABNRCP kabnrcp"[self.code()])
    }

    /// A number below 16, for tables. 0 stands for no piece.
    pub(super) const fn code(self) -> usize {
        code(self.side, self.kind)
    }

    /// Whether the piece can ever get to `square`.
    pub(super) const fn can_stand_on(self, square: Square) -> bool {
        let (file, rank) = (square.file(), square.seen_by(self.side).rank());
        let in_palace = rank <= 2 && file.abs_diff(4) <= 1;
        match self.kind {
            Kind::King => in_palace,
            Kind::Advisor => in_palace && (file + rank) % 2 == 1,
            Kind::Elephant => rank <= 4 && rank % 2 == 0 && (file + rank) % 4 == 2,
            Kind::Pawn => rank >= 5 || (rank >= 3 && file % 2 == 0),
            Kind::Horse | Kind::Rook | Kind::Cannon => true,
        }
    }
}

pub(super) const fn code(side: Side, kind: Kind) -> usize {
    side.index() * 8 + kind as usize
}

/// One of the 90 points. Files run from 0 (a) to 8 and ranks from 0 to 9, from red's left corner.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Square(u8);

/// The number of a0, chosen so that each half of the board fills one word of a 128-bit set.
const A0: u8 = 19;

/// The file and rank of each square number; 10 and 10 off the board.
static COORDINATES: [[u8; 2]; 128] = {
    let mut table = [[10; 2]; 128];
    let mut point = 0;
    while point < 90 {
        table[(point + A0) as usize] = [point % 9, point / 9];
        point += 1;
    }
    table
};

static LINES: [[Square; 32]; 128] = {
    let mut table = [[Square::OFF; 32]; 128];
    let mut entry = 0;
    while entry < 90 * 10 {
        let (point, place) = ((entry / 10) as u8, entry % 10);
        let row = &mut table[(point + A0) as usize];
        row[place] = Square::at(point % 9, place as u8);
        row[place + 16] = Square::at(place as u8, point / 9);
        entry += 1;
    }
    table
};

impl Square {
    /// Where captured pieces wait. Every table gives it no moves, which saves a branch.
    pub(super) const OFF: Self = Self(0);

    /// The square, if it is on the board.
    pub const fn new(file: u8, rank: u8) -> Option<Self> {
        if file < 9 && rank < 10 { Some(Self::at(file, rank)) } else { None }
    }

    pub(super) const fn at(file: u8, rank: u8) -> Self {
        Self(A0 + rank * 9 + file)
    }

    pub(super) const fn from_index(index: usize) -> Self {
        Self(index as u8)
    }

    /// All squares, rank by rank from a0.
    pub fn all() -> impl Iterator<Item = Self> {
        (A0..A0 + 90).map(Self)
    }

    pub const fn file(self) -> u8 {
        self.coordinate(0)
    }

    pub const fn rank(self) -> u8 {
        self.coordinate(1)
    }

    #[inline(always)]
    const fn coordinate(self, axis: usize) -> u8 {
        let place = COORDINATES[self.index()][axis];
        // SAFETY: the table holds nothing above 10. Saying so spares a bounds check at each use.
        unsafe { std::hint::assert_unchecked(place <= 10) };
        place
    }

    /// The square of this file with rank `place`, or from 16 up, of this rank with file `place - 16`.
    #[inline(always)]
    pub(super) const fn in_line(self, place: u8) -> Self {
        LINES[self.index()][(place & 31) as usize]
    }

    /// Left and right exchanged.
    pub const fn mirrored(self) -> Self {
        Self::at(8 - self.file(), self.rank())
    }

    /// The same file, as far from the other edge.
    pub const fn flipped(self) -> Self {
        Self::at(self.file(), 9 - self.rank())
    }

    /// The square with ranks counted from `side`'s own edge.
    pub(super) const fn seen_by(self, side: Side) -> Self {
        match side {
            Side::First => self,
            Side::Second => self.flipped(),
        }
    }

    /// A number below 128, for tables.
    pub(super) const fn index(self) -> usize {
        (self.0 & 127) as usize
    }

    pub(super) const fn offset(self, files: i8, ranks: i8) -> Option<Self> {
        Self::new(self.file().wrapping_add_signed(files), self.rank().wrapping_add_signed(ranks))
    }

    /// The point between the two ends of an elephant's move.
    pub(super) const fn halfway_to(self, other: Self) -> Self {
        Self(self.0.midpoint(other.0))
    }
}

impl fmt::Display for Square {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}{}", char::from(b'a' + self.file()), self.rank())
    }
}

impl fmt::Debug for Square {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, out)
    }
}

/// The move between two squares, legal or not.
pub const fn move_between(from: Square, to: Square) -> Move {
    Move((from.0 as u16) << 8 | to.0 as u16)
}

pub const fn origin(mv: Move) -> Square {
    Square((mv.0 >> 8) as u8)
}

pub const fn target(mv: Move) -> Square {
    Square(mv.0 as u8)
}

/// The same move in the mirrored position.
#[cfg(test)]
pub const fn mirror_move(mv: Move) -> Move {
    move_between(origin(mv).mirrored(), target(mv).mirrored())
}

/// The same move in the position with colours swapped.
#[cfg(test)]
pub const fn swap_move_colours(mv: Move) -> Move {
    move_between(origin(mv).flipped(), target(mv).flipped())
}
