//! The pieces on the board, kept in the several forms that make questions cheap.

use std::ops::Range;

use super::piece::{Kind, Piece, Square, code, move_between, origin, target};
use super::tables::{
    CORNERS, FILE_OF, HORSE_JUMPS, KEYS, LINE, PAWN_SOURCES, RANK_OF, SURROUNDINGS, Set, TURN_KEY,
    View, bit, horse_leg, squares,
};
use crate::games::{Move, Side};

/// What stands on a square: a piece's code, and above it the piece's slot in its side's list.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cell(u8);

impl Cell {
    pub const EMPTY: Self = Self(0);

    pub const fn is_empty(self) -> bool {
        self.0 == 0
    }

    pub const fn code(self) -> usize {
        (self.0 & 15) as usize
    }

    /// The kind as a number below 8; 0 if empty.
    pub const fn kind_code(self) -> usize {
        (self.0 & 7) as usize
    }

    pub const fn is(self, kind: Kind) -> bool {
        self.kind_code() == kind as usize
    }

    pub const fn side(self) -> Side {
        if self.0 & 8 == 0 { Side::First } else { Side::Second }
    }

    /// A number below 32 that stays with the piece as it moves.
    pub const fn identity(self) -> usize {
        (self.0 >> 3) as usize
    }

    pub fn piece(self) -> Option<Piece> {
        Some(Piece::new(self.side(), Kind::ALL[self.kind_code().checked_sub(1)?]))
    }
}

/// The slots that a kind has in a side's piece list.
pub const fn slots(kind: Kind) -> Range<usize> {
    match kind {
        Kind::King => 0..1,
        Kind::Pawn => 11..16,
        _ => 2 * kind as usize - 3..2 * kind as usize - 1,
    }
}

/// A file or rank as six masks of ten bits: all pieces, red's pieces, and then for each side its
/// rooks and its cannons. A king counts as a rook, which forbids the kings to face each other.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct RankOrFile(u64);

/// By piece code: the masks of a [`RankOrFile`] that the piece belongs to.
const MASKS: [u64; 16] = {
    let mut masks = [1; 16];
    let mut kind = 0;
    while kind < 8 {
        masks[kind] |= 1 << 10;
        kind += 1;
    }
    let mut side = 0;
    while side < 2 {
        masks[8 * side + Kind::King as usize] |= 1 << (20 + 20 * side);
        masks[8 * side + Kind::Rook as usize] |= 1 << (20 + 20 * side);
        masks[8 * side + Kind::Cannon as usize] |= 1 << (30 + 20 * side);
        side += 1;
    }
    masks
};

impl RankOrFile {
    /// The nine places of a rank.
    pub const RANK: u32 = LINE >> 1;

    /// Ranks are one place short, so an ownerless piece stands at the tenth.
    const EMPTY_RANK: Self = Self(1 << 9);

    /// `side`'s pieces. On a rank, the tenth place reads as black's.
    pub const fn pieces(self, side: Side) -> u32 {
        (self.0 as u32 >> 10 ^ self.0 as u32 & (side.index() as u32).wrapping_neg()) & LINE
    }

    /// [`Self::pieces`] of two lines in the halves of a word, with other bits above each ten.
    #[inline(always)]
    pub const fn pieces_of_both([low, high]: [Self; 2], side: Side) -> u64 {
        let both = low.0 as u32 as u64 | high.0 << 32;
        if matches!(side, Side::First) { both >> 10 } else { both >> 10 ^ both }
    }

    /// The places of `side`'s pieces that attack along the line: its rooks and king in the low ten
    /// bits, and its cannons in the next ten.
    pub const fn gunners(self, side: Side) -> u32 {
        (self.0 >> (20 + 20 * side.index())) as u32 & 0xf_ffff
    }

    #[inline(always)]
    pub fn view(self, place: u8) -> View {
        View::from(place, self.0 as u32)
    }

    /// The view if the places in `mask` were empty.
    #[inline(always)]
    pub fn view_without(self, mask: u32, place: u8) -> View {
        View::from(place, self.0 as u32 & !mask)
    }

    /// Those of `side`'s [`Self::gunners`] that hit `place`.
    #[inline(always)]
    pub fn hits(self, place: u8, side: Side) -> u32 {
        self.view(place).hit_by(self.gunners(side))
    }

    /// The line with the places in `mask` emptied.
    pub const fn without(self, mask: u32) -> Self {
        Self(self.0 & !(mask as u64 * 0x4_0100_4010_0401))
    }

    /// The line after a friend of the king has moved from one mask's place to the other's, as far
    /// as checks are concerned.
    const fn after(self, from: u32, to: u32) -> Self {
        Self(self.without(from | to).0 | to as u64)
    }
}

/// A position without its history.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Board {
    by_code: [Set; 16],
    by_side: [Set; 2],
    files: [RankOrFile; 11],
    ranks: [RankOrFile; 11],
    cells: [Cell; 128],
    /// Each piece's square, by [`Cell::identity`].
    pub list: [Square; 32],
    pub turn: Side,
}

