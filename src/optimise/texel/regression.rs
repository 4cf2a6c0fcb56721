//! Logistic regression of results on features, which keeps sums and no positions.
//!
//! The model is `logit = scale · evaluation + change · features`, where the evaluation is that of
//! the starting weights. Each batch adds its log-likelihood's quadratic expansion to the sums.

use nalgebra::{DMatrix, DVector};
use serde::{Deserialize, Serialize};

use crate::base::maths::square;
use crate::optimise::protocol::Sample;
use crate::optimise::space::Space;

/// The prior standard deviation of a weight's change, as a share of its range.
const PRIOR_CHANGE: f64 = 0.25;

/// A sample and the share of one independent observation that it counts for.
pub type WeightedSample<'a> = (&'a Sample, f64);

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Regression {
    /// A typical evaluation, set by the first batch. It makes the coefficients about 1 in size.
    unit: f64,
    /// The lower triangle of the information matrix, row by row. The scale comes last.
    information: Vec<f64>,
    targets: Vec<f64>,
    coefficients: Vec<f64>,
}

impl Regression {
    /// Adds a batch, once what came before has been multiplied by `memory`.
    pub fn learn(&mut self, space: &Space, weighted: &[WeightedSample], memory: f64) {
        let start = space.values(&space.start);
        let first = self.coefficients.is_empty();
        if first && !self.begin(space, &start, weighted) {
            return;
        }
        self.information.iter_mut().chain(&mut self.targets).for_each(|sum| *sum *= memory);
        // Only the first batch has to find its own point of expansion.
        for _ in 0..if first { 4 } else { 0 } {
            let mut trial = self.clone();
            trial.absorb(space, &start, weighted);
            self.coefficients = trial.coefficients;
        }
        self.absorb(space, &start, weighted);
    }

    fn begin(&mut self, space: &Space, start: &[f64], weighted: &[WeightedSample]) -> bool {
        let reach = |&(i, value): &(u32, f32)| {
            square(PRIOR_CHANGE * space.axes[i as usize].span() * f64::from(value))
        };
        let squares = |(sample, _): &WeightedSample| {
            square(sample.evaluation(start)) + sample.features.iter().map(reach).sum::<f64>()
        };
        let total: f64 = weighted.iter().map(squares).sum();
        if total > 0.0 {
            let size = space.len() + 1;
            self.unit = (total / weighted.len() as f64).sqrt();
            self.information = vec![0.0; size * (size + 1) / 2];
            (self.targets, self.coefficients) = (vec![0.0; size], vec![0.0; size]);
        }
        total > 0.0
    }

    fn absorb(&mut self, space: &Space, start: &[f64], weighted: &[WeightedSample]) {
        let mut row = Vec::new();
        for &(sample, share) in weighted {
            let scaled = |&(i, value): &(u32, f32)| {
                (i as usize, f64::from(value) * space.axes[i as usize].span() / self.unit)
            };
            row.clear();
            row.extend(sample.features.iter().map(scaled));
            row.sort_by_key(|&(i, _)| i);
            row.push((space.len(), sample.evaluation(start) / self.unit));
            let logit: f64 = row.iter().map(|&(i, value)| value * self.coefficients[i]).sum();
            let expected = 1.0 / (1.0 + libm::exp(-logit));
            // The floor keeps an upset in a lopsided position from pulling without limit.
            let variance = (expected * (1.0 - expected)).max(0.01);
            let target = variance * logit + f64::from(sample.result) - expected;
            for (place, &(i, value)) in row.iter().enumerate() {
                self.targets[i] += share * target * value;
                let line = &mut self.information[i * (i + 1) / 2..];
                row[..=place]
                    .iter()
                    .for_each(|&(j, other)| line[j] += share * variance * value * other);
            }
        }
        if let Some(factored) = self.precision().cholesky() {
            self.coefficients =
                factored.solve(&DVector::from_column_slice(&self.targets)).data.into();
        }
    }

