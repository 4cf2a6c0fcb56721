//! Ranges and round tick marks.

/// A range of values with its labelled ticks.
pub struct Axis {
    low: f64,
    high: f64,
    logarithmic: bool,
    pub ticks: Vec<(f64, String)>,
}

impl Axis {
    /// Covers `values` with about `ticks` ticks, and `margin` of their span to spare at each end.
    pub fn linear(values: &[f64], ticks: f64, margin: f64) -> Self {
        let (mut low, mut high) = extent(values).unwrap_or((0.0, 1.0));
        let magnitude = low.abs().max(high.abs());
        let all_whole = values.iter().all(|value| value.fract() == 0.0);
        if high - low <= (magnitude * 1e-9).max(1e-12) {
            let room = (magnitude * 0.1).max(if all_whole { 1.0 } else { 1e-9 });
            (low, high) = (low - room, high + room);
        }
        let step = round_step((high - low) / ticks);
        let step = if all_whole && !values.is_empty() { step.max(1.0) } else { step };
        let spare = (high - low) * margin;
        let (low, high) = (low - spare, high + spare);
        let multiples = (low / step - 1e-9).ceil() as i64..=(high / step + 1e-9).floor() as i64;
        let ticks = multiples.map(|n| n as f64 * step).map(|v| (v, label(v, step, magnitude)));
        Self { low, high, logarithmic: false, ticks: ticks.collect() }
    }

    /// Covers the positive `values` with whole powers of ten.
    pub fn logarithmic(values: &[f64]) -> Self {
        let powers: Vec<f64> =
            values.iter().filter(|v| **v > 0.0).map(|v| libm::log10(*v)).collect();
        let (low, high) = extent(&powers).unwrap_or((0.0, 1.0));
        let (low, high) = (low.floor(), high.ceil().max(low.floor() + 1.0));
        let powers = (low as i32..=high as i32).step_by(1 + (high - low) as usize / 8);
        let ticks = powers.map(|power| libm::exp10(power.into())).map(|v| (v, label(v, v, v)));
        Self { low, high, logarithmic: true, ticks: ticks.collect() }
    }

    /// A slot for each name, at 0, 1, 2 and so on.
    pub fn categories(names: &[String]) -> Self {
        let ticks = names.iter().enumerate().map(|(index, name)| (index as f64, name.clone()));
        let high = names.len() as f64 - 0.5;
        Self { low: -0.5, high, logarithmic: false, ticks: ticks.collect() }
    }

    /// Where a value lies, from 0 to 1. Those outside are held at the edge.
    pub fn share(&self, value: f64) -> f64 {
        let value = if self.logarithmic { libm::log10(value.max(0.0)) } else { value };
        let share = (value - self.low) / (self.high - self.low);
        if share.is_nan() { 0.0 } else { share.clamp(0.0, 1.0) }
    }
}

fn extent(values: &[f64]) -> Option<(f64, f64)> {
    let finite = || values.iter().copied().filter(|value| value.is_finite());
    finite().reduce(f64::min).zip(finite().reduce(f64::max))
}

/// The 1, 2 or 5 times a power of ten that is nearest to `wanted`.
fn round_step(wanted: f64) -> f64 {
    let power = libm::exp10(libm::log10(wanted).floor());
    let nearest = [(1.4, 1.0), (3.1, 2.0), (7.0, 5.0)].into_iter().find(|s| wanted < s.0 * power);
    power * nearest.map_or(10.0, |(_, multiple)| multiple)
}

fn label(value: f64, step: f64, magnitude: f64) -> String {
    if value == 0.0 {
        return "0".into();
    }
    if !(1e-5..1e12).contains(&magnitude) {
        return format!("{value:.1e}").replace('-', "−");
    }
    let (unit, suffix) = match magnitude {
        1e6.. if step >= 1e5 => (1e6, "M"),
        1e4.. if step >= 1e3 => (1e3, "k"),
        _ => (1.0, ""),
    };
    let decimals = (-libm::log10(step / unit) - 1e-9).ceil().max(0.0) as usize;
    format!("{:.decimals$}{suffix}", value / unit).replace('-', "−")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn labels(axis: Axis) -> String {
        axis.ticks.into_iter().map(|tick| tick.1).collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn ticks_are_round_and_short() {
        assert_eq!(labels(Axis::linear(&[0.0, 41_000.0], 4.0, 0.0)), "0 10k 20k 30k 40k");
        assert_eq!(labels(Axis::linear(&[-0.1, 0.3], 4.0, 0.0)), "−0.1 0 0.1 0.2 0.3");
        assert_eq!(labels(Axis::linear(&[3.0, 3.0], 6.0, 0.1)), "2 3 4");
        assert_eq!(labels(Axis::logarithmic(&[0.0, 150.0, 2e5])), "100 1000 10k 100k 1M");
    }
}
