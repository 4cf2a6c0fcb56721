//! One network in real numbers, trained by RMSprop. Its sums are taken in a fixed order, so that
//! every processor gets the same bits.

use rand::RngExt;
use serde::{Deserialize, Serialize};

use super::replay::{Example, Replay};
use crate::base::cpu::{prefetch, with_bit_instructions};
use crate::base::files::Packed;
use crate::base::seed::Rng;
use crate::weights::network::{LARGEST_GAIN, LARGEST_OUTPUT, Network, ONE, PerUnit, Shape, WIDTH};

pub const BATCH: usize = 1024;
/// How much of the gradients' mean squares a step keeps.
const MEMORY: f32 = 0.99;
/// Keeps an input that is seldom seen from taking full steps.
const LEAST_SQUARE: f32 = 1e-5;
/// Pulls weights to zero, as a share of the rate.
const DECAY: f32 = 0.05;
/// Keeps a unit's sum within 16 bits.
const LARGEST_WEIGHT: f32 = 2.0;
const LANES: usize = 8;

type Floats = [f32; WIDTH];

/// The inputs' rows and then the outputs'.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Student {
    weights: Packed<f32>,
    squares: Packed<f32>,
    /// The recent mean of the weights, which plays far better than they do.
    average: Packed<f32>,
    steps: u64,
}

impl Student {
    /// Starts with outputs of zero, so that it plays as the linear evaluation does.
    pub fn blank(shape: &Shape, rng: &mut Rng) -> Self {
        let slots = shape.slots as f32;
        let input = |_| 0.25 / slots + (rng.random::<f32>() - 0.5) * 0.6 / slots.sqrt();
        let mut weights = Vec::from_iter((0..shape.inputs * WIDTH).map(input));
        weights.resize((shape.inputs + shape.heads * shape.views.len()) * WIDTH, 0.0);
        Self::at(weights, 0)
    }

    pub fn copying(network: &Network, shape: &Shape) -> Self {
        let scaled = |rows: &[PerUnit], by: f64| {
            Vec::from_iter(rows.iter().flat_map(|row| row.0).map(|w| (f64::from(w) * by) as f32))
        };
        let inputs = scaled(&network.rows, 1.0 / f64::from(ONE));
        let outputs = scaled(&network.outputs, f64::from(network.gain) / gain_of_one(shape));
        // As if it had been trained for a while, so that its average does not follow each step.
        Self::at([inputs, outputs].concat(), 1000)
    }

    fn at(weights: Vec<f32>, steps: u64) -> Self {
        let squares = Packed(vec![1.0; weights.len()]);
        Self { average: Packed(weights.clone()), weights: Packed(weights), squares, steps }
    }

    /// Moves a share of the way to another student.
    pub fn blend(&mut self, other: &Self, share: f32) {
        approach(&mut self.weights.0, &other.weights.0, share);
        approach(&mut self.average.0, &other.average.0, share);
    }

    pub fn network(&self, game: &str, shape: &Shape) -> Network {
        let (inputs, outputs) = self.average.0.as_chunks::<WIDTH>().0.split_at(shape.inputs);
        let largest = outputs.as_flattened().iter().fold(1e-3_f32, |most, w| most.max(w.abs()));
        let step = largest / f32::from(LARGEST_OUTPUT);
        let whole = |rows: &[Floats], by: f32| {
            let round = |weight: f32| (weight * by + 0.5_f32.copysign(weight)) as i16;
            rows.iter().map(|row| PerUnit(row.map(round))).collect()
        };
        Network {
            game: game.into(),
            rows: whole(inputs, ONE.into()),
            outputs: whole(outputs, 1.0 / step),
            gain: ((f64::from(step) * gain_of_one(shape)).round() as u32).min(LARGEST_GAIN),
        }
    }

    /// The average looks back over `horizon` of all steps so far.
    pub fn train(
        &mut self,
        replay: &Replay,
        shape: &Shape,
        steps: usize,
        [rate, horizon]: [f32; 2],
        rng: &mut Rng,
    ) {
        let mut gradients = vec![0.0; self.weights.0.len()];
        with_bit_instructions(
            #[inline(always)]
            || {
                for _ in 0..steps {
                    let mut next = replay.get(rng.random_range(0..replay.len() as u32) as usize);
                    for _ in 0..BATCH {
                        let example = next;
                        next = replay.get(rng.random_range(0..replay.len() as u32) as usize);
                        prefetch(next.slots.as_ptr());
                        let symmetry = rng.random_range(0..shape.symmetries.len() as u32);
                        let symmetry = &shape.symmetries[symmetry as usize];
                        add_gradient(&self.weights.0, shape, symmetry, &example, &mut gradients);
                    }
                    let state = self.weights.0.iter_mut().zip(&mut self.squares.0);
                    for ((weight, square), gradient) in state.zip(&mut gradients) {
                        *square = MEMORY * *square
                            + (1.0 - MEMORY) * (*gradient * *gradient + LEAST_SQUARE);
                        let step = rate * (*gradient / square.sqrt() + DECAY * *weight);
                        *weight = (*weight - step).clamp(-LARGEST_WEIGHT, LARGEST_WEIGHT);
                        *gradient = 0.0;
                    }
                    self.steps += 1;
                    let share = 1.0 / (1.0 + horizon * self.steps as f32);
                    approach(&mut self.average.0, &self.weights.0, share);
                }
            },
        );
    }
}

