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

/// The mean and the standard deviation of a whole population.
pub fn moments(values: impl ExactSizeIterator<Item = f64> + Clone) -> (f64, f64) {
    let count = values.len() as f64;
    let mean = values.clone().sum::<f64>() / count;
    (mean, (values.map(|value| square(value - mean)).sum::<f64>() / count).sqrt())
}

/// The middle value, or the mean of the middle two. It is 0 if there are none.
pub fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values.get(values.len() / 2).map_or(0.0, |upper| upper.midpoint(values[(values.len() - 1) / 2]))
}