impl Board {
    /// The board with these pieces, of which no side may have more than it starts with.
    pub fn new(pieces: impl IntoIterator<Item = (Square, Piece)>, turn: Side) -> Self {
        let mut board = Self {
            by_code: [0; 16],
            by_side: [0; 2],
            files: [RankOrFile(0); 11],
            ranks: [RankOrFile::EMPTY_RANK; 11],
            cells: [Cell::EMPTY; 128],
            list: [Square::OFF; 32],
            turn,
        };
        for (square, piece) in pieces {
            board.toggle(Cell(piece.code() as u8), square);
            board.renumber(piece);
        }
        board
    }

    /// Lists the pieces like this one by square, so that move order does not depend on history.
    pub fn renumber(&mut self, piece: Piece) {
        let mut standing = squares(self.by_code[piece.code()]);
        for slot in slots(piece.kind) {
            let cell = Cell((slot << 4 | piece.code()) as u8);
            let square = standing.next();
            self.list[cell.identity()] = square.unwrap_or(Square::OFF);
            if let Some(square) = square {
                self.cells[square.index()] = cell;
            }
        }
    }

    pub const fn cell(&self, square: Square) -> Cell {
        self.cells[square.index()]
    }

    pub fn pieces(&self) -> impl Iterator<Item = (Square, Piece)> {
        squares(self.occupied()).filter_map(|square| Some((square, self.cell(square).piece()?)))
    }

    pub const fn set_of(&self, side: Side, kind: Kind) -> Set {
        self.by_code[code(side, kind)]
    }

    pub const fn army(&self, side: Side) -> Set {
        self.by_side[side.index()]
    }

    pub const fn occupied(&self) -> Set {
        self.by_side[0] | self.by_side[1]
    }

    /// The square of the piece in a slot, or [`Square::OFF`].
    pub const fn listed(&self, side: Side, slot: usize) -> Square {
        self.list[(2 * slot + side.index()) & 31]
    }

    /// The squares of a kind that starts with two pieces, each perhaps [`Square::OFF`].
    pub const fn pair(&self, side: Side, kind: Kind) -> [Square; 2] {
        [self.listed(side, slots(kind).start), self.listed(side, slots(kind).start + 1)]
    }

    pub const fn king(&self, side: Side) -> Square {
        self.listed(side, 0)
    }

    pub const fn file(&self, square: Square) -> RankOrFile {
        self.files[square.file() as usize]
    }

    pub const fn rank(&self, square: Square) -> RankOrFile {
        self.ranks[square.rank() as usize]
    }

    /// The blocked legs of a horse on `square`, as [`HORSE_JUMPS`] numbers them.
    #[inline(always)]
    pub const fn blocked_legs(&self, square: Square) -> usize {
        let across = self.rank(square).0 << 1 >> square.file() & 5;
        let along = self.file(square).0 << 1 >> square.rank() & 5;
        (across | along << 1) as usize
    }

    #[inline(always)]
    pub const fn horse_jumps(&self, square: Square) -> Set {
        HORSE_JUMPS[square.index()][self.blocked_legs(square)]
    }

    pub fn key(&self) -> u64 {
        let turn = if self.turn == Side::First { 0 } else { TURN_KEY };
        squares(self.occupied()).fold(turn, |key, at| key ^ KEYS[self.cell(at).code()][at.index()])
    }

    /// Whether either side has a piece that can cross the river.
    pub fn has_attackers(&self) -> bool {
        let attackers = |side| {
            [Kind::Horse, Kind::Rook, Kind::Cannon, Kind::Pawn]
                .iter()
                .any(|&kind| self.set_of(side, kind) != 0)
        };
        attackers(Side::First) || attackers(Side::Second)
    }

    #[inline(always)]
    fn toggle(&mut self, cell: Cell, square: Square) {
        self.toggle_sets(cell, bit(square));
        self.toggle_lines(cell, square);
    }

    #[inline(always)]
    fn toggle_sets(&mut self, cell: Cell, set: Set) {
        self.by_code[cell.code()] ^= set;
        self.by_side[cell.code() / 8] ^= set;
    }

    #[inline(always)]
    fn toggle_lines(&mut self, cell: Cell, square: Square) {
        self.files[usize::from(square.file())].0 ^= MASKS[cell.code()] << square.rank();
        self.ranks[usize::from(square.rank())].0 ^= MASKS[cell.code()] << square.file();
    }

    #[inline(always)]
    fn shift(&mut self, from: Square, to: Square) {
        let cell = self.cell(from);
        self.toggle_sets(cell, bit(from) | bit(to));
        self.toggle_lines(cell, from);
        self.toggle_lines(cell, to);
        self.cells[from.index()] = Cell::EMPTY;
        self.cells[to.index()] = cell;
        self.list[cell.identity()] = to;
        self.turn = self.turn.other();
    }

    /// Moves a piece, passes the turn and returns what was captured.
    #[inline(always)]
    pub fn make(&mut self, mv: Move) -> Cell {
        let captured = self.cell(target(mv));
        if !captured.is_empty() {
            self.toggle(captured, target(mv));
            self.list[captured.identity()] = Square::OFF;
        }
        self.shift(origin(mv), target(mv));
        captured
    }

