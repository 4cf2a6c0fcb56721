//! Geometry worked out at compile time, so that starting a game costs nothing.

use super::piece::{Kind, Piece, Square};
use crate::base::seed::mix;
use crate::games::Side;

/// A set of squares, one bit for each [`Square::index`].
pub type Set = u128;

/// Builds a table with an entry for each square, and `$blank` for numbers off the board.
macro_rules! by_square {
    ($blank:expr, |$square:ident| $entry:expr) => {{
        let mut table = [$blank; 128];
        let mut point = 0;
        while point < 90 {
            let $square = Square::at(point % 9, point / 9);
            table[$square.index()] = $entry;
            point += 1;
        }
        table
    }};
}

static BITS: [Set; 128] = by_square!(0, |square| 1 << square.index());

pub const fn bit(square: Square) -> Set {
    BITS[square.index()]
}

const fn bit_at(square: Square, files: i8, ranks: i8) -> Set {
    match square.offset(files, ranks) {
        Some(square) => 1 << square.index(),
        None => 0,
    }
}

/// The members of a set, lowest first.
#[inline(always)]
pub fn squares(mut set: Set) -> impl Iterator<Item = Square> {
    std::iter::from_fn(move || {
        let lowest = std::num::NonZero::new(set)?.trailing_zeros();
        set &= set - 1;
        Some(Square::from_index(lowest as usize))
    })
}

/// The places of a mask's bits, lowest first.
#[inline(always)]
pub fn places(mut mask: u32) -> impl Iterator<Item = u8> {
    std::iter::from_fn(move || {
        let lowest = std::num::NonZero::new(mask)?.trailing_zeros();
        mask &= mask - 1;
        Some(lowest as u8)
    })
}

/// The squares of the given files and ranks, both inclusive.
pub const fn area(files: [u8; 2], ranks: [u8; 2]) -> Set {
    let row: Set = (1 << (files[1] - files[0] + 1)) - 1;
    let (mut set, mut rank) = (0, ranks[0]);
    while rank <= ranks[1] {
        set |= row << Square::at(files[0], rank).index();
        rank += 1;
    }
    set
}

/// Each side's half of the board.
pub const HOME: [Set; 2] = [area([0, 8], [0, 4]), area([0, 8], [5, 9])];

pub static FILE_OF: [Set; 128] = by_square!(0, |square| area([square.file(); 2], [0, 9]));
pub static RANK_OF: [Set; 128] = by_square!(0, |square| area([0, 8], [square.rank(); 2]));

/// The four diagonal neighbours: the legs of the horses that attack a square.
pub static CORNERS: [Set; 128] = by_square!(0, |square| diagonal(square, 1));

/// By a king's square: whether each square has a bearing on its being in check.
pub static SURROUNDINGS: [[bool; 128]; 128] = by_square!([false; 128], |king| {
    let index = king.index();
    let near = FILE_OF[index] | RANK_OF[index] | CORNERS[index] | HORSE_JUMPS[index][0];
    let is_in_palace = king.file().abs_diff(4) <= 1 && (king.rank() <= 2 || king.rank() >= 7);
    if is_in_palace { by_square!(false, |square| near & bit(square) != 0) } else { [false; 128] }
});

/// By side: the palace and the elephants' seven points.
pub const GUARD_POSTS: [Set; 2] = {
    let (mut posts, mut point) = ([0; 2], 0);
    while point < 45 {
        let square = Square::at(point % 9, point / 9);
        if Piece::new(Side::First, Kind::King).can_stand_on(square)
            || Piece::new(Side::First, Kind::Elephant).can_stand_on(square)
        {
            posts[0] |= 1 << square.index();
            posts[1] |= 1 << square.flipped().index();
        }
        point += 1;
    }
    posts
};

/// The squares that `side`'s pawns attack, and perhaps some numbers off the board.
#[inline(always)]
pub const fn pawn_attacks(side: Side, pawns: Set) -> Set {
    let (ahead, crossed) = match side {
        Side::First => (pawns << 9, pawns & HOME[1]),
        Side::Second => (pawns >> 9, pawns & HOME[0]),
    };
    ahead
        | crossed << 1 & const { area([1, 8], [0, 9]) }
        | crossed >> 1 & const { area([0, 7], [0, 9]) }
}

const fn diagonal(square: Square, reach: i8) -> Set {
    bit_at(square, reach, reach)
        | bit_at(square, reach, -reach)
        | bit_at(square, -reach, reach)
        | bit_at(square, -reach, -reach)
}

const fn steps_of(piece: Piece, backwards: bool) -> [Set; 128] {
    let (mut allowed, mut point) = (0, 0);
    while point < 90 {
        let square = Square::at(point % 9, point / 9);
        allowed |= (piece.can_stand_on(square) as Set) << square.index();
        point += 1;
    }
    let ahead = if matches!(piece.side, Side::First) != backwards { 1 } else { -1 };
    by_square!(0, |square| {
        let sideways = bit_at(square, 1, 0) | bit_at(square, -1, 0);
        let reached = match piece.kind {
            _ if !piece.can_stand_on(square) => 0,
            Kind::King => sideways | bit_at(square, 0, 1) | bit_at(square, 0, -1),
            Kind::Advisor => diagonal(square, 1),
            Kind::Elephant => diagonal(square, 2),
            _ => bit_at(square, 0, ahead) | (sideways & !HOME[piece.side.index()]),
        };
        reached & allowed
    })
}

