//! The run's answer: a mean of the window's centres, which lets go of the past for each weight
//! that is still on its way.

use serde::{Deserialize, Serialize};

/// The share of the budget over which a weight's strides are added up.
const MEMORY: f64 = 0.1;
/// The standard deviations of a random walk beyond which a weight counts as travelling.
const TRAVELLING: f64 = 1.5;
/// How much faster than its strides a weight's mean forgets, for each deviation beyond that.
const HASTE: f64 = 6.0;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Answer {
    pub point: Vec<f64>,
    /// What all centres so far would count for, had none been forgotten.
    weight: f64,
    #[serde(default)]
    courses: Vec<Course>,
}

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
struct Course {
    /// The recent strides' sum, of variance 1 under pure noise.
    path: f64,
    forgotten: f64,
}

impl Answer {
    /// Stands at `point` until something is added.
    pub fn new(point: Vec<f64>) -> Self {
        Self { point, weight: 0.0, courses: Vec::new() }
    }

    /// Takes in a centre after a round that used `share` of the budget. `strides` are its moves in
    /// that round, of variance 1 under pure noise.
    pub fn add(&mut self, centre: &[f64], weight: f64, strides: &[f64], share: f64) {
        self.courses.resize(centre.len(), Course::default());
        let fading = share / MEMORY;
        let (kept, fresh) = (libm::exp(-fading), (-libm::expm1(-2.0 * fading)).sqrt());
        for (i, course) in self.courses.iter_mut().enumerate() {
            course.path = kept * course.path + fresh * strides[i];
            let excess = course.path.abs() - TRAVELLING;
            if excess > 0.0 {
                course.forgotten -=
                    (self.weight - course.forgotten) * libm::expm1(-HASTE * fading * excess);
            }
            let remembered = self.weight - course.forgotten;
            self.point[i] += (centre[i] - self.point[i]) * weight / (remembered + weight);
        }
        self.weight += weight;
    }

    /// Makes all that was added so far count for less.
    pub fn discount(&mut self, factor: f64) {
        self.weight *= factor;
        self.courses.iter_mut().for_each(|course| course.forgotten *= factor);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_weight_at_rest_is_averaged_and_one_that_travels_is_followed() {
        let mut answer = Answer::new(vec![0.5, 0.0]);
        for round in 1..=100 {
            let sway = if round % 2 == 0 { 1.0 } else { -1.0 };
            answer.add(&[0.5 + 0.1 * sway, f64::from(round) / 100.0], 1.0, &[sway, 1.0], 0.01);
        }
        assert!((answer.point[0] - 0.5).abs() < 1e-9, "{answer:?}");
        assert!(answer.point[1] > 0.95, "{answer:?}");
    }
}
