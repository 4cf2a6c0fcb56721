//! The mean of a few trials, and what paired differences show.

use super::student;

/// The chance that an interval misses, or that any of a table's comparisons finds a false difference.
const LEVEL: f64 = 0.05;
/// The chance of detecting a real difference that the advice on the number of seeds aims for.
const POWER: f64 = 0.8;
const MOST_NEEDED: usize = 100_000;

/// A mean with Student's 95% interval, which takes two values or more.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Mean {
    pub value: f64,
    pub interval: Option<(f64, f64)>,
}

impl Mean {
    pub fn of(values: impl IntoIterator<Item = f64>) -> Option<Self> {
        Sample::of(values).map(|sample| sample.mean_among(1))
    }
}

/// A summary of some values, such as one for each seed.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sample {
    pub count: usize,
    pub mean: f64,
    /// The standard deviation, which needs two values or more.
    pub deviation: Option<f64>,
}

impl Sample {
    pub fn of(values: impl IntoIterator<Item = f64>) -> Option<Self> {
        let values = Vec::from_iter(values);
        let (freedom, count) = (values.len().checked_sub(1)?, values.len());
        let mean = values.iter().sum::<f64>() / count as f64;
        let squares: f64 = values.iter().map(|each| (each - mean) * (each - mean)).sum();
        let deviation = (freedom > 0).then(|| (squares / freedom as f64).sqrt());
        Some(Self { count, mean, deviation })
    }

    fn standard_error(&self) -> Option<f64> {
        Some(self.deviation? / (self.count as f64).sqrt())
    }

    /// The mean, with its interval widened by Bonferroni's rule so that this many such intervals
    /// all hold with a chance of 95%.
    pub fn mean_among(&self, comparisons: usize) -> Mean {
        let quantile = || student::quantile(LEVEL / comparisons as f64, self.count - 1);
        let reach = self.standard_error().map(|error| error * quantile());
        let interval = reach.map(|reach| (self.mean - reach, self.mean + reach));
        Mean { value: self.mean, interval }
    }

    /// The p-value of the t-test against a mean of zero, with the same correction.
    pub fn p_among(&self, comparisons: usize) -> Option<f64> {
        let error = self.standard_error()?;
        let t = if self.mean == 0.0 { 0.0 } else { self.mean / error };
        Some((student::tails(t, self.count - 1) * comparisons as f64).min(1.0))
    }

    /// How many values in all would tell the mean from zero, if it and the deviation are as they
    /// seem. `None` if no practical number would.
    pub fn needed_among(&self, comparisons: usize) -> Option<usize> {
        let (effect, level) = (self.mean / self.deviation?, LEVEL / comparisons as f64);
        let settles = |count| student::power(effect, count, level) >= POWER;
        let (mut too_few, mut enough) = (1, Some(MOST_NEEDED).filter(|&most| settles(most))?);
        while too_few + 1 < enough {
            let middle = usize::midpoint(too_few, enough);
            *(if settles(middle) { &mut enough } else { &mut too_few }) = middle;
        }
        Some(enough)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const LEADS: [f64; 6] = [12.5, -3.0, 20.25, 7.0, -8.5, 15.0];

    #[test]
    fn intervals_corrections_and_needed_seeds_are_those_of_scipy_and_statsmodels() {
        let sample = Sample::of(LEADS).unwrap();
        assert!((sample.deviation.unwrap() - 11.0435690185).abs() < 1e-8);
        for (comparisons, low, high, p, needed) in [
            (1, -4.38118158635, 18.797848253, 0.170753413506, 21),
            (4, -9.96914209295, 24.3858087596, 0.683013654022, 30),
        ] {
            let interval = sample.mean_among(comparisons).interval.unwrap();
            assert!((interval.0 - low).abs() < 1e-8 && (interval.1 - high).abs() < 1e-8);
            assert!((sample.p_among(comparisons).unwrap() - p).abs() < 1e-8);
            assert_eq!(sample.needed_among(comparisons), Some(needed));
        }
    }

    #[test]
    fn one_seed_shows_nothing_and_equal_values_leave_no_doubt() {
        let of = |values: &[f64]| Sample::of(values.iter().copied()).unwrap();
        assert_eq!((of(&[3.0]).p_among(1), of(&[3.0]).needed_among(1)), (None, None));
        assert_eq!((of(&[0.0; 3]).p_among(1), of(&[0.0; 3]).needed_among(1)), (Some(1.0), None));
        assert_eq!(of(&[2.0; 3]).p_among(5), Some(0.0));
        assert_eq!(of(&[1.0, -1.0]).needed_among(1), None);
    }
}
