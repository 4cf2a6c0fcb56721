//! CMA-ES's search distribution. Equation numbers are those of Hansen's tutorial
//! (arXiv:1604.00772); the learning rates are the `cma` package's, without negative weights.

use nalgebra::{DMatrix, DVector};
use rand::RngExt;
use rand_distr::StandardNormal;
use serde::{Deserialize, Serialize};

use crate::base::maths::square;
use crate::base::seed::Rng;

/// A normal distribution with the paths that adapt it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Distribution {
    pub mean: Vec<f64>,
    pub sigma: f64,
    /// The whole matrix, or only its diagonal.
    covariance: Vec<f64>,
    sigma_path: Vec<f64>,
    covariance_path: Vec<f64>,
    updates: u32,
}

/// The covariance's eigenvectors, unless it is diagonal, and the roots of its eigenvalues.
#[derive(Clone, Debug)]
pub struct Shape {
    axes: Option<DMatrix<f64>>,
    lengths: DVector<f64>,
}

impl Shape {
    fn whiten(&self, step: &DVector<f64>) -> DVector<f64> {
        match &self.axes {
            Some(axes) => axes * axes.tr_mul(step).component_div(&self.lengths),
            None => step.component_div(&self.lengths),
        }
    }
}

struct Rates {
    /// Of the better half, best first (49).
    weights: Vec<f64>,
    mu_eff: f64,
    c_sigma: f64,
    damping: f64,
    c_path: f64,
    c_one: f64,
    c_mu: f64,
}

impl Rates {
    fn new(n: f64, population: usize, diagonal: bool) -> Self {
        let middle = (population as f64 + 1.0) / 2.0;
        let raw: Vec<f64> =
            (1..=population / 2).map(|rank| libm::log(middle / rank as f64)).collect();
        let total: f64 = raw.iter().sum();
        let weights: Vec<f64> = raw.iter().map(|weight| weight / total).collect();
        let mu_eff = 1.0 / weights.iter().map(|&weight| square(weight)).sum::<f64>();
        let c_sigma = ((mu_eff + 2.0) / (n + mu_eff + 3.0)).min(0.5);
        // A diagonal has fewer entries to learn, and so learns faster.
        let haste = if diagonal { (n + 2.0) / 3.0 } else { 1.0 };
        let c_one = haste * 2.0 / (square(n + 1.3) + mu_eff);
        let c_mu = haste * 2.0 * (mu_eff + 1.0 / mu_eff - 1.75) / (square(n + 2.0) + mu_eff);
        Self {
            weights,
            mu_eff,
            c_sigma,
            damping: 1.0 + c_sigma + 2.0 * (((mu_eff - 1.0) / (n + 1.0)).sqrt() - 1.0).max(0.0),
            c_path: (4.0 + mu_eff / n) / (n + 4.0 + 2.0 * mu_eff / n),
            c_one,
            c_mu: c_mu.min(1.0 - c_one),
        }
    }
}

impl Distribution {
    pub fn new(mean: Vec<f64>, sigma: f64, diagonal: bool) -> Self {
        let n = mean.len();
        let covariance = if diagonal { vec![1.0; n] } else { DMatrix::identity(n, n).data.into() };
        Self {
            mean,
            sigma,
            covariance,
            sigma_path: vec![0.0; n],
            covariance_path: vec![0.0; n],
            updates: 0,
        }
    }

    fn is_diagonal(&self) -> bool {
        self.covariance.len() == self.mean.len()
    }

    /// The standard deviation of one coordinate.
    pub fn deviation(&self, i: usize) -> f64 {
        let stride = if self.is_diagonal() { 1 } else { self.mean.len() + 1 };
        self.sigma * self.covariance[i * stride].sqrt()
    }

    pub fn shape(&self) -> Shape {
        const LEAST_VARIANCE: f64 = 1e-20;
        let n = self.mean.len();
        let (axes, variances) = if self.is_diagonal() {
            (None, DVector::from_column_slice(&self.covariance))
        } else {
            let eigen = DMatrix::from_column_slice(n, n, &self.covariance).symmetric_eigen();
            (Some(eigen.eigenvectors), eigen.eigenvalues)
        };
        Shape { axes, lengths: variances.map(|variance| variance.max(LEAST_VARIANCE).sqrt()) }
    }

    /// (38) to (40).
    pub fn sample(&self, shape: &Shape, rng: &mut Rng) -> Vec<f64> {
        let mut step = shape.lengths.map(|length| length * rng.sample::<f64, _>(StandardNormal));
        if let Some(axes) = &shape.axes {
            step = axes * step;
        }
        self.mean.iter().zip(&step).map(|(mean, step)| mean + self.sigma * step).collect()
    }

