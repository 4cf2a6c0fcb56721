//! The evaluation's weights: their names, groups, ranges and hand-set values.

use crate::weights::Parameter;

/// A weight's hand-set value, lowest value and highest value.
type Span = (i16, i16, i16);

/// When a term counts. Its worth slides from the middle-game to the endgame weight as rooks,
/// horses and cannons leave the board.
#[derive(Clone, Copy)]
enum Phases {
    Both(Span, Span),
    Middle(Span),
    End(Span),
    /// One weight for the whole game.
    Flat(Span),
}
use Phases::{Both, End, Flat, Middle};

macro_rules! terms {
    ($($group:literal { $($(#[$doc:meta])* $term:ident $name:literal $phases:expr,)* })*) => {
        /// Something that the evaluation counts for one side.
        #[derive(Clone, Copy)]
        pub enum Term {
            $($($(#[$doc])* $term,)*)*
        }

        const TERMS: &[(&str, &str, Phases)] = &[$($(($group, $name, $phases),)*)*];
    };
}

terms! {
    "material" {
        Rook "rook" Both((1000, 700, 1400), (1000, 750, 1400)),
        Cannon "cannon" Both((480, 320, 680), (410, 260, 620)),
        Horse "horse" Both((410, 260, 600), (460, 300, 660)),
        Elephant "elephant" Both((140, 40, 280), (100, 10, 240)),
        Advisor "advisor" Both((130, 40, 280), (100, 10, 240)),
        Pawn "pawn" Both((55, 0, 160), (110, 20, 240)),
        /// Has a rook, a horse and a cannon.
        CombinedArms "combined_arms" Flat((15, -30, 80)),
    }
    "pawns" {
        CrossedPawn "crossed_pawn" Both((45, -20, 160), (50, -20, 160)),
        /// Two crossed pawns side by side.
        LinkedPawns "linked_pawns" Flat((20, -20, 80)),
    }
    "mobility" {
        /// Each empty point along a rook's file.
        RookFile "rook_file_mobility" Flat((5, -2, 18)),
        RookRank "rook_rank_mobility" Flat((4, -2, 18)),
        CannonMobility "cannon_mobility" Flat((1, -4, 10)),
        /// Each jump to a point that holds no friend and is not just ahead of an enemy pawn.
        HorseMobility "horse_mobility" Both((9, -4, 30), (8, -4, 30)),
        /// A horse with no such jump, or only to the edge of the board.
        BlockedHorse "blocked_horse" Flat((-25, -100, 20)),
    }
    "activity" {
        Tempo "tempo" Flat((12, -10, 50)),
        /// A rook still in its corner.
        IdleRook "idle_rook" Middle((-20, -100, 30)),
        CrossedRook "crossed_rook" Flat((5, -40, 70)),
        CrossedHorse "crossed_horse" Flat((10, -40, 90)),
        /// Each enemy piece that a rook attacks.
        RookTarget "rook_target" Flat((5, -10, 35)),
        CannonTarget "cannon_target" Flat((4, -10, 35)),
    }
    "cannons" {
        CentralCannon "central_cannon" Middle((15, -30, 90)),
        /// A cannon that faces the king along a file with nothing between.
        HollowCannon "hollow_cannon" Both((170, 0, 400), (20, -40, 160)),
        /// The same along a rank.
        FlankCannon "flank_cannon" Middle((60, -30, 220)),
        /// A cannon on the king's file behind two pieces, which it pins.
        CannonFilePin "cannon_file_pin" Flat((25, -20, 120)),
        CannonRankPin "cannon_rank_pin" Flat((15, -30, 100)),
        /// Each cannon times each own advisor, its screen in the endgame.
        CannonScreen "cannon_screen" End((15, -20, 60)),
    }
    "king_safety" {
        /// The square of the pressure that pieces near the enemy palace exert, over 8.
        Pressure "pressure" Flat((3, -4, 16)),
        /// Pressure beyond two pieces' worth on one wing.
        WingAttack "wing_attack" Flat((8, -10, 40)),
        /// A rook or king that pins a piece to the enemy king.
        RookPin "rook_pin" Flat((15, -20, 90)),
        /// Each step that the king stands from its starting point.
        ExposedKing "exposed_king" Middle((-25, -110, 20)),
        /// A horse in the middle of its own palace.
        PalaceHorse "palace_horse" Flat((-35, -140, 20)),
    }
    "guards" {
        /// Each missing enemy advisor times the pressure.
        PressureOnAdvisors "pressure_per_missing_advisor" Flat((5, -4, 20)),
        PressureOnElephants "pressure_per_missing_elephant" Flat((3, -4, 20)),
        RookOnAdvisors "rook_per_missing_advisor" Flat((15, -20, 70)),
        HorseOnAdvisors "horse_per_missing_advisor" Flat((8, -20, 60)),
        CannonOnElephants "cannon_per_missing_elephant" Flat((12, -20, 60)),
    }
}

pub const TERM_COUNT: usize = TERMS.len();

/// Search ignores the evaluation's overall scale, so one weight stays put.
const ANCHOR: &str = "rook_mg";

/// The indices of a term's middle-game and endgame weights.
pub type Indices = [Option<usize>; 2];

/// Each term's [`Indices`], and the index at which the piece-square weights begin.
pub const LAYOUT: ([Indices; TERM_COUNT], usize) = {
    let mut layout = [[None; 2]; TERM_COUNT];
    let (mut term, mut next) = (0, 0);
    while term < TERM_COUNT {
        (layout[term], next) = match TERMS[term].2 {
            Both(..) => ([Some(next), Some(next + 1)], next + 2),
            Middle(_) => ([Some(next), None], next + 1),
            End(_) => ([None, Some(next)], next + 1),
            Flat(_) => ([Some(next); 2], next + 1),
        };
        term += 1;
    }
    (layout, next)
};

pub fn parameters() -> Vec<Parameter> {
    let mut parameters = Vec::new();
    for &(group, name, phases) in TERMS {
        let mut add = |suffix: &str, (start, min, max): Span| {
            let name = format!("{name}{suffix}");
            let weight = Parameter::new(name, start.into(), min.into(), max.into()).in_group(group);
            parameters.push(if weight.name == ANCHOR { weight.frozen() } else { weight });
        };
        match phases {
            Both(middle, end) => {
                add("_mg", middle);
                add("_eg", end);
            }
            Middle(span) => add("_mg", span),
            End(span) => add("_eg", span),
            Flat(span) => add("", span),
        }
    }

    parameters
}
