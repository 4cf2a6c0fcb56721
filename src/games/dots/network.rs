//! What the network sees: the free sides of each box, and the value of each feature.

use arrayvec::ArrayVec;

use super::board::Layout;
use super::chains::Chains;
use super::features::{FEATURES, PHASES, View};
use super::grid::Grid;
use super::mask::Mask;
use crate::games::Score;
use crate::weights::network::{Inputs, PerUnit, Shape, SharedNetwork};

/// A bit for each free side, and one for lying in a long chain or a loop.
const STATES: usize = 32;
/// The features but for `tempo`, then the lead, the forecast and the number of free edges.
const COUNTS: usize = FEATURES.len() + 2;
/// Each count has an input for each value up to this size.
const REACH: i32 = 15;
const SCALE: f64 = 300.0;

type Slots = ArrayVec<u16, { COUNTS + u128::BITS as usize }>;

pub fn shape(grid: Grid) -> Shape {
    let places = (0..grid.boxes()).map(|index| grid.sides(index / grid.cols, index % grid.cols));
    let sides = Vec::from_iter(places);
    let image = |symmetry: usize, input: usize| {
        let Some(place) = (input / STATES).checked_sub(COUNTS) else { return input };
        let moved = sides[place].map(|side| grid.transform(symmetry, side));
        let is_same_box = |sides: &[_; 4]| moved.iter().all(|side| sides.contains(side));
        let to = sides.iter().position(is_same_box).unwrap_or_default();
        let bit = |side: usize| {
            (input >> side & 1) << sides[to].iter().position(|&it| it == moved[side]).unwrap_or(0)
        };
        (COUNTS + to) * STATES + (0..4).map(bit).sum::<usize>() + (input & 16)
    };
    let slots = COUNTS + grid.boxes();
    let images =
        |symmetry| (0..slots * STATES).map(|input| image(symmetry, input) as u16).collect();
    Shape {
        inputs: slots * STATES,
        slots,
        heads: 8 * PHASES.len(),
        views: vec![images(0)],
        symmetries: (0..grid.symmetries()).map(images).collect(),
        scale: SCALE,
    }
}

/// The kind of position, which chooses the output weights. A parity reverses the worth of all other
/// features, and one layer could not learn that from its inputs.
#[inline(always)]
fn head<B>(View { values, phase, .. }: &View<B>) -> usize {
    let parities = [values.control, values.chain_parity, values.safe_parity];
    parities.into_iter().fold(*phase, |head, parity| 2 * head + usize::from(parity > 0))
}

#[inline(always)]
fn slots<B: Mask>(layout: &Layout<B>, view: &View<B>, forecast: i32) -> Slots {
    let (free, mut counts) = (view.rest, [0; COUNTS]);
    counts[3..].copy_from_slice(&view.values.to_array()[1..]);
    counts[..3].copy_from_slice(&[view.sign * view.lead, forecast / 2, free.count() / 2 - REACH]);
    let mut slots = Slots::new();
    for (slot, count) in counts.into_iter().enumerate() {
        slots.push((slot * STATES) as u16 + (count.clamp(-REACH, REACH) + REACH) as u16);
    }
    let long = Chains::of(layout, free, layout.degrees(free).two).long;
    let (flat, upright) = (free.horizontal, free.vertical);
    for place in layout.boxes.members() {
        let planes = [long, upright >> 1, upright, flat >> layout.stride, flat];
        let state =
            planes.into_iter().fold(0, |state, set| 2 * state + u16::from((set & place).any()));
        slots.push((slots.len() * STATES) as u16 + state);
    }
    slots
}

pub fn inputs_of<B: Mask>(layout: &Layout<B>, view: &View<B>, forecast: i32) -> Inputs {
    Inputs { slots: slots(layout, view, forecast).to_vec(), head: head(view), sign: view.sign }
}

/// The units' sums in the position that was scored last.
pub struct Accumulator<'a> {
    shared: &'a SharedNetwork,
    slots: Slots,
    sums: PerUnit,
}

impl<'a> Accumulator<'a> {
    pub fn new(shared: &'a SharedNetwork) -> Self {
        Self { shared, slots: Slots::new(), sums: shared.network.sum(std::iter::empty()) }
    }

    /// The network's score for whoever moves once the boxes on offer have been dealt with.
    #[inline(always)]
    pub fn score<B: Mask>(&mut self, layout: &Layout<B>, view: &View<B>, forecast: i32) -> Score {
        let (network, slots) = (&*self.shared.network, slots(layout, view, forecast));
        let changes = self.slots.iter().zip(&slots).filter(|(old, new)| old != new);
        // After a playout, little is left of the last position.
        self.sums = if self.slots.is_empty() || 4 * changes.clone().count() > slots.len() {
            network.sum(slots.iter().copied())
        } else {
            network.replace(self.sums, changes.map(|(&old, &new)| [old, new]))
        };
        self.slots = slots;
        self.shared.score(network.output(&self.sums, head(view)))
    }
}
