//! Recursive least squares within bounds, which keeps sums and no observations.
//!
//! Up to 1,024 unknowns it is exact. Beyond that, products are kept only within blocks of
//! neighbouring unknowns, and each block in turn fits what the ones before it left unexplained.

use std::ops::Range;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

/// Unknowns times block size, which bounds memory, time and the checkpoint.
const MOST_PRODUCTS: usize = 1 << 20;
/// What these passes of coordinate descent leave undone stays in the sums for the next solve.
const SWEEPS: usize = 100;
/// Rows are summed in this many fixed parts, so that the threads' number changes no bit.
const PARTS: usize = 8;

/// One observation, linearised.
pub struct Observation {
    /// The prediction's slope in each unknown, by rising index.
    pub slopes: Vec<(u32, f32)>,
    pub precision: f64,
    /// The error times the precision.
    pub pull: f64,
}

impl Observation {
    /// The slopes within a block, by their places in it.
    fn within(&self, block: &Range<usize>) -> impl Iterator<Item = (usize, f64)> + Clone {
        let place = |end: usize| self.slopes.partition_point(|&(i, _)| (i as usize) < end);
        let slopes = &self.slopes[place(block.start)..place(block.end)];
        let first = block.start;
        slopes.iter().map(move |&(i, slope)| (i as usize - first, f64::from(slope)))
    }
}