/// By piece code: where a king, advisor, elephant or pawn may go on an empty board.
pub static STEPS: [[Set; 128]; 16] = {
    let mut table = [[0; 128]; 16];
    let mut index = 0;
    while index < 8 {
        let kind = [Kind::King, Kind::Advisor, Kind::Elephant, Kind::Pawn][index / 2];
        let piece = Piece::new([Side::First, Side::Second][index % 2], kind);
        table[piece.code()] = steps_of(piece, false);
        index += 1;
    }
    table
};

/// By side: where its pawns attack a square from.
pub static PAWN_SOURCES: [[Set; 128]; 2] = [
    steps_of(Piece::new(Side::First, Kind::Pawn), true),
    steps_of(Piece::new(Side::Second, Kind::Pawn), true),
];

/// A horse's targets by its blocked legs: bit 0 left, 1 below, 2 right and 3 above.
pub static HORSE_JUMPS: [[Set; 16]; 128] = by_square!([0; 16], |square| {
    let past_leg = [
        bit_at(square, -2, 1) | bit_at(square, -2, -1),
        bit_at(square, 1, -2) | bit_at(square, -1, -2),
        bit_at(square, 2, 1) | bit_at(square, 2, -1),
        bit_at(square, 1, 2) | bit_at(square, -1, 2),
    ];
    let (mut jumps, mut blocked) = ([0; 16], 15_usize);
    while blocked > 0 {
        blocked -= 1;
        let free = blocked.trailing_ones() as usize;
        jumps[blocked] = jumps[blocked | 1 << free] | past_leg[free];
    }
    jumps
});

/// The point that must be empty for a horse to jump from `from` to `to`.
pub const fn horse_leg(from: Square, to: Square) -> Square {
    let step = match to.index() as isize - from.index() as isize {
        ..-11 => -9,
        12.. => 9,
        -11 | 7 => -1,
        _ => 1,
    };
    Square::from_index(from.index().wrapping_add_signed(step))
}

/// All ten places of a file or rank.
pub const LINE: u32 = 0x3ff;

/// What is seen both ways from one place of a file or rank, as three masks of ten bits.
#[derive(Clone, Copy)]
pub struct View(u32);

impl View {
    #[inline(always)]
    pub fn from(place: u8, occupied: u32) -> Self {
        VIEWS[usize::from(place)][(occupied & LINE) as usize]
    }

    /// [`Self::first`], [`Self::second`] and [`Self::open`], from the lowest bits up.
    pub const fn bits(self) -> u32 {
        self.0
    }

    /// The nearest pieces, which a rook hits.
    pub const fn first(self) -> u32 {
        self.0 & LINE
    }

    /// The pieces behind those, which a cannon hits.
    pub const fn second(self) -> u32 {
        self.0 >> 10 & LINE
    }

    /// The empty places before the nearest pieces.
    pub const fn open(self) -> u32 {
        self.0 >> 20
    }

    /// Those of `gunners`, ten bits of rooks and then ten of cannons, that hit the place.
    pub const fn hit_by(self, gunners: u32) -> u32 {
        self.0 & gunners
    }
}

static VIEWS: [[View; 1024]; 11] = {
    // The view towards higher places from just below place 0, and towards lower from above 9.
    let (mut up, mut down) = ([0_u32; 1024], [0_u32; 1024]);
    up[0] = LINE << 20;
    down[0] = LINE << 20;
    let mut occupied = 1;
    while occupied < 1024_usize {
        let (low, high) = (1_u32 << occupied.trailing_zeros(), 1_u32 << occupied.ilog2());
        up[occupied] = low | (up[occupied ^ low as usize] & LINE) << 10 | (low - 1) << 20;
        down[occupied] =
            high | (down[occupied ^ high as usize] & LINE) << 10 | (LINE & !(2 * high - 1)) << 20;
        occupied += 1;
    }
    let mut table = [[View(0); 1024]; 11];
    let mut place = 0;
    while place < 10 {
        let below = (1 << place) - 1;
        let above = LINE & !(2 * below + 1);
        let (all_below, all_above) = (below * 0x10_0401, above * 0x10_0401);
        let mut occupied = 0;
        while occupied < 1024 {
            table[place][occupied] = View(
                up[occupied & above as usize] & all_above
                    | down[occupied & below as usize] & all_below,
            );
            occupied += 1;
        }
        place += 1;
    }
    table
};

/// The hash of black being on move.
pub const TURN_KEY: u64 = mix(0);

/// The hash of each piece code on each square; zero for no piece.
pub static KEYS: [[u64; 128]; 16] = {
    let mut table = [[0; 128]; 16];
    let mut index = 128;
    while index < 16 * 128 {
        table[index / 128][index % 128] = mix(mix(index as u64));
        index += 1;
    }
    table
};
