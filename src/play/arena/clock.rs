//! The two sides' clocks in one game.

use std::time::Duration;

use crate::games::Side;
use crate::play::player::{Clocks, Fault, FaultKind, Limit};

/// Time that a move may overrun its clock by, for the delays of pipes and the scheduler.
const GRACE: Duration = Duration::from_millis(50);

pub struct GameClock {
    limits: [Limit; 2],
    remaining: [Duration; 2],
    made: [u32; 2],
}

impl GameClock {
    pub fn new(limits: [Limit; 2]) -> Self {
        let full = |limit: Limit| limit.clocks().map_or(0, |clocks| clocks.remaining_ms[0]);
        Self { limits, remaining: limits.map(full).map(Duration::from_millis), made: [0; 2] }
    }

    /// What the side to move is told, if it is on a clock. An opponent without one is shown with
    /// the mover's own times, since engines read 0 as a flag about to fall.
    pub fn shown_to(&self, mover: Side) -> Option<Clocks> {
        let mover = mover.index();
        let mut clocks = self.limits[mover].clocks()?;
        for side in 0..2 {
            let full = self.limits[side].clocks();
            let shown = if full.is_some() { side } else { mover };
            clocks.remaining_ms[side] = self.remaining[shown].as_millis() as u64;
            clocks.increment_ms[side] = full.unwrap_or(clocks).increment_ms[side];
        }
        clocks.moves_to_go = clocks.moves_to_go.map(|moves| moves - self.made[mover] % moves);
        Some(clocks)
    }

    pub fn charge(&mut self, mover: Side, spent: Duration) -> Result<(), Fault> {
        let side = mover.index();
        let Limit::Clock { base_ms, increment_ms, moves } = self.limits[side] else {
            return Ok(());
        };
        let left = &mut self.remaining[side];
        if spent > *left + GRACE {
            let detail = format!("took {} ms with {} ms left", spent.as_millis(), left.as_millis());
            return Err(Fault { kind: FaultKind::LossOnTime, detail });
        }
        self.made[side] += 1;
        let refill =
            moves.filter(|&moves| self.made[side].is_multiple_of(moves)).map_or(0, |_| base_ms);
        *left = left.saturating_sub(spent) + Duration::from_millis(increment_ms + refill);
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_side_has_its_own_clock_and_a_period_refills_it() {
        let mut clock = GameClock::new(["2/1", "5+0.1"].map(|it| Limit::parse_clock(it).unwrap()));
        let mut turn = |side, ms| {
            let shown = clock.shown_to(side).unwrap();
            clock
                .charge(side, Duration::from_millis(ms))
                .map(|()| (shown.remaining_ms, shown.moves_to_go))
        };
        assert_eq!(turn(Side::First, 400), Ok(([1000, 5000], Some(2))));
        assert_eq!(turn(Side::Second, 1000), Ok(([600, 5000], None)));
        assert_eq!(turn(Side::First, 400), Ok(([600, 4100], Some(1))));
        assert_eq!(turn(Side::First, 0), Ok(([1200, 4100], Some(2))));
        assert_eq!(turn(Side::First, 1300).unwrap_err().kind, FaultKind::LossOnTime);
    }
}
