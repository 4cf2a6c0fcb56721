//! A network of one hidden layer in whole numbers, whose score is added to the linear evaluation.
//!
//! A position fills each of a fixed number of slots with an input. A unit sums its weights of those
//! inputs, so a move costs only the slots that it changes. The loops run over whole rows, which the
//! compiler turns into SSE2, AVX2 or NEON; being integer code, all give the same score.

mod file;

use std::sync::Arc;

pub use file::LARGEST_GAIN;

use crate::base::error::{Result, refuse};
use crate::base::files::excerpt;

/// The units that look at each view of a position.
pub const WIDTH: usize = 128;
/// The sum at which a unit is fully active.
pub const ONE: i16 = 255;
/// Output weights stay within this, so that two views' products fit 16 bits and their sum 32.
pub const LARGEST_OUTPUT: i16 = 127;

/// One number for each hidden unit, such as an input's weights or the units' sums.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(align(64))]
pub struct PerUnit(pub [i16; WIDTH]);

/// The sizes and symmetries of the inputs that a game gives its network.
#[derive(Clone, Debug)]
pub struct Shape {
    pub inputs: usize,
    pub slots: usize,
    /// The number of kinds of position. Each kind has output weights of its own.
    pub heads: usize,
    /// What each input becomes in each view; the first is the mover's, and changes nothing.
    pub views: Vec<Vec<u16>>,
    /// What each input becomes under each symmetry of the board.
    pub symmetries: Vec<Vec<u16>>,
    /// The score that stands for an expected result of `tanh(1)`.
    pub scale: f64,
}

/// A position as its mover's network sees it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Inputs {
    pub slots: Vec<u16>,
    pub head: usize,
    /// -1 if the network's score is the opponent's, and else 1.
    pub sign: i32,
}

#[derive(Clone, PartialEq, Eq)]
pub struct Network {
    /// The game's full name.
    pub game: String,
    /// The hidden units' weights for each input.
    pub rows: Vec<PerUnit>,
    /// The output weights for each head, and within a head for each view.
    pub outputs: Vec<PerUnit>,
    /// The score for a total output of `2^32`.
    pub gain: u32,
}

impl std::fmt::Debug for Network {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "a network for {}", self.game)
    }
}

impl Network {
    pub fn check(&self, game: &str, shape: Option<&Shape>) -> Result<()> {
        let sizes = shape.map(|shape| [shape.inputs, shape.heads * shape.views.len()]);
        if self.game != game {
            refuse!("this network is for {}, not for {game}", excerpt(&self.game));
        }
        if sizes != Some([self.rows.len(), self.outputs.len()]) {
            refuse!("this network's inputs are not those of {game}; train it again");
        }
        Ok(())
    }

    /// The units' sums for these inputs.
    #[inline(always)]
    pub fn sum(&self, inputs: impl Iterator<Item = u16>) -> PerUnit {
        let mut sums = [0_i16; WIDTH];
        for input in inputs {
            let row = &self.rows[usize::from(input)].0;
            for unit in 0..WIDTH {
                sums[unit] = sums[unit].wrapping_add(row[unit]);
            }
        }
        PerUnit(sums)
    }

    /// Updates the units' sums for some changes, each a pair of an old input and its replacement.
    #[inline(always)]
    pub fn replace(
        &self,
        PerUnit(mut sums): PerUnit,
        changes: impl Iterator<Item = [u16; 2]>,
    ) -> PerUnit {
        for [old, new] in changes {
            let (old, new) = (&self.rows[usize::from(old)].0, &self.rows[usize::from(new)].0);
            for unit in 0..WIDTH {
                sums[unit] = sums[unit].wrapping_add(new[unit]).wrapping_sub(old[unit]);
            }
        }
        PerUnit(sums)
    }

    /// One view's part of the total: each unit's clipped sum, squared, times its output weight.
    #[inline(always)]
    pub fn output(&self, sums: &PerUnit, row: usize) -> i32 {
        let (weights, mut total) = (&self.outputs[row].0, 0_i32);
        for (sum, weight) in sums.0.iter().zip(weights) {
            let active = (*sum).clamp(0, ONE);
            let product = i32::from(active.wrapping_mul(*weight)).wrapping_mul(active.into());
            total = total.wrapping_add(product);
        }
        total
    }

    /// The mover's score, computed without the help of an earlier position's sums.
    pub fn evaluate(&self, shape: &Shape, inputs: &Inputs) -> i32 {
        let total = crate::base::cpu::with_bit_instructions(
            #[inline(always)]
            || {
                let mut total = 0;
                for (index, view) in shape.views.iter().enumerate() {
                    let sums = self.sum(inputs.slots.iter().map(|&input| view[usize::from(input)]));
                    total += self.output(&sums, inputs.head * shape.views.len() + index);
                }
                total
            },
        );
        inputs.sign * scaled(total, self.gain.into())
    }

    /// The reference for all of the above: one unit at a time, without vectors.
    pub fn evaluate_slowly(&self, shape: &Shape, inputs: &Inputs) -> i32 {
        let mut total = 0;
        for (index, view) in shape.views.iter().enumerate() {
            let seen = inputs.slots.iter().map(|&input| usize::from(view[usize::from(input)]));
            let rows = Vec::from_iter(seen.map(|input| &self.rows[input].0));
            let weights = &self.outputs[inputs.head * shape.views.len() + index].0;
            for unit in 0..WIDTH {
                let sum = rows.iter().fold(0_i16, |sum, row| sum.wrapping_add(row[unit]));
                let active = i32::from(sum.clamp(0, ONE));
                total += active * active * i32::from(weights[unit]);
            }
        }
        inputs.sign * scaled(total, self.gain.into())
    }

    /// A network with random weights, for testing the arithmetic.
    pub fn random(game: &str, shape: &Shape, reach: i16, rng: &mut crate::base::seed::Rng) -> Self {
        use rand::RngExt;
        let mut rows = |count, reach: i16| {
            let row = |_| PerUnit(std::array::from_fn(|_| rng.random_range(-reach..=reach)));
            (0..count).map(row).collect()
        };
        let outputs = rows(shape.heads * shape.views.len(), LARGEST_OUTPUT);
        Self { game: game.into(), rows: rows(shape.inputs, reach), outputs, gain: 1 << 14 }
    }
}

#[inline(always)]
fn scaled(total: i32, gain: i64) -> i32 {
    ((i64::from(total) * gain) >> 32) as i32
}

/// A network, and how much of its score counts.
#[derive(Clone, Debug)]
pub struct SharedNetwork {
    pub network: Arc<Network>,
    gain: i64,
}

impl SharedNetwork {
    pub fn new(network: &Arc<Network>, share: f64) -> Self {
        Self {
            network: network.clone(),
            gain: (f64::from(network.gain) * share.clamp(-8.0, 8.0)) as i64,
        }
    }

    /// The score for the total of the views' [outputs](Network::output).
    #[inline(always)]
    pub fn score(&self, total: i32) -> i32 {
        scaled(total, self.gain)
    }
}
