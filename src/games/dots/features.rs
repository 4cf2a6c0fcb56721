//! What the evaluation sees in a position, and the hand-set worth of each thing.
//!
//! The long-chain rule says who will get control: the mover, if free edges less open boxes plus
//! long chains is odd. Most features are counts that are positive for that player.

use super::board::{Edges, Layout};
use super::captures::Captures;
use super::chains::Chains;
use super::dispersion::Regions;
use super::mask::Mask;

/// The phases, by the safe moves left: more than [`LATE_SAFE_MOVES`], some, and none.
pub const PHASES: [&str; 3] = ["early", "late", "end"];
pub const END: usize = 2;
const LATE_SAFE_MOVES: i32 = 10;

/// A feature with a weight for each phase.
pub struct Feature {
    pub name: &'static str,
    pub group: &'static str,
    /// In hundredths of a box, for each phase in which the feature can be other than 0.
    pub hand_set: &'static [i32],
    /// The largest plausible weight, either way.
    pub reach: i32,
}

macro_rules! features {
    ($($name:ident: $group:literal, $hand_set:expr, $reach:literal;)*) => {
        pub const FEATURES: &[Feature] = &[$(Feature {
            name: stringify!($name),
            group: $group,
            hand_set: &$hand_set,
            reach: $reach,
        }),*];

        /// The value of each feature for the mover.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub struct Values {
            $(pub $name: i32),*
        }

        impl Values {
            /// In the order of [`FEATURES`].
            #[inline(always)]
            pub fn to_array(self) -> [i32; FEATURES.len()] {
                [$(self.$name),*]
            }
        }
    };
}

// The hand-set values follow the theory. At the end, control is worth the controlled value plus
// the exchange of short chains; earlier the count of long chains can still change, so all that
// depends on it is discounted. The counts by length correct what the controlled value leaves out.
features! {
    tempo: "parity", [0, 0, 0], 150;
    chain_parity: "parity", [20, 50, 30], 300;
    merged_parity: "parity", [10, 30, 30], 300;
    control: "parity", [20, 60, 50], 300;
    region_parity: "parity", [10, 30, 0], 300;
    safe_parity: "parity", [0, 30], 200;
    controlled_value: "control", [5, 40, 90], 120;
    short_exchange: "control", [0, 30, 90], 150;
    no_long_chains: "control", [-20, -60, -80], 300;
    single_chains: "chains", [0, 0, 0], 80;
    double_chains: "chains", [0, -5, -5], 80;
    chains_of_3: "chains", [5, 0, -10], 150;
    chains_of_4: "chains", [10, 10, 0], 150;
    longer_chains: "chains", [20, 20, 10], 150;
    loops_of_4: "chains", [-10, -20, -20], 200;
    longer_loops: "chains", [0, 0, 0], 200;
    boxes_free_2: "boxes", [1, 2, 0], 30;
    boxes_free_3: "boxes", [0, -5, -10], 60;
    boxes_free_4: "boxes", [-1, -10, -20], 60;
    safe_moves: "boxes", [-1, -8], 30;
    dispersion: "dispersion", [0, -5, 0], 40;
}

/// A position as the evaluation sees it: after the boxes on offer have been dealt with.
#[derive(Clone, Copy, Debug)]
pub struct View<B> {
    /// The mover's lead in boxes, once the boxes on offer have been dealt with.
    pub lead: i32,
    /// 1 if the mover then has more than half of the boxes that count, -1 if the opponent has.
    pub majority: i32,
    /// The boxes that the mover can take at once.
    pub on_offer: i32,
    /// 1 if the mover can choose to double-deal.
    pub handout: i32,
    /// 1 if the mover then moves again, and -1 after a double-deal.
    pub sign: i32,
    /// The edges that are free by then.
    pub rest: Edges<B>,
    pub phase: usize,
    /// The features, for whoever moves then.
    pub values: Values,
}

impl<B: Mask> View<B> {
    #[inline(always)]
    pub fn of(layout: &Layout<B>, free: Edges<B>, lead: i32) -> Self {
        let Captures { taken, declined, rest, .. } = Captures::of(layout, free);
        let (phase, values) = measure(layout, rest);
        // Deciding without the weights keeps the evaluation linear in them.
        let deals = declined > 0 && values.controlled_value + values.short_exchange < -declined;
        let lead = lead + taken - if deals { 2 * declined } else { 0 };
        let open = layout.beside(rest).count();
        Self {
            lead,
            majority: i32::from(lead > open) - i32::from(-lead > open),
            on_offer: taken,
            handout: i32::from(declined > 0),
            sign: if deals { -1 } else { 1 },
            rest,
            phase,
            values,
        }
    }
}

/// 1 for an odd number and -1 for an even one.
#[inline(always)]
fn oddness(number: i32) -> i32 {
    2 * (number & 1) - 1
}

/// The long chains and loops, counted by length.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Census {
    pub chains: i32,
    pub chains_of_3: i32,
    pub chains_of_4: i32,
    pub loops: i32,
    pub loops_of_4: i32,
}