/// An unknown's Gaussian prior and its bounds, seen from its present value.
pub struct Unknown {
    pub from_prior: f64,
    pub precision: f64,
    pub least_step: f64,
    pub most_step: f64,
    /// Other unknowns, each with the precision of the belief that it lies as far from its own prior.
    pub ties: Vec<(usize, f64)>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Sums {
    blocks: Vec<Block>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Block {
    /// The lower triangle of the information matrix, row by row.
    products: Vec<f32>,
    /// The gradient of the observations' log-likelihood at the present values.
    pulls: Vec<f64>,
}

const fn triangle(rows: usize) -> usize {
    rows * (rows + 1) / 2
}

impl Sums {
    pub fn new(unknowns: usize) -> Self {
        Self::in_blocks(unknowns, MOST_PRODUCTS / unknowns)
    }

    fn in_blocks(unknowns: usize, most: usize) -> Self {
        let sizes = (0..unknowns).step_by(most).map(|first| most.min(unknowns - first));
        let block = |size| Block { products: vec![0.0; triangle(size)], pulls: vec![0.0; size] };
        Self { blocks: sizes.map(block).collect() }
    }

    pub fn diagonal(&self) -> impl Iterator<Item = f64> {
        self.blocks.iter().flat_map(|block| {
            (1..=block.pulls.len()).map(|rows| f64::from(block.products[triangle(rows) - 1]))
        })
    }

    /// Multiplies the sums by `memory`, adds the rows, and returns the step to the best fit, which
    /// the caller must take.
    pub fn solve(
        &mut self,
        rows: &mut [Observation],
        unknowns: &[Unknown],
        memory: f64,
    ) -> Vec<f64> {
        let (mut steps, mut first) = (vec![0.0; unknowns.len()], 0);
        for block in &mut self.blocks {
            let range = first..first + block.pulls.len();
            block.add(rows, &range, memory);
            block.descend(unknowns, &range, &mut steps);
            let step = &steps[range.clone()];
            if range.end < unknowns.len() {
                rows.par_iter_mut().for_each(|row| {
                    let explained: f64 = row.within(&range).map(|(i, slope)| slope * step[i]).sum();
                    row.pull -= row.precision * explained;
                });
            }
            first = range.end;
        }
        steps
    }
}

impl Block {
    fn add(&mut self, rows: &[Observation], range: &Range<usize>, memory: f64) {
        let sum = |rows: &[Observation]| {
            let (mut products, mut pulls) =
                (vec![0.0; self.products.len()], vec![0.0; range.len()]);
            for row in rows {
                let slopes = row.within(range);
                for (earlier, (i, slope)) in slopes.clone().enumerate() {
                    pulls[i] += row.pull * slope;
                    let (line, factor) = (&mut products[triangle(i)..], row.precision * slope);
                    slopes
                        .clone()
                        .take(earlier + 1)
                        .for_each(|(j, other)| line[j] += factor * other);
                }
            }
            (products, pulls)
        };
        let parts: Vec<(Vec<f64>, Vec<f64>)> =
            rows.par_chunks(rows.len().div_ceil(PARTS).max(1)).map(sum).collect();
        for (i, product) in self.products.iter_mut().enumerate() {
            let added: f64 = parts.iter().map(|(products, _)| products[i]).sum();
            *product = (memory * f64::from(*product) + added) as f32;
        }
        for (i, pull) in self.pulls.iter_mut().enumerate() {
            *pull = memory * *pull + parts.iter().map(|(_, pulls)| pulls[i]).sum::<f64>();
        }
    }

    /// Finds the `steps` in this block's `range` of all unknowns.
    fn descend(&mut self, unknowns: &[Unknown], range: &Range<usize>, steps: &mut [f64]) {
        let size = range.len();
        let product = |i: usize, j: usize| self.products[triangle(i.max(j)) + i.min(j)];
        let square: Vec<f32> = (0..size * size).map(|at| product(at / size, at % size)).collect();
        for _ in 0..SWEEPS {
            for (place, (i, line)) in range.clone().zip(square.chunks(size)).enumerate() {
                let (unknown, moved) = (&unknowns[i], |i: usize| unknowns[i].from_prior + steps[i]);
                let mut pull = self.pulls[place] - unknown.precision * moved(i);
                let mut precision = f64::from(line[place]) + unknown.precision;
                for &(other, tie) in &unknown.ties {
                    pull += tie * (moved(other) - moved(i));
                    precision += tie;
                }
                let best = steps[i] + pull / precision;
                let change = best.min(unknown.most_step).max(unknown.least_step) - steps[i];
                steps[i] += change;
                for (pull, &product) in self.pulls.iter_mut().zip(line) {
                    *pull -= change * f64::from(product);
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use nalgebra::{DMatrix, DVector};
    use rand::RngExt;

    use super::*;
    use crate::base::seed::Seed;

    const SIZE: usize = 12;

    /// Fits batches of noisy observations one after another, and also all at once by Cholesky.
    fn fits(block: usize, batches: usize, bound: f64, seed: u64) -> (Vec<f64>, DVector<f64>) {
        let mut rng = Seed(seed).rng();
        let (mut sums, mut fitted) = (Sums::in_blocks(SIZE, block), vec![0.0; SIZE]);
        let (mut matrix, mut targets) = (DMatrix::identity(SIZE, SIZE), DVector::zeros(SIZE));
        // The first unknown is tied to the last, which may lie in another block.
        let (last, tie) = (SIZE - 1, 20.0);
        let apart = DVector::from_fn(SIZE, |i, _| f64::from(i == 0) - f64::from(i == last));
        matrix += tie * &apart * apart.transpose();
        for _ in 0..batches {
            let row = |_| {
                let mut slope = |_, _| f64::from(rng.random_range(-2..=3i8) / 2);
                let slopes = DVector::from_fn(SIZE, &mut slope);
                let seen = slopes[0] - 2.0 * slopes[SIZE - 1] + rng.random_range(-0.5..0.5);
                matrix += 3.0 * &slopes * slopes.transpose();
                targets += 3.0 * seen * &slopes;
                let predicted = slopes.dot(&DVector::from_column_slice(&fitted));
                let slopes = (0..).zip(slopes.iter().map(|&slope| slope as f32));
                let slopes = slopes.filter(|(_, slope)| *slope != 0.0).collect();
                Observation { slopes, precision: 3.0, pull: 3.0 * (seen - predicted) }
            };
            let mut rows: Vec<Observation> = (0..50).map(row).collect();
            let unknown = |(i, &at): (usize, &f64)| Unknown {
                ties: Vec::from_iter([0, last].contains(&i).then_some((last - i, tie))),
                from_prior: at,
                precision: 1.0,
                least_step: -bound - at,
                most_step: bound - at,
            };
            let unknowns = Vec::from_iter(fitted.iter().enumerate().map(unknown));
            let steps = sums.solve(&mut rows, &unknowns, 1.0);
            fitted.iter_mut().zip(steps).for_each(|(at, step)| *at += step);
        }
        (fitted, matrix.cholesky().unwrap().solve(&targets))
    }

    #[test]
    fn one_block_is_exact_and_many_come_close() {
        for seed in 0..5 {
            for (block, batches, tolerance) in [(SIZE, 3, 1e-5), (5, 20, 0.08)] {
                let (fitted, exact) = fits(block, batches, 9.0, seed);
                let error = (DVector::from_vec(fitted) - exact).amax();
                assert!(error < tolerance, "{error} in blocks of {block}");
            }
        }
    }

    #[test]
    fn bounds_hold() {
        let (fitted, _) = fits(SIZE, 3, 0.5, 1);
        assert!((fitted[0] - 0.5).abs() < 1e-12 && (fitted[SIZE - 1] + 0.5).abs() < 1e-12);
    }
}
