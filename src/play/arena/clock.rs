//! The two sides' clocks in one game.

use std::time::Duration;

use crate::games::Side;
use crate::play::player::{Clocks, Fault, FaultKind, Limit};

pub struct GameClock {
    limits: [Limit; 2],
    margin: Duration,
    /// Each side's time with the margin added. A side that has overrun its clock has less than the
    /// margin, and its increments pay that debt before they give it time to think.
    credit: [Duration; 2],
    made: [u32; 2],
}

impl GameClock {
    pub fn new(limits: [Limit; 2], margin: Duration) -> Self {
        let full = |limit: Limit| limit.clocks().map_or(0, |clocks| clocks.remaining_ms[0]);
        let credit = limits.map(|limit| Duration::from_millis(full(limit)) + margin);
        Self { limits, margin, credit, made: [0; 2] }
    }

    /// What the side to move is told, if it is on a clock. Engines read 0 as no limit or as a flag
    /// about to fall, so a side in debt is shown 1 ms, and one without a clock the mover's times.
    pub fn shown_to(&self, mover: Side) -> Option<Clocks> {
        let mover = mover.index();
        let mut clocks = self.limits[mover].clocks()?;
        for side in 0..2 {
            let full = self.limits[side].clocks();
            let shown = if full.is_some() { side } else { mover };
            let remaining = self.credit[shown].saturating_sub(self.margin);
            clocks.remaining_ms[side] = (remaining.as_millis() as u64).max(1);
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
        let Some(left) = self.credit[side].checked_sub(spent) else {
            let [spent, credit, margin] =
                [spent, self.credit[side], self.margin].map(|time| time.as_millis());
            let detail =
                format!("took {spent} ms with {credit} ms left, the margin of {margin} included");
            return Err(Fault { kind: FaultKind::LossOnTime, detail });
        };
        self.made[side] += 1;
        let refill =
            moves.filter(|&moves| self.made[side].is_multiple_of(moves)).map_or(0, |_| base_ms);
        self.credit[side] = left + Duration::from_millis(increment_ms + refill);
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Plays a move of so many milliseconds, and returns what its player was shown.
    fn turns(
        clocks: [&str; 2],
    ) -> impl FnMut(Side, u64) -> Result<([u64; 2], Option<u32>), FaultKind> {
        let limits = clocks.map(|text| Limit::parse_clock(text).unwrap());
        let mut clock = GameClock::new(limits, Duration::from_millis(50));
        move |side, ms| {
            let shown = clock.shown_to(side).unwrap();
            clock.charge(side, Duration::from_millis(ms)).map_err(|fault| fault.kind)?;
            Ok((shown.remaining_ms, shown.moves_to_go))
        }
    }

    #[test]
    fn each_side_has_its_own_clock_and_a_period_refills_it() {
        let mut turn = turns(["2/1", "5+0.1"]);
        assert_eq!(turn(Side::First, 400), Ok(([1000, 5100], Some(2))));
        assert_eq!(turn(Side::Second, 1000), Ok(([600, 5100], None)));
        assert_eq!(turn(Side::First, 400), Ok(([600, 4200], Some(1))));
        assert_eq!(turn(Side::First, 0), Ok(([1200, 4200], Some(2))));
        assert_eq!(turn(Side::First, 1300), Err(FaultKind::LossOnTime));
    }

    #[test]
    fn an_overrun_is_a_debt_that_increments_pay_off() {
        let mut turn = turns(["0+0.02"; 2]);
        assert_eq!(turn(Side::First, 60), Ok(([20, 20], None)));
        assert_eq!(turn(Side::First, 0), Ok(([1, 20], None)));
        assert_eq!(turn(Side::First, 0), Ok(([1, 20], None)));
        assert_eq!(turn(Side::First, 60), Ok(([20, 20], None)));
        assert_eq!(turn(Side::First, 60), Err(FaultKind::LossOnTime));
    }
}