    /// Learns from two or more points, best first.
    pub fn update(&mut self, shape: &Shape, ranked: &[&[f64]]) {
        let n = self.mean.len();
        let size = n as f64;
        let Rates { weights, mu_eff, c_sigma, damping, c_path, c_one, c_mu } =
            Rates::new(size, ranked.len(), self.is_diagonal());
        let step =
            |point: &&[f64]| DVector::from_fn(n, |i, _| (point[i] - self.mean[i]) / self.sigma);
        let steps: Vec<DVector<f64>> = ranked[..weights.len()].iter().map(step).collect();
        // (41) and (42).
        let shift =
            steps.iter().zip(&weights).fold(DVector::zeros(n), |sum, (step, &w)| sum + step * w);
        self.mean.iter_mut().zip(&shift).for_each(|(mean, shift)| *mean += self.sigma * shift);
        self.updates += 1;

        // (43) and (45).
        let extend = |path: &mut [f64], rate: f64, step: &DVector<f64>| {
            let gain = (rate * (2.0 - rate) * mu_eff).sqrt();
            path.iter_mut().zip(step).for_each(|(at, step)| *at = (1.0 - rate) * *at + gain * step);
        };
        extend(&mut self.sigma_path, c_sigma, &shape.whiten(&shift));
        let squares: f64 = self.sigma_path.iter().map(|&at| square(at)).sum();
        let warmed = 1.0 - libm::pow(1.0 - c_sigma, 2.0 * f64::from(self.updates));
        let steady = f64::from(squares / warmed / size < 2.0 + 4.0 / (size + 1.0));
        extend(&mut self.covariance_path, c_path, &(shift * steady));

        // (47).
        let kept = 1.0 - c_one * (1.0 - (1.0 - steady) * c_path * (2.0 - c_path)) - c_mu;
        self.covariance.iter_mut().for_each(|entry| *entry *= kept);
        self.add_outer_product(&self.covariance_path.clone(), c_one);
        for (step, weight) in steps.iter().zip(weights) {
            self.add_outer_product(step.as_slice(), c_mu * weight);
        }

        // (44).
        let expected =
            2f64.sqrt() * libm::exp(libm::lgamma((size + 1.0) / 2.0) - libm::lgamma(size / 2.0));
        self.sigma *= libm::exp((c_sigma / damping * (squares.sqrt() / expected - 1.0)).min(1.0));
    }

    /// Moves the covariance's overall size into sigma, so that neither can drift out of range.
    pub fn rescale(&mut self) {
        let n = self.mean.len();
        let size = (0..n).map(|i| self.deviation(i)).fold(0.0, f64::max) / self.sigma;
        if size > 0.0 {
            self.covariance.iter_mut().for_each(|entry| *entry /= square(size));
            self.covariance_path.iter_mut().for_each(|at| *at /= size);
            self.sigma *= size;
        }
    }

    fn add_outer_product(&mut self, vector: &[f64], factor: f64) {
        if self.is_diagonal() {
            return self.covariance.iter_mut().zip(vector).for_each(|(c, v)| *c += factor * v * v);
        }
        for (column, across) in self.covariance.chunks_mut(vector.len()).zip(vector) {
            column.iter_mut().zip(vector).for_each(|(c, down)| *c += factor * across * down);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[derive(Deserialize)]
    struct Recorded {
        start: Vec<f64>,
        sigma: f64,
        /// The package starts a hair off the identity.
        covariance: Vec<f64>,
        updates: Vec<Update>,
    }

    #[derive(Deserialize)]
    struct Update {
        ranked: Vec<Vec<f64>>,
        mean: Vec<f64>,
        /// Times sigma squared.
        covariance: Vec<f64>,
    }

    #[test]
    fn updates_agree_with_the_cma_package() {
        let runs: Vec<Recorded> =
            serde_json::from_str(include_str!("../../../data/truth/cmaes.json")).unwrap();
        assert!(!runs.is_empty());
        for run in runs {
            let mut ours = Distribution::new(run.start, run.sigma, false);
            ours.covariance = run.covariance;
            for theirs in run.updates {
                ours.update(
                    &ours.shape(),
                    &theirs.ranked.iter().map(Vec::as_slice).collect::<Vec<_>>(),
                );
                ours.rescale();
                let covariance = ours.covariance.iter().map(|entry| entry * square(ours.sigma));
                let expected = theirs.mean.iter().chain(&theirs.covariance);
                for (ours, theirs) in ours.mean.iter().copied().chain(covariance).zip(expected) {
                    assert!((ours - theirs).abs() < 1e-7, "{ours} is not {theirs}");
                }
            }
        }
    }
}