    #[inline(always)]
    pub fn unmake(&mut self, mv: Move, captured: Cell) {
        self.shift(target(mv), origin(mv));
        if !captured.is_empty() {
            self.toggle(captured, target(mv));
            self.cells[target(mv).index()] = captured;
            self.list[captured.identity()] = target(mv);
        }
    }

    /// Whether `side`'s king is attacked or faces the other king.
    #[inline(always)]
    pub fn in_check(&self, side: Side) -> bool {
        let (king, enemy) = (self.king(side), side.other());
        self.file(king).hits(king.rank(), enemy) | self.rank(king).hits(king.file(), enemy) != 0
            || self.leaper_checks(king, enemy, move_between(Square::OFF, Square::OFF))
    }

    /// Whether a horse or pawn of `enemy` would attack `king` after the other side's `mv`.
    #[inline(always)]
    fn leaper_checks(&self, king: Square, enemy: Side, mv: Move) -> bool {
        let horses = HORSE_JUMPS[king.index()][0] & self.set_of(enemy, Kind::Horse);
        let pawns = PAWN_SOURCES[enemy.index()][king.index()] & self.set_of(enemy, Kind::Pawn);
        if horses | pawns == 0 {
            return false;
        }
        let (from, to) = (bit(origin(mv)), bit(target(mv)));
        let occupied = self.occupied() & !from | to;
        pawns & !to != 0
            || squares(horses & !to).any(|horse| occupied & bit(horse_leg(horse, king)) == 0)
    }

    /// Whether a move that its piece can make leaves that piece's king safe.
    #[inline(always)]
    pub fn is_safe(&self, mv: Move) -> bool {
        let (from, to) = (origin(mv), target(mv));
        let mover = self.cell(from);
        let enemy = mover.side().other();
        let king = if mover.is(Kind::King) { to } else { self.king(mover.side()) };
        let on_file = |square: Square| u32::from(square.file() == king.file()) << square.rank();
        let on_rank = |square: Square| u32::from(square.rank() == king.rank()) << square.file();
        let file = self.file(king).after(on_file(from), on_file(to));
        let rank = self.rank(king).after(on_rank(from), on_rank(to));
        file.hits(king.rank(), enemy) | rank.hits(king.file(), enemy) == 0
            && !self.leaper_checks(king, enemy, mv)
    }

    /// Whether a move could give or answer a check to `side`'s king, judged by its two ends alone.
    #[inline(always)]
    pub fn concerns_king(&self, side: Side, mv: Move) -> bool {
        let near = &SURROUNDINGS[self.king(side).index()];
        near[origin(mv).index()] | near[target(mv).index()]
    }

    /// Whether a quiet move of the side to move attacks the enemy king, be the move safe or not.
    #[inline(always)]
    pub fn attacks_king(&self, mv: Move) -> bool {
        let (from, to, side) = (origin(mv), target(mv), self.turn);
        let (mover, king) = (self.cell(from), self.king(side.other()));
        let on_file = |square: Square| u64::from(square.file() == king.file()) << square.rank();
        let on_rank = |square: Square| u64::from(square.rank() == king.rank()) << square.file();
        let file =
            RankOrFile(self.file(king).0 ^ (MASKS[mover.code()] * (on_file(from) | on_file(to))));
        let rank =
            RankOrFile(self.rank(king).0 ^ (MASKS[mover.code()] * (on_rank(from) | on_rank(to))));
        let moved = bit(from) | bit(to);
        let after = |kind| self.set_of(side, kind) ^ if mover.is(kind) { moved } else { 0 };
        let is_free = |horse| (self.occupied() ^ moved) & bit(horse_leg(horse, king)) == 0;
        file.hits(king.rank(), side) | rank.hits(king.file(), side) != 0
            || PAWN_SOURCES[side.index()][king.index()] & after(Kind::Pawn) != 0
            || squares(HORSE_JUMPS[king.index()][0] & after(Kind::Horse)).any(is_free)
    }

    /// The squares that a move must touch to uncover or block a check to `side`'s king.
    #[inline(always)]
    pub fn delicate_squares(&self, side: Side) -> Set {
        let (king, enemy) = (self.king(side), side.other());
        let is_delicate = |line: RankOrFile, place| {
            let nearest = line.view(place).first();
            let gunners = line.gunners(enemy);
            line.view_without(nearest, place).hit_by(gunners) | nearest & gunners >> 10 != 0
        };
        let only_if = |condition, set| if condition { set } else { 0 };
        let horses = HORSE_JUMPS[king.index()][0] & self.set_of(enemy, Kind::Horse);
        bit(king)
            | only_if(is_delicate(self.file(king), king.rank()), FILE_OF[king.index()])
            | only_if(is_delicate(self.rank(king), king.file()), RANK_OF[king.index()])
            | only_if(horses != 0, CORNERS[king.index()])
    }
}
