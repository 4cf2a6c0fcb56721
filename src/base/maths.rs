//! Small numerical helpers.

use rand::RngExt;

use super::seed::Rng;

pub fn square(value: f64) -> f64 {
    value * value
}

/// -1 or 1, with equal chances.
pub fn random_sign(rng: &mut Rng) -> f64 {
    if rng.random() { 1.0 } else { -1.0 }
}
