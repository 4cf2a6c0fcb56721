//! The mean of a few trials.

/// A mean with Student's 95% interval, which takes two values or more.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Mean {
    pub value: f64,
    pub interval: Option<(f64, f64)>,
}

impl Mean {
    pub fn of(values: impl IntoIterator<Item = f64>) -> Option<Self> {
        let values = Vec::from_iter(values);
        let (freedom, count) = (values.len().checked_sub(1)?, values.len() as f64);
        let value = values.iter().sum::<f64>() / count;
        let squares: f64 = values.iter().map(|each| (each - value) * (each - value)).sum();
        let reach =
            (freedom > 0).then(|| student_95(freedom) * (squares / (count - 1.0) / count).sqrt());
        Some(Self { value, interval: reach.map(|reach| (value - reach, value + reach)) })
    }
}

/// The two-sided 95% quantile of Student's t; past the table, its Cornish-Fisher expansion.
pub(super) fn student_95(freedom: usize) -> f64 {
    const TABLE: [f64; 8] = [12.706, 4.303, 3.182, 2.776, 2.571, 2.447, 2.365, 2.306];
    let n = freedom as f64;
    TABLE.get(freedom - 1).copied().unwrap_or(1.959_964 + (2.3723 + (2.8225 + 2.556 / n) / n) / n)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn students_quantile_matches_published_tables() {
        for (freedom, quantile) in [(9, 2.262), (15, 2.131), (30, 2.042), (120, 1.980)] {
            assert!((student_95(freedom) - quantile).abs() < 1e-3);
        }
    }
}
