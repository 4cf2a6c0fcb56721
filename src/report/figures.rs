//! Elo as a page spells it.

use crate::base::words::signed;
use crate::stats::open_ended;

/// Small differences keep a decimal, so that an interval which just clears zero is seen to.
pub fn elo(value: f64) -> String {
    if open_ended(value).is_infinite() {
        return if value > 0.0 { "+∞" } else { "−∞" }.into();
    }
    signed(value, usize::from(value.abs() < 10.0))
}

pub fn elo_range((low, high): (f64, f64)) -> String {
    format!("{} to {}", elo(low), elo(high))
}

#[cfg(test)]
mod tests {
    #[test]
    fn an_open_interval_reads_as_infinite() {
        assert_eq!(super::elo_range((-0.44, 1e6)), "−0.4 to +∞");
    }
}
