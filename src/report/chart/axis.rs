//! An axis: the values that it spans, how many ticks it has room for, and their labels.

use std::ops::Range;

use plotters::coord::types::RangedCoordf64;
use plotters::prelude::Ranged;

use crate::base::words::decimal;

/// The lower and the upper end of an axis, where they do not follow from its values.
pub type Bounds = [Option<f64>; 2];

pub struct Axis {
    pub range: Range<f64>,
    /// plotters chooses round values for at most this many ticks.
    pub most_ticks: usize,
    pub ticks: Vec<f64>,
    pub labels: Vec<String>,
}

impl Axis {
    /// The names stand at 0, 1, 2 and so on.
    pub fn named(names: &[String]) -> Option<Self> {
        (!names.is_empty()).then(|| Self {
            range: -0.5..names.len() as f64 - 0.5,
            most_ticks: names.len(),
            ticks: (0..names.len()).map(|place| place as f64).collect(),
            labels: names.into(),
        })
    }

    /// Has up to `wanted` ticks, or more if it takes more to get three, but only as many as `fit`.
    pub fn numbered(range: Range<f64>, wanted: usize, fit: impl Fn(&Self) -> bool) -> Self {
        // With this many allowed, every range holds three round values.
        const ENOUGH: usize = 8;
        let with = |most_ticks| {
            let ticks = RangedCoordf64::from(range.clone()).key_points(most_ticks);
            Self { range: range.clone(), most_ticks, labels: labels(&ticks), ticks }
        };
        let most = (wanted..ENOUGH).find(|&most| with(most).ticks.len() > 2);
        (2..=most.unwrap_or(wanted.max(ENOUGH)))
            .rev()
            .map(with)
            .find(fit)
            .unwrap_or_else(|| with(1))
    }

    /// The distance between ticks on an axis of this length.
    pub fn pitch(&self, length: i32) -> i32 {
        let [first, second, ..] = self.ticks[..] else { return length };
        (f64::from(length) * (second - first) / self.span()) as i32
    }

    pub fn label(&self, value: f64) -> String {
        let distance = |place: usize| (self.ticks[place] - value).abs();
        let nearest = (0..self.ticks.len()).min_by(|&a, &b| distance(a).total_cmp(&distance(b)));
        nearest.map(|place| self.labels[place].clone()).unwrap_or_default()
    }

    /// Allows for the rounding in a point that was computed to lie on the edge.
    pub fn shows(&self, value: f64) -> bool {
        (value - self.held(value)).abs() <= 1e-9 * self.span()
    }

    pub fn span(&self) -> f64 {
        self.range.end - self.range.start
    }

    /// Holds a value beyond the axis, such as the end of an open interval, at the edge.
    pub fn held(&self, value: f64) -> f64 {
        value.max(self.range.start).min(self.range.end)
    }
}

/// All labels of an axis share their unit and their number of decimals.
fn labels(ticks: &[f64]) -> Vec<String> {
    let decimals = |unit: f64| {
        let needed = |tick: &f64| decimal(tick / unit, 9).split('.').nth(1).map(str::len);
        ticks.iter().filter_map(needed).max().unwrap_or_default()
    };
    let reaches = |size: f64| ticks.iter().any(|tick| tick.abs() >= size);
    let (unit, suffix) = match () {
        () if reaches(1e6) && decimals(1e6) <= 2 => (1e6, "M"),
        () if reaches(1e4) && decimals(1e3) == 0 => (1e3, "k"),
        () => (1.0, ""),
    };
    let decimals = decimals(unit);
    let label = |tick: &f64| match decimal(*tick, 9).as_str() {
        "0" if unit > 1.0 => "0".into(),
        "0" => format!("{:.decimals$}", 0.0),
        _ => format!("{:.decimals$}{suffix}", tick / unit).replace('-', "−"),
    };
    ticks.iter().map(label).collect()
}

/// A range around the values that can be divided, with `margin` of it to spare at each end.
pub fn extent(values: impl Iterator<Item = f64> + Clone, margin: f64) -> Range<f64> {
    let values = values.filter(|value| value.abs() < 1e15);
    let (low, high) =
        values.clone().reduce(f64::min).zip(values.reduce(f64::max)).unwrap_or((0.0, 1.0));
    let spare =
        if is_flat(low, high) { (0.1 * high.abs()).max(1.0) } else { (high - low) * margin };
    // An axis without a margin counts games or seconds, which are never negative.
    (if margin == 0.0 && low >= 0.0 { (low - spare).max(0.0) } else { low - spare })..high + spare
}

/// Whether a range is too short, or too far from 0, to be divided into ticks.
fn is_flat(low: f64, high: f64) -> bool {
    high - low <= 1e-6 * high.abs().max(0.1)
}

/// A range with the user's ends in the place of its own.
pub fn bounded(own: Range<f64>, [low, high]: Bounds) -> Range<f64> {
    let (start, end) = (low.unwrap_or(own.start), high.unwrap_or(own.end));
    let room = |at: f64| (own.end - own.start).max(0.1 * at.abs());
    match low {
        _ if !is_flat(start, end) => start..end,
        Some(_) => start..start + room(start),
        None => end - room(end)..end,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_axis_has_one_number_format() {
        for (range, expected) in [
            (0.0..21_000.0, "0 5k 10k 15k 20k"),
            (0.0..2.1e6, "0 0.5M 1.0M 1.5M 2.0M"),
            (9_400.0..10_600.0, "9500 10000 10500"),
            (-1.1..0.6, "−1.0 −0.5 0.0 0.5"),
        ] {
            assert_eq!(Axis::numbered(range, 5, |_| true).labels.join(" "), expected);
        }
    }

    #[test]
    fn ticks_are_thinned_until_their_labels_have_room() {
        let labels = |room| Axis::numbered(0.0..100.0, 11, |axis| axis.pitch(100) >= room).labels;
        assert_eq!([10, 15, 30].map(|room| labels(room).len()), [11, 6, 3]);
    }

    #[test]
    fn a_short_axis_still_shows_a_scale() {
        assert_eq!(Axis::numbered(5.1..14.9, 2, |_| true).labels, ["6", "8", "10", "12", "14"]);
    }
}