/// The [`Network::gain`] at which an output weight of 1 is worth as much as a real one.
fn gain_of_one(shape: &Shape) -> f64 {
    shape.scale * (1_u64 << 32) as f64 / (f64::from(ONE) * f64::from(ONE))
}

#[inline(always)]
fn approach(values: &mut [f32], goals: &[f32], share: f32) {
    for (value, goal) in values.iter_mut().zip(goals) {
        *value += share * (goal - *value);
    }
}

/// Adds the slope of one example's cross-entropy, and returns its evaluation over the scale.
#[inline(always)]
fn add_gradient(
    weights: &[f32],
    shape: &Shape,
    symmetry: &[u16],
    example: &Example<&[u16]>,
    gradients: &mut [f32],
) -> f32 {
    let (rows, gradients) = (weights.as_chunks::<WIDTH>().0, gradients.as_chunks_mut::<WIDTH>().0);
    let first_output = shape.inputs + example.head * shape.views.len();
    let row =
        |view: &[u16], input: u16| usize::from(view[usize::from(symmetry[usize::from(input)])]);
    let (mut actives, mut lanes) = ([[0.0_f32; WIDTH]; 2], [0.0_f32; LANES]);
    for (index, view) in shape.views.iter().enumerate() {
        let mut sums = [0.0_f32; WIDTH];
        for &input in example.slots {
            let row = &rows[row(view, input)];
            for unit in 0..WIDTH {
                sums[unit] += row[unit];
            }
        }
        for unit in 0..WIDTH {
            actives[index][unit] = sums[unit].clamp(0.0, 1.0);
        }
        let outputs = rows[first_output + index].as_chunks::<LANES>().0;
        for (actives, outputs) in actives[index].as_chunks::<LANES>().0.iter().zip(outputs) {
            for lane in 0..LANES {
                lanes[lane] += actives[lane] * actives[lane] * outputs[lane];
            }
        }
    }
    let logit = example.linear + lanes.iter().sum::<f32>();
    let error = libm::tanhf(logit) - example.target;
    for (index, view) in shape.views.iter().enumerate() {
        let (outputs, mut slopes) = (&rows[first_output + index], [0.0_f32; WIDTH]);
        let own = &mut gradients[first_output + index];
        for unit in 0..WIDTH {
            let active = actives[index][unit];
            own[unit] += error * active * active;
            slopes[unit] = if active < 1.0 { 2.0 * error * active * outputs[unit] } else { 0.0 };
        }
        for &input in example.slots {
            let row = &mut gradients[row(view, input)];
            for unit in 0..WIDTH {
                row[unit] += slopes[unit];
            }
        }
    }
    logit
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::seed::Seed;
    use crate::weights::network::Inputs;

    fn shape() -> Shape {
        let (same, turned) = (vec![0, 1, 2, 3], vec![1, 0, 3, 2]);
        let (views, symmetries) = (vec![same.clone(), turned], vec![same]);
        Shape { inputs: 4, slots: 2, heads: 2, views, symmetries, scale: 400.0 }
    }

    #[test]
    fn the_gradient_is_the_slope_of_the_loss() {
        let (shape, rng) = (shape(), &mut Seed(1).rng());
        let weights = Vec::from_iter((0..8 * WIDTH).map(|_| 0.6 * rng.random::<f32>() - 0.2));
        let mut weights = [&weights[..4 * WIDTH], &[0.02; 4 * WIDTH]].concat();
        let example = Example { slots: &[0_u16, 3][..], head: 1, linear: -0.3, target: 0.9 };
        let mut gradients = vec![0.0; weights.len()];
        add_gradient(&weights, &shape, &shape.symmetries[0], &example, &mut gradients);
        for index in (0..weights.len()).step_by(7) {
            let [up, down] = [0.01, -0.02].map(|step| {
                weights[index] += step;
                let ignored = &mut vec![0.0; weights.len()];
                let logit = add_gradient(&weights, &shape, &shape.symmetries[0], &example, ignored);
                libm::log(libm::cosh(logit.into())) - f64::from(example.target * logit)
            });
            weights[index] += 0.01;
            assert!(((up - down) / 0.02 - f64::from(gradients[index])).abs() < 3e-4, "{index}");
        }
    }

    #[test]
    fn it_learns_what_no_linear_evaluation_can_and_keeps_it_in_whole_numbers() {
        let (shape, rng, mut replay) = (shape(), &mut Seed(1).rng(), Replay::default());
        let cases = [([0, 2], 0.5), ([0, 3], -0.5), ([1, 2], -0.5), ([1, 3], 0.5)];
        for (slots, target) in cases {
            replay.add(&Example { slots: slots.into(), head: 0, linear: 0.25, target }, 4);
        }
        let mut student = Student::blank(&shape, rng);
        student.train(&replay, &shape, 120, [0.002, 0.1], rng);
        let network = student.network("nim", &shape);
        assert_eq!(Student::copying(&network, &shape).network("nim", &shape), network);
        for (slots, target) in cases {
            let score = network.evaluate(&shape, &Inputs { slots: slots.into(), head: 0, sign: 1 });
            assert!((libm::tanhf(0.25 + score as f32 / 400.0) - target).abs() < 0.05, "{score}");
        }
    }
}
