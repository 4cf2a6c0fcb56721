//! When to look at a program's output. Waking for each line is the main cost of running a match.

use std::time::Duration;

/// A sleep cannot be shorter than this.
const SHORTEST: Duration = Duration::from_micros(60);
const LONGEST: Duration = Duration::from_micros(400);
/// Beside a longer search, waking costs next to nothing.
const LONGEST_FIRST: Duration = Duration::from_millis(2);

/// By default the first look is at once.
#[derive(Clone, Copy, Default)]
pub struct Naps {
    /// The time after a request by which the answer has usually come.
    first: Duration,
}

impl Naps {
    /// The nap before the next look. Later ones are half of the delay so far, so that quick answers
    /// are not held up.
    pub fn before(self, looks: usize, waited: Duration) -> Duration {
        let nap = match looks {
            0 => self.first.saturating_sub(waited),
            _ => (waited.saturating_sub(self.first) / 2).min(LONGEST),
        };
        if nap < SHORTEST { Duration::ZERO } else { nap }
    }

    /// Hears what an answer took.
    pub fn learn(&mut self, looks: usize, waited: Duration) {
        self.first = match looks {
            0 | 1 => self.first * 19 / 20,
            _ => (3 * self.first + waited.min(LONGEST_FIRST)) / 4,
        };
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The mean looks and delay of answers that take `micros` in turn, from a program that talks all the while.
    fn simulate(naps: &mut Naps, micros: &[u64]) -> (f64, Duration) {
        let (mut all_looks, mut delay) = (0, Duration::ZERO);
        for ready in micros.iter().cycle().take(200).map(|&it| Duration::from_micros(it)) {
            let (mut looks, mut waited) = (0, Duration::ZERO);
            while waited < ready {
                waited += naps.before(looks, waited).max(SHORTEST);
                looks += 1;
            }
            naps.learn(looks, waited);
            (all_looks, delay) = (all_looks + looks, delay + (waited - ready));
        }
        (all_looks as f64 / 200.0, delay / 200)
    }

    #[test]
    fn short_searches_take_few_looks_and_are_hardly_held_up() {
        let naps = &mut Naps::default();
        let (looks, delay) = simulate(naps, &[1000, 1300, 1100, 900, 1500]);
        assert!(looks < 3.0 && delay < Duration::from_micros(200), "{looks} {delay:?}");
        simulate(naps, &[500_000]);
        assert!(naps.first <= LONGEST_FIRST);
        simulate(naps, &[50]);
        assert_eq!(naps.before(0, Duration::ZERO), Duration::ZERO);
    }
}
