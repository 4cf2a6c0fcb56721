//! Student's t distribution, two-sided.

use std::cell::Cell;
use std::f64::consts::SQRT_2;

/// The chance of a value further from zero than `t`.
pub fn tails(t: f64, freedom: usize) -> f64 {
    let freedom = freedom as f64;
    incomplete_beta(freedom / (freedom + t * t), freedom / 2.0, 0.5)
}

/// The value that is exceeded, on either side, with this chance.
pub fn quantile(chance: f64, freedom: usize) -> f64 {
    // The last answer is kept, since every point of a plotted band asks for the same quantile.
    thread_local!(static LAST: Cell<((f64, usize), f64)> = const { Cell::new(((0.0, 0), 0.0)) });
    if LAST.get().0 != (chance, freedom) {
        LAST.set(((chance, freedom), bisected(chance, freedom)));
    }
    LAST.get().1
}

fn bisected(chance: f64, freedom: usize) -> f64 {
    let (mut low, mut high) = (0.0, 1.0);
    while tails(high, freedom) > chance {
        (low, high) = (high, 2.0 * high);
    }
    while high - low > 1e-12 * high {
        let middle = f64::midpoint(low, high);
        *(if tails(middle, freedom) > chance { &mut low } else { &mut high }) = middle;
    }
    high
}

/// The chance that a test of `count` values at `level` finds a mean of `effect` deviations.
pub fn power(effect: f64, count: usize, level: f64) -> f64 {
    const STEPS: u32 = 4000;
    let (freedom, bar) = ((count - 1) as f64, quantile(level, count - 1));
    let shift = effect * (count as f64).sqrt();
    let above = |z: f64| 0.5 * libm::erfc(z / SQRT_2);
    // The mean over the sample's deviation, as a multiple of the true one.
    let reach = 8.0 / freedom.sqrt();
    let (first, last) = ((1.0 - reach).max(0.0), 1.0 + reach);
    let (mut found, mut total) = (0.0, 0.0);
    for step in 0..STEPS {
        let ratio = first + (last - first) * (f64::from(step) + 0.5) / f64::from(STEPS);
        let density =
            libm::exp((freedom - 1.0) * libm::log(ratio) - freedom * (ratio * ratio - 1.0) / 2.0);
        found += density * (above(bar * ratio - shift) + above(bar * ratio + shift));
        total += density;
    }
    found / total
}

/// The regularised function, by its continued fraction (DLMF 8.17.22), summed from the tail.
fn incomplete_beta(x: f64, a: f64, b: f64) -> f64 {
    const TERMS: u32 = 100;
    if x > (a + 1.0) / (a + b + 2.0) {
        return 1.0 - incomplete_beta(1.0 - x, b, a);
    }
    let fraction = (0..TERMS).rev().map(f64::from).fold(1.0, |tail, m| {
        let odd = -(a + m) * (a + b + m) * x / ((a + 2.0 * m) * (a + 2.0 * m + 1.0));
        let even = (m + 1.0) * (b - m - 1.0) * x / ((a + 2.0 * m + 1.0) * (a + 2.0 * m + 2.0));
        1.0 + odd / (1.0 + even / tail)
    });
    let beta = libm::lgamma(a) + libm::lgamma(b) - libm::lgamma(a + b);
    libm::exp(a * libm::log(x) + b * libm::log1p(-x) - beta) / (a * fraction)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tails_and_quantiles_are_scipys() {
        for (chance, freedom, t) in [
            (0.05, 1, 12.70620474),
            (0.05, 4, 2.776445105),
            (0.01, 9, 3.249835542),
            (0.001, 30, 3.645958635),
            (0.05, 999, 1.962341461),
        ] {
            assert!((quantile(chance, freedom) / t - 1.0).abs() < 1e-8, "{freedom}");
            assert!((tails(-t, freedom) / chance - 1.0).abs() < 1e-8, "{freedom}");
        }
        assert_eq!([tails(0.0, 3), tails(f64::INFINITY, 3)], [1.0, 0.0]);
    }

    #[test]
    fn power_is_that_of_statsmodels() {
        for (effect, count, level, chance) in
            [(1.0, 5, 0.05, 0.4013899), (0.5, 30, 0.01, 0.5025555), (0.2, 200, 0.05, 0.8036667)]
        {
            assert!((power(effect, count, level) - chance).abs() < 1e-5, "{count}");
        }
    }
}