    /// The information plus the prior, which leaves the scale nearly free.
    fn precision(&self) -> DMatrix<f64> {
        let size = self.targets.len();
        DMatrix::from_fn(size, size, |i, j| {
            let prior = if i + 1 == size { 1e-3 } else { 1.0 / square(PRIOR_CHANGE) };
            let prior = if i == j { prior } else { 0.0 };
            self.information[i.max(j) * (i.max(j) + 1) / 2 + i.min(j)] + prior
        })
    }

    /// The logit of one unit of evaluation. A start that predicts nothing, such as all zeros,
    /// does not fix it; then it is chosen so that the changes fit in the ranges.
    fn scale(&self) -> Option<f64> {
        let (scale, changes) = self.coefficients.split_last()?;
        let typical =
            (changes.iter().map(|&c| square(c)).sum::<f64>() / changes.len() as f64).sqrt();
        Some(scale.max(typical / PRIOR_CHANGE)).filter(|&scale| scale > 0.0)
    }

    /// The best-fitting point in the box.
    pub fn fit(&self, space: &Space) -> Vec<f64> {
        const SWEEPS: usize = 50;
        let Some(scale) = self.scale() else { return space.start.clone() };
        let confined = |i: usize, change: f64| {
            change.clamp(-scale * space.start[i], scale * (1.0 - space.start[i]))
        };
        let mut fitted = DVector::from_column_slice(&self.coefficients);
        // If a weight meets a bound, coordinate descent lets the others make up for it.
        if (0..space.len()).any(|i| confined(i, fitted[i]) != fitted[i]) {
            let precision = self.precision();
            for i in (0..SWEEPS).flat_map(|_| 0..space.len()) {
                let shortfall = self.targets[i] - precision.column(i).dot(&fitted);
                fitted[i] = confined(i, fitted[i] + shortfall / precision[(i, i)]);
            }
        }
        space.start.iter().zip(&fitted).map(|(start, change)| start + change / scale).collect()
    }

    pub fn has_seen(&self, feature: usize) -> bool {
        self.information[feature * (feature + 3) / 2] > 0.0
    }

    /// Each weight's standard error, with the others held, as a share of its range.
    pub fn errors(&self) -> Option<Vec<f64>> {
        let scale = self.scale()?;
        let error = |precision: &f64| 1.0 / (scale * precision.sqrt());
        Some(self.precision().diagonal().iter().map(error).collect())
    }
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;
    use crate::base::seed::Seed;
    use crate::weights::Parameter;

    /// The fit to results that follow `truth`, beside a frozen weight of `anchor`.
    fn fit(start: f64, anchor: f32, truth: [f32; 3]) -> Vec<f64> {
        let space =
            Space::new(&["a", "b", "c"].map(|name| Parameter::new(name, start, -200.0, 200.0)));
        let (mut rng, mut regression) = (Seed(1).rng(), Regression::default());
        for _ in 0..8 {
            let sample = |_| {
                let values = rng.random::<[f32; 4]>().map(|value| 4.0 * value - 2.0);
                let offset = anchor * values[3];
                let evaluation = offset + truth.iter().zip(values).map(|(w, f)| w * f).sum::<f32>();
                let result =
                    f32::from(rng.random::<f32>() < 1.0 / (1.0 + libm::expf(-evaluation / 150.0)));
                Sample { features: (0..3).zip(values).collect(), offset, result }
            };
            let samples: Vec<Sample> = (0..3000).map(sample).collect();
            regression.learn(&space, &samples.iter().map(|s| (s, 1.0)).collect::<Vec<_>>(), 1.0);
        }
        space.values(&regression.fit(&space))
    }

    #[test]
    fn a_frozen_weight_fixes_the_scale() {
        let fitted = fit(20.0, 100.0, [90.0, -40.0, 0.0]);
        assert!(
            fitted.iter().zip([90.0, -40.0, 0.0]).all(|(a, b)| (a - b).abs() < 6.0),
            "{fitted:?}"
        );
    }

    #[test]
    fn from_all_zeros_the_proportions_are_found() {
        let fitted = fit(0.0, 0.0, [90.0, -45.0, 0.0]);
        assert!(
            (fitted[0] / fitted[1] + 2.0).abs() < 0.2 && fitted[0] > 20.0 * fitted[2].abs(),
            "{fitted:?}"
        );
    }
}