impl Census {
    /// Chains are told apart by what lies next to their ends, so only loops need a flood.
    #[inline(always)]
    fn of<B: Mask>(layout: &Layout<B>, chains: &Chains<B>) -> Self {
        let ends = chains.ends & chains.long;
        let end_links = layout.degrees(chains.links & layout.around(ends));
        let next_to_end = end_links.one & !ends;
        let mut census = Self {
            chains: ends.count() / 2,
            chains_of_3: end_links.two.count(),
            chains_of_4: (chains.links & layout.between(next_to_end)).count(),
            ..Self::default()
        };
        // A loop has at least four boxes far from any end.
        let far = chains.long & !end_links.open();
        if far.rest().rest().rest().any() {
            let loops = far & !layout.flood(next_to_end, chains.links);
            for run in layout.groups(loops, chains.links) {
                census.loops += 1;
                census.loops_of_4 += i32::from(run.count() == 4);
            }
        }
        census
    }
}

/// The phase and the features of a position with nothing on offer.
#[inline(always)]
fn measure<B: Mask>(layout: &Layout<B>, free: Edges<B>) -> (usize, Values) {
    let degrees = layout.degrees(free);
    let chains = Chains::of(layout, free, degrees.two);
    let census = Census::of(layout, &chains);
    let regions = Regions::of(layout, free, &degrees);
    let safe = layout.safe(free, &degrees).count();
    let (two, three, four) = (degrees.two.count(), degrees.three.count(), degrees.four.count());
    let (singles, pairs) = (chains.singles.count(), chains.pairs.count());

    // A box with three free sides will lose one, and so join the chains on the other two.
    let long_arms = layout.degrees(free & layout.around(chains.long));
    let arms = layout.degrees(free & layout.around(degrees.two));
    let merges = (degrees.three & (long_arms.two | long_arms.three)).count();
    let births = (degrees.three & !long_arms.open() & (arms.two | arms.three)).count();
    let expected_chains = (census.chains - merges + births).max(0);

    let turns = free.count() - two - three - four;
    let control = oddness(turns + census.chains + merges + births);
    let no_long_chains = !chains.long.any() && births == 0;
    let long_boxes = chains.long.count() + (degrees.joints() & arms.open()).count() + 2 * births;
    let last_handout = if expected_chains > 0 { 4 } else { 8 };
    let controlled_value = long_boxes - 4 * expected_chains - 8 * census.loops + last_handout;
    // The controller gives away the last short chain, the opponent the one before, and so on.
    let short_exchange = if pairs & 1 == 1 { (singles & 1) - 2 } else { -(singles & 1) };

    let values = Values {
        tempo: 1,
        chain_parity: oddness(turns + census.chains),
        merged_parity: oddness(turns + census.chains + merges),
        control,
        region_parity: oddness(turns + regions.large),
        safe_parity: if safe == 0 { 0 } else { oddness(safe) },
        controlled_value: control * if no_long_chains { 0 } else { controlled_value.max(1) },
        short_exchange: control * short_exchange,
        no_long_chains: control * i32::from(no_long_chains),
        single_chains: control * singles,
        double_chains: control * pairs,
        chains_of_3: control * census.chains_of_3,
        chains_of_4: control * census.chains_of_4,
        longer_chains: control * (census.chains - census.chains_of_3 - census.chains_of_4),
        loops_of_4: control * census.loops_of_4,
        longer_loops: control * (census.loops - census.loops_of_4),
        boxes_free_2: control * two,
        boxes_free_3: control * three,
        boxes_free_4: control * four,
        safe_moves: control * safe,
        dispersion: control * (10.0 * regions.dispersion()) as i32,
    };
    (usize::from(safe <= LATE_SAFE_MOVES) + usize::from(safe == 0), values)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::games::dots::reference::{Plain, random_positions};

    #[test]
    fn chains_and_boxes_are_counted_as_a_walk_over_the_board_counts_them() {
        let mut loops = 0;
        for mut game in random_positions(2000, 0..=50) {
            game.free = Captures::of(&game.layout, game.free).rest;
            let (plain, (_, values)) = (Plain::of(&game), measure(&game.layout, game.free));
            let runs = plain.runs();
            let count = |lengths: std::ops::RangeInclusive<usize>, is_loop: bool| {
                runs.iter().filter(|run| lengths.contains(&run.0) && run.1 == is_loop).count()
            };
            let found = [
                (values.single_chains, count(1..=1, false)),
                (values.double_chains, count(2..=2, false)),
                (values.chains_of_3, count(3..=3, false)),
                (values.chains_of_4, count(4..=4, false)),
                (values.longer_chains, count(5..=99, false)),
                (values.loops_of_4, count(4..=4, true)),
                (values.longer_loops, count(5..=99, true)),
                (values.boxes_free_2, plain.boxes_with(2).len()),
                (values.boxes_free_3, plain.boxes_with(3).len()),
                (values.boxes_free_4, plain.boxes_with(4).len()),
                (values.safe_moves, plain.safe_moves().len()),
            ];
            for (index, (fast, slow)) in found.into_iter().enumerate() {
                assert_eq!(fast * values.control, slow as i32, "count {index} of {game:?}");
            }
            loops += count(4..=99, true);
        }
        assert!(loops > 20, "the sample has only {loops} loops");
    }
}
