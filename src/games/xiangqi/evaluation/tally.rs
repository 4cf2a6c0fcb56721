//! Counts that a move changes by simple addition: pieces left, and pressure on the enemy palace.

use crate::games::xiangqi::{Kind, Square};

/// The phase of the start position; the bare endgame is 0.
pub const FULL_PHASE: i32 = 16;

/// The scale of a position in which a lead is likely to win.
pub const FULL_SCALE: i32 = 16;

/// One side's counts, packed: two bits for each kind but three for pawns, then three pressures.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Tally(pub u32);

const PRESSURES: u32 = 14;
const PRESSURE_BITS: u32 = 6;

impl Tally {
    /// What a red piece on `square` adds.
    pub fn of(kind: Kind, square: Square) -> Self {
        if kind == Kind::King {
            return Self(0);
        }
        let (rank, off_centre) = (square.rank(), square.file().abs_diff(4));
        let pressure = match kind {
            Kind::Rook if rank >= 5 => 2 + u32::from(rank >= 7 || off_centre <= 1),
            Kind::Rook => u32::from(off_centre == 1),
            Kind::Horse if rank >= 5 => 2 + u32::from((6..=8).contains(&rank) && off_centre <= 3),
            Kind::Horse => u32::from(rank == 4),
            Kind::Cannon if rank == 9 || off_centre == 0 => 2,
            Kind::Cannon => u32::from(rank >= 5),
            Kind::Pawn if (6..=8).contains(&rank) && off_centre <= 2 => 2,
            Kind::Pawn => u32::from((5..=8).contains(&rank)),
            _ => 0,
        };
        let (left, right) = (u32::from(square.file() <= 4), u32::from(square.file() >= 4));
        let places = 1 | left << PRESSURE_BITS | right << (2 * PRESSURE_BITS);
        Self(1 << (2 * (kind as u32 - 2)) | (pressure * places) << PRESSURES)
    }

    /// How many there are of a kind other than the king.
    pub const fn count(self, kind: Kind) -> i32 {
        let mask = if matches!(kind, Kind::Pawn) { 7 } else { 3 };
        (self.0 >> (2 * (kind as u32 - 2)) & mask) as i32
    }

    pub const fn has_attackers(self) -> bool {
        self.0 & ((1 << PRESSURES) - 1) >= 1 << (2 * (Kind::Horse as u32 - 2))
    }

    const fn nth_pressure(self, nth: u32) -> i32 {
        (self.0 >> (PRESSURES + nth * PRESSURE_BITS) & ((1 << PRESSURE_BITS) - 1)) as i32
    }

    /// From 0 to 3 for each piece, by how well it is placed to attack the king.
    pub const fn pressure(self) -> i32 {
        self.nth_pressure(0)
    }

    /// The pressure on the busier wing, the central file included.
    pub fn wing_pressure(self) -> i32 {
        self.nth_pressure(1).max(self.nth_pressure(2))
    }

    /// This side's share of the game's phase.
    pub const fn phase(self) -> i32 {
        2 * self.count(Kind::Rook) + self.count(Kind::Horse) + self.count(Kind::Cannon)
    }

    /// Attacking strength: a rook 7, a horse or cannon 4, a pawn 2.
    const fn force(self) -> i32 {
        4 * self.phase() - self.count(Kind::Rook) + 2 * self.count(Kind::Pawn)
    }

    /// How much of the evaluation to keep, out of [`FULL_SCALE`]. With few attackers, a lead too
    /// small to break the guards tends to a draw: a lone rook does not beat all four.
    #[inline(always)]
    pub fn scale(self, other: Self) -> i32 {
        const LEAD_TO_BREAK_GUARDS: [i32; 5] = [1, 3, 5, 6, 8];
        let (ours, theirs) = (self.force(), other.force());
        let stronger = ours.max(theirs);
        if stronger >= FULL_SCALE {
            return FULL_SCALE;
        }
        let defender = if ours > theirs { other } else { self };
        let guards = defender.count(Kind::Advisor) + defender.count(Kind::Elephant);
        let breaks_through = (ours - theirs).abs() >= LEAD_TO_BREAK_GUARDS[guards as usize];
        if breaks_through { FULL_SCALE } else { stronger }
    }
}
