//! The box of allowed weights, seen as a unit cube.

use rand::RngExt;
use serde::{Deserialize, Serialize};

use crate::seed::Rng;
use crate::weights::Parameter;

/// One weight's grid. It rounds as [`Parameter::snap`] does, without its logarithms.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Axis {
    min: f64,
    max: f64,
    step: f64,
    steps: f64,
    /// The power of ten that clears a fractional value of binary noise.
    decimals: Option<f64>,
}

impl Axis {
    fn new(parameter: &Parameter) -> Self {
        let Parameter { min, max, step, .. } = *parameter;
        let whole = step.fract() == 0.0 && min.fract() == 0.0;
        let decimals = (!whole).then(|| libm::exp10(6.0 - libm::log10(step).floor()));
        Self { min, max, step, steps: parameter.steps(), decimals }
    }

    /// The distance that one unit stands for.
    pub fn span(&self) -> f64 {
        self.steps.max(1.0) * self.step
    }

    /// One step, as a share of the range.
    pub fn grain(&self) -> f64 {
        1.0 / self.steps.max(1.0)
    }

    pub fn unit(&self, value: f64) -> f64 {
        ((value - self.min) / self.span()).clamp(0.0, 1.0)
    }

    pub fn value(&self, unit: f64) -> f64 {
        self.dithered(unit, 0.5)
    }

    /// Rounds up or down; with a uniform `dither` the mean is exact.
    fn dithered(&self, unit: f64, dither: f64) -> f64 {
        // The cast rounds down, several times faster than `floor` on plain x86-64.
        let index = (unit * self.steps + dither).clamp(0.0, self.steps) as i64 as f64;
        let value = self.min + index * self.step;
        match self.decimals {
            None => value,
            Some(scale) => ((value * scale).round() / scale).clamp(self.min, self.max) + 0.0,
        }
    }

    /// The values at `centre + offset` and `centre - offset`, clipped, and at least a step apart.
    pub fn straddle(&self, centre: f64, offset: f64, rng: &mut Rng) -> (f64, f64) {
        let grain = self.grain();
        let reach = offset.abs().max(grain / 2.0);
        let low = (centre - reach).min(1.0 - grain).max(0.0);
        let high = (centre + reach).max(grain).min(1.0);
        // Kept off 0 and 1, where a rounding error could make the sides meet.
        let dither = 0.001 + 0.998 * rng.random::<f64>();
        let (low, high) = (self.dithered(low, dither), self.dithered(high, dither));
        if offset < 0.0 { (low, high) } else { (high, low) }
    }
}

/// The tuned weights' grids and their starting point.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Space {
    pub axes: Vec<Axis>,
    /// In unit coordinates.
    pub start: Vec<f64>,
}

impl Space {
    pub fn new(parameters: &[Parameter]) -> Self {
        let axes: Vec<Axis> = parameters.iter().map(Axis::new).collect();
        let start = axes.iter().zip(parameters).map(|(axis, p)| axis.unit(p.start)).collect();
        Self { axes, start }
    }

    pub fn len(&self) -> usize {
        self.axes.len()
    }

    /// The allowed weights nearest to a point.
    pub fn values(&self, point: &[f64]) -> Vec<f64> {
        self.axes.iter().zip(point).map(|(axis, &unit)| axis.value(unit)).collect()
    }

    pub fn point(&self, values: &[f64]) -> Vec<f64> {
        self.axes.iter().zip(values).map(|(axis, &value)| axis.unit(value)).collect()
    }

    /// The weights at `centre` plus and minus `offset(index)`; they differ in every weight.
    pub fn straddle(
        &self,
        centre: &[f64],
        offset: impl Fn(usize) -> f64,
        rng: &mut Rng,
    ) -> (Vec<f64>, Vec<f64>) {
        (0..self.len()).map(|i| self.axes[i].straddle(centre[i], offset(i), rng)).unzip()
    }

    /// The mean standard deviation of sets of weights, as a share of the ranges.
    pub fn diversity<'a>(&self, sets: impl Iterator<Item = &'a [f64]>) -> f64 {
        let points: Vec<Vec<f64>> = sets.map(|values| self.point(values)).collect();
        if points.is_empty() {
            return 0.0;
        }
        let deviation = |(i, mean): (usize, f64)| {
            let squares: f64 = points.iter().map(|point| square(point[i] - mean)).sum();
            (squares / points.len() as f64).sqrt()
        };
        centroid(&points).into_iter().enumerate().map(deviation).sum::<f64>() / self.len() as f64
    }
}

pub fn square(value: f64) -> f64 {
    value * value
}

/// The mean of one or more points.
pub fn centroid(points: &[Vec<f64>]) -> Vec<f64> {
    let mean =
        |i| points.iter().map(|point: &Vec<f64>| point[i]).sum::<f64>() / points.len() as f64;
    (0..points[0].len()).map(mean).collect()
}

/// The root mean square difference between two points.
pub fn distance(a: &[f64], b: &[f64]) -> f64 {
    (a.iter().zip(b).map(|(a, b)| square(a - b)).sum::<f64>() / a.len() as f64).sqrt()
}

/// -1 or 1, with equal chances.
pub fn random_sign(rng: &mut Rng) -> f64 {
    if rng.random() { 1.0 } else { -1.0 }
}

/// A weighted running mean of points.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Average {
    pub point: Vec<f64>,
    weight: f64,
}

impl Average {
    /// Stands at `point` until something is added.
    pub fn new(point: Vec<f64>) -> Self {
        Self { point, weight: 0.0 }
    }

    pub fn add(&mut self, point: &[f64], weight: f64) {
        self.weight += weight;
        for (mean, value) in self.point.iter_mut().zip(point) {
            *mean += (value - *mean) * weight / self.weight;
        }
    }

    /// Makes all that was added so far count for less.
    pub fn discount(&mut self, factor: f64) {
        self.weight *= factor;
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::seed::Seed;

    #[test]
    fn straddles_differ_and_lie_on_the_grid() {
        let mut rng = Seed(1).rng();
        for (min, max, step) in
            [(0.0, 1.0, 1.0), (-7.0, 9.0, 3.0), (0.1, 0.95, 0.1), (0.0, 1.0, 1e-4)]
        {
            let parameter = Parameter { step, ..Parameter::new("w", min, min, max) };
            let axis = Axis::new(&parameter);
            for _ in 0..2000 {
                let centre = (rng.random::<f64>() * 1.4 - 0.2).clamp(0.0, 1.0);
                let offset = random_sign(&mut rng) * square(square(rng.random())).max(1e-9);
                let (plus, minus) = axis.straddle(centre, offset, &mut rng);
                assert!((plus - minus) * offset > 0.0, "{centre} {offset} {plus} {minus}");
                assert_eq!((parameter.snap(plus), parameter.snap(minus)), (plus, minus));
            }
        }
    }
}
